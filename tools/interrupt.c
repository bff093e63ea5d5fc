/* SPDX-License-Identifier: MIT */

#include "tools/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* timeout(1) sends its signal twice. */
#define PATIENCE 2 /* seconds */

static atomic_long first_time;

static void on_signal(int number) {
  const long now = time(NULL);
  long first = 0;
  if (!atomic_compare_exchange_strong(&first_time, &first, now) && now - first >= PATIENCE) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

void interrupt_catch(void) {
  const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  struct sigaction hangup;
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* by nohup */
    sigaction(SIGHUP, &action, NULL);
}

gboolean interrupted(void) {
  return first_time != 0;
}
