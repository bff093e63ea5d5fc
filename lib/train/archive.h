/* SPDX-License-Identifier: MIT */

/* ZIP files, through libzip. An archive is read in place, as if it were a folder at its path. */

#pragma once

#include <glib.h>

typedef struct _HgmArchive HgmArchive;

HgmArchive *hgm_archive_open(const char *path, GError **error);
void hgm_archive_free(HgmArchive *archive);

/* The paths of its files that are not hidden, sorted. Each starts with the archive's own. */
const GPtrArray *hgm_archive_paths(const HgmArchive *archive);

/* As hgm_file_read(), which it is for a path outside @archive, or if that is NULL. Thread-safe. */
GBytes *hgm_archive_read(HgmArchive *archive, const char *path, gsize limit, GError **error);

/* Packs the files @names of @folder, uncompressed. Replaces @path only once the new one is whole.
 */
gboolean hgm_archive_write(const char *path, const char *folder, const GPtrArray *names,
                           GError **error);
