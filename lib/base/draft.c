/* SPDX-License-Identifier: MIT */

#include "base/draft.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

#define LONG_NAME 200 /* bytes, past which there may be no room for an ending */

/* A file that is replaced keeps its permissions. */
static FILE *open_temporary(HgmDraft *draft, const GStatBuf *old) {
  g_autofree char *folder = g_path_get_dirname(draft->target);
  g_autofree char *base = g_path_get_basename(draft->target);
  g_autofree char *temporary =
      g_strdup_printf("%s/%s.XXXXXX.part", folder, strlen(base) < LONG_NAME ? base : "hgm");
  if (g_mkdir_with_parents(folder, 0777) != 0)
    return NULL;
  const int fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
  if (fd < 0)
    return NULL;
  draft->temporary = g_steal_pointer(&temporary);
  return fdopen(fd, "wb");
}

HgmDraft *hgm_draft_new(const char *path, GError **error) {
  g_autoptr(HgmDraft) draft = g_new0(HgmDraft, 1);
  draft->name = g_strdup(path);
  GStatBuf old;
  const gboolean exists = g_stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    draft->stream = fopen(path, "wbe");
  else if ((draft->target = exists ? realpath(path, NULL) : g_strdup(path)))
    draft->stream = open_temporary(draft, exists ? &old : NULL);
  if (!draft->stream) {
    hgm_fail_with_errno(error, path);
    return NULL;
  }
  return g_steal_pointer(&draft);
}

gboolean hgm_draft_finish(HgmDraft *draft, GError **error) {
  const gboolean replaces = draft->temporary && g_file_test(draft->target, G_FILE_TEST_EXISTS);
  if (fflush(draft->stream) != 0 || ferror(draft->stream) ||
      (replaces && fsync(fileno(draft->stream)) != 0) ||
      fclose(g_steal_pointer(&draft->stream)) != 0 ||
      (draft->temporary && g_rename(draft->temporary, draft->target) != 0))
    return hgm_fail_with_errno(error, draft->name);
  g_clear_pointer(&draft->temporary, g_free);
  return TRUE;
}

void hgm_draft_free(HgmDraft *draft) {
  g_clear_pointer(&draft->stream, fclose);
  if (draft->temporary)
    g_unlink(draft->temporary);
  g_free(draft->temporary);
  g_free(draft->target);
  g_free(draft->name);
  g_free(draft);
}

gboolean hgm_file_write(const char *path, GBytes *bytes, GError **error) {
  g_autoptr(HgmDraft) draft = hgm_draft_new(path, error);
  if (!draft)
    return FALSE;
  if (g_bytes_get_size(bytes) > 0)
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), draft->stream);
  return hgm_draft_finish(draft, error);
}

gboolean hgm_file_write_text(const char *path, const char *text, GError **error) {
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  return hgm_file_write(path, bytes, error);
}
