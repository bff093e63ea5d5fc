/* SPDX-License-Identifier: MIT */

#include "record/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

struct _HgmJournal {
  char *path;
  int fd;
  goffset size;
};

gboolean hgm_journal_would_destroy(const char *path) {
  GStatBuf status;
  return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

char *hgm_journal_move_aside(const char *path, GError **error) {
  g_autofree char *stem = hgm_path_without_extension(path);
  g_autoptr(GFile) from = g_file_new_for_path(path);
  for (guint number = 1;; number++) {
    g_autofree char *name = g_strdup_printf("%s.%u%s", stem, number, path + strlen(stem));
    g_autoptr(GFile) to = g_file_new_for_path(name);
    g_autoptr(GError) failure = NULL;
    if (g_file_move(from, to, G_FILE_COPY_NO_FALLBACK_FOR_MOVE, NULL, NULL, NULL, &failure))
      return g_steal_pointer(&name);
    if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
  }
}

HgmJournal *hgm_journal_open(const char *path, GError **error) {
  const int fd = g_open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (fd < 0) {
    hgm_fail_with_errno(error, path);
    return NULL;
  }
  return g_memdup2(&(HgmJournal){g_strdup(path), fd}, sizeof(HgmJournal));
}

void hgm_journal_close(HgmJournal *journal) {
  g_close(journal->fd, NULL);
  g_free(journal->path);
  g_free(journal);
}

gboolean hgm_journal_write(HgmJournal *journal, const GString *entry, GError **error) {
  for (gsize done = 0; done < entry->len;) {
    const gssize n = write(journal->fd, entry->str + done, entry->len - done);
    if (n < 0 && errno != EINTR) {
      hgm_fail_with_errno(error, journal->path);
      if (ftruncate(journal->fd, journal->size) == 0)
        lseek(journal->fd, journal->size, SEEK_SET);
      return FALSE;
    }
    done += MAX(n, 0);
  }
  journal->size += (goffset)entry->len;
  return TRUE;
}

gboolean hgm_journal_sync(HgmJournal *journal, GError **error) {
  return fsync(journal->fd) == 0 || errno == EINVAL /* a pipe or a device */ ||
         hgm_fail_with_errno(error, journal->path);
}
