/* SPDX-License-Identifier: MIT */

/* Reading and finding users' files. Every error starts with the file's name. */

#pragma once

#include <glib.h>

#include "hgm/api.h"

/* Puts "@path: " before the message, in valid UTF-8. Returns FALSE. */
HGM_API gboolean hgm_blame_file(GError **error, const char *path);

/* Sets @error from errno, blaming @path. Returns FALSE. */
HGM_API gboolean hgm_fail_with_errno(GError **error, const char *path);

gboolean hgm_file_check_size(const char *path, guint64 size, gsize limit, GError **error);

/* Refuses anything but a regular file of at most @limit bytes. A zero byte follows the contents. */
HGM_API GBytes *hgm_file_read(const char *path, gsize limit, GError **error);

/* As UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 with one. NULL for other bytes. */
char *hgm_text_decode(GBytes *bytes, GError **error);

/* @extension is without its dot, and matches in any letter case. */
HGM_API gboolean hgm_path_has_extension(const char *path, const char *extension);
HGM_API char *hgm_path_without_extension(const char *path);

/* Whether both exist, and are one file or folder. */
HGM_API gboolean hgm_same_file(const char *a, const char *b);

/* By their bytes, whatever the locale. */
void hgm_names_sort(GPtrArray *names);

/* The files in and under @folder that @wanted accepts, relative to it and sorted. It passes over
 * hidden files and folders, and follows links unless they lead back up. */
HGM_API GPtrArray *hgm_folder_list(const char *folder, gboolean (*wanted)(const char *name),
                                   GError **error);
