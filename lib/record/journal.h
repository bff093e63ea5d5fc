/* SPDX-License-Identifier: MIT */

/* A file that is written as a stream goes by. Each entry is handed to the system at once, so it
 * outlasts the process, and an entry that does not fit is taken back whole. Errors name the file.
 */

#pragma once

#include <glib.h>

#include "hgm/api.h"

typedef struct _HgmJournal HgmJournal;

/* Whether @path is a plain file with something in it, which a new journal would destroy. */
HGM_API gboolean hgm_journal_would_destroy(const char *path);

/* Renames NAME.EXT to NAME.1.EXT, or to the first higher number that is free, and returns that. */
HGM_API char *hgm_journal_move_aside(const char *path, GError **error);

/* Empties @path, which may be a pipe or a device too. */
HGM_API HgmJournal *hgm_journal_open(const char *path, GError **error);
HGM_API void hgm_journal_close(HgmJournal *journal);

HGM_API gboolean hgm_journal_write(HgmJournal *journal, const GString *entry, GError **error);

/* Waits until all is on the disk. */
HGM_API gboolean hgm_journal_sync(HgmJournal *journal, GError **error);
