/* SPDX-License-Identifier: MIT */

#include "train/archive.h"

#include <string.h>
#include <zip.h>

#include "base/files.h"
#include "hgm/error.h"

struct _HgmArchive {
  GMutex lock;
  zip_t *zip;
  GPtrArray *paths;
  GHashTable *entries; /* from one of @paths to its index in the file, plus 1 */
};

static gboolean fail_with(zip_error_t *cause, const char *path, GError **error) {
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "%s.", zip_error_strerror(cause));
  return hgm_blame_file(error, path);
}

static zip_t *open_zip(const char *path, int flags, GError **error) {
  int code;
  zip_t *zip = zip_open(path, flags, &code);
  if (!zip) {
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    fail_with(&cause, path, error);
    zip_error_fini(&cause);
  }
  return zip;
}

HgmArchive *hgm_archive_open(const char *path, GError **error) {
  zip_t *zip = open_zip(path, ZIP_RDONLY, error);
  if (!zip)
    return NULL;
  HgmArchive *archive = g_new(HgmArchive, 1);
  *archive = (HgmArchive){.zip = zip,
                          .paths = g_ptr_array_new_with_free_func(g_free),
                          .entries = g_hash_table_new(g_str_hash, g_str_equal)};
  g_mutex_init(&archive->lock);
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
    const char *name = zip_get_name(zip, i, 0);
    if (!name || !*name || *name == '.' || strstr(name, "/.") || g_str_has_suffix(name, "/"))
      continue;
    char *entry = g_build_filename(path, name, NULL);
    g_ptr_array_add(archive->paths, entry);
    g_hash_table_insert(archive->entries, entry, GSIZE_TO_POINTER(i + 1));
  }
  hgm_names_sort(archive->paths);
  return archive;
}

void hgm_archive_free(HgmArchive *archive) {
  g_mutex_clear(&archive->lock);
  g_hash_table_unref(archive->entries);
  g_ptr_array_unref(archive->paths);
  zip_discard(archive->zip);
  g_free(archive);
}

const GPtrArray *hgm_archive_paths(const HgmArchive *archive) {
  return archive->paths;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

GBytes *hgm_archive_read(HgmArchive *archive, const char *path, gsize limit, GError **error) {
  const gsize number = archive ? GPOINTER_TO_SIZE(g_hash_table_lookup(archive->entries, path)) : 0;
  if (number == 0)
    return hgm_file_read(path, limit, error);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&archive->lock);
  zip_stat_t status;
  g_autoptr(zip_file_t) file = zip_fopen_index(archive->zip, number - 1, 0);
  if (!file || zip_stat_index(archive->zip, number - 1, 0, &status) != 0) {
    fail_with(zip_get_error(archive->zip), path, error);
    return NULL;
  }
  if (!hgm_file_check_size(path, status.size, limit, error))
    return NULL;
  g_autofree char *contents = g_malloc0(status.size + 1);
  /* The checksum is tested by the read that meets the end. */
  if (zip_fread(file, contents, status.size) != (zip_int64_t)status.size ||
      zip_fread(file, &(char){0}, 1) != 0) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "the archive is damaged. Download it again.");
    hgm_blame_file(error, path);
    return NULL;
  }
  return g_bytes_new_take(g_steal_pointer(&contents), status.size);
}

static gboolean add_file(zip_t *zip, const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  zip_source_t *source = zip_source_file(zip, path, 0, -1);
  const zip_int64_t index = source ? zip_file_add(zip, name, source, 0) : -1;
  if (index < 0)
    zip_source_free(source);
  return index >= 0 && zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0;
}

gboolean hgm_archive_write(const char *path, const char *folder, const GPtrArray *names,
                           GError **error) {
  zip_t *zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE, error);
  if (!zip)
    return FALSE;
  guint n_added = 0;
  while (n_added < names->len && add_file(zip, folder, names->pdata[n_added]))
    n_added++;
  if (n_added == names->len && zip_close(zip) == 0)
    return TRUE;
  fail_with(zip_get_error(zip), path, error);
  zip_discard(zip);
  return FALSE;
}
