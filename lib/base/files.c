/* SPDX-License-Identifier: MIT */

#include "base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "hgm/error.h"

gboolean hgm_blame_file(GError **error, const char *path) {
  g_autofree char *name = g_utf8_make_valid(path, -1);
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

gboolean hgm_fail_with_errno(GError **error, const char *path) {
  const int code = errno;
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "%s.", g_strerror(code));
  return hgm_blame_file(error, path);
}

gboolean hgm_file_check_size(const char *path, guint64 size, gsize limit, GError **error) {
  if (size <= limit)
    return TRUE;
  g_set_error(error, HGM_ERROR, HGM_ERROR_LIMIT, "the file is over the limit of %zu MiB.",
              limit >> 20);
  return hgm_blame_file(error, path);
}

static gboolean check_readable(const char *path, gsize limit, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
    return hgm_fail_with_errno(error, path);
  if (S_ISREG(status.st_mode))
    return hgm_file_check_size(path, status.st_size, limit, error);
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "not a regular file.");
  return hgm_blame_file(error, path);
}

GBytes *hgm_file_read(const char *path, gsize limit, GError **error) {
  char *contents;
  gsize size;
  if (!check_readable(path, limit, error) || !g_file_get_contents(path, &contents, &size, error))
    return NULL;
  return g_bytes_new_take(contents, size);
}

char *hgm_text_decode(GBytes *bytes, GError **error) {
  gsize size;
  const char *text = g_bytes_get_data(bytes, &size);
  if (size == 0)
    return g_strdup("");

  g_autofree char *converted = NULL;
  if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0)) {
    converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    text = converted;
  }
  if (!text || !g_utf8_validate_len(text, size, NULL)) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "the text is not UTF-8. Save it as UTF-8.");
    return NULL;
  }
  const gsize mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  return g_strndup(text + mark, size - mark);
}

/* The last dot of the last component, or the end of @path. */
static const char *find_extension(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, G_DIR_SEPARATOR) ? dot : path + strlen(path);
}

gboolean hgm_path_has_extension(const char *path, const char *extension) {
  const char *dot = find_extension(path);
  return *dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

char *hgm_path_without_extension(const char *path) {
  return g_strndup(path, find_extension(path) - path);
}

static gboolean same_status(const GStatBuf *a, const GStatBuf *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

gboolean hgm_same_file(const char *a, const char *b) {
  GStatBuf status_a, status_b;
  return g_stat(a, &status_a) == 0 && g_stat(b, &status_b) == 0 &&
         same_status(&status_a, &status_b);
}

typedef struct Folder {
  const char *path, *relative;
  GStatBuf status;
  const struct Folder *parent;
} Folder;

static gboolean leads_back_up(const Folder *folder) {
  for (const Folder *above = folder->parent; above; above = above->parent)
    if (same_status(&above->status, &folder->status))
      return TRUE;
  return FALSE;
}

static gboolean list_into(const Folder *folder, gboolean (*wanted)(const char *), GPtrArray *found,
                          GError **error) {
  g_autoptr(GDir) entries = g_dir_open(folder->path, 0, error);
  if (!entries)
    return FALSE;
  for (const char *name; (name = g_dir_read_name(entries));) {
    if (name[0] == '.' || strcmp(name, "@eaDir") == 0) /* Synology's thumbnails */
      continue;
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *relative = g_build_filename(folder->relative, name, NULL);
    Folder child = {path, relative, .parent = folder};
    if (g_stat(path, &child.status) == 0 && S_ISDIR(child.status.st_mode)) {
      if (!leads_back_up(&child) && !list_into(&child, wanted, found, error))
        return FALSE;
    } else if (wanted(name)) {
      g_ptr_array_add(found, g_steal_pointer(&relative));
    }
  }
  return TRUE;
}

static gint compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void hgm_names_sort(GPtrArray *names) {
  g_ptr_array_sort(names, compare_names);
}

GPtrArray *hgm_folder_list(const char *folder, gboolean (*wanted)(const char *name),
                           GError **error) {
  Folder top = {folder, ""};
  if (g_stat(folder, &top.status) != 0) {
    hgm_fail_with_errno(error, folder);
    return NULL;
  }
  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
  if (!list_into(&top, wanted, found, error))
    return NULL;
  hgm_names_sort(found);
  return g_steal_pointer(&found);
}
