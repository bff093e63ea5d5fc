/* SPDX-License-Identifier: MIT */

#include "tools/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TERMINAL_INTERVAL 0.2 /* seconds */
#define MIN_LOG_INTERVAL 1.0
#define MAX_LOG_INTERVAL 60.0

static struct {
  GMutex lock;
  char task[64];
  guint first_done, last_done; /* a resumed task does not start from 0 */
  double started, shown;
  gboolean on_screen;
} state;

char *format_duration(double seconds) {
  const guint whole = (guint)(seconds + 0.5);
  if (whole < 60)
    return g_strdup_printf("%.*f s", seconds < 10, seconds);
  return whole < 3600 ? g_strdup_printf("%u min %02u s", whole / 60, whole % 60)
                      : g_strdup_printf("%u h %02u min", whole / 3600, whole / 60 % 60);
}

static char *describe(guint done, guint total, double elapsed) {
  if (done > total)
    return g_strdup_printf("%s: %u", state.task, done);
  g_autofree char *left = format_duration(elapsed * (total - done) / (done - state.first_done));
  return g_strdup_printf("%s: %u of %u, %s left", state.task, done, total, left);
}

void progress_show(const char *task, guint done, guint total, gpointer unused) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  const double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
  if (strncmp(task, state.task, sizeof state.task - 1) != 0 ||
      (done < state.last_done && state.last_done == total) || done < state.first_done) {
    g_strlcpy(state.task, task, sizeof state.task);
    state.first_done = done;
    state.started = state.shown = now;
  }
  state.last_done = done;

  const double elapsed = now - state.started;
  const gboolean terminal = isatty(STDERR_FILENO);
  const double interval =
      terminal ? TERMINAL_INTERVAL : CLAMP(elapsed / 4, MIN_LOG_INTERVAL, MAX_LOG_INTERVAL);
  if (now - state.shown < interval || done == state.first_done || done == total)
    return;
  g_autofree char *line = describe(done, total, elapsed);
  fprintf(stderr, terminal ? "\r%s\033[K" : "%s\n", line);
  state.shown = now;
  state.on_screen = terminal;
}

void progress_erase(void) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  if (state.on_screen)
    fputs("\r\033[K", stderr);
  state.on_screen = FALSE;
}
