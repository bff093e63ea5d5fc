/* SPDX-License-Identifier: MIT */

/* Writing a file under a temporary name, so that the old one stays whole until the new one is. */

#pragma once

#include <stdio.h>

#include <glib.h>

#include "hgm/api.h"

typedef struct {
  FILE *stream;
  char *name;      /* as the caller gave it */
  char *temporary; /* NULL for a pipe or a device, which is written in place */
  char *target;    /* @name with links followed */
} HgmDraft;

/* Makes the folders above @path. */
HGM_API HgmDraft *hgm_draft_new(const char *path, GError **error);

/* Fails if any write to the stream did. */
HGM_API gboolean hgm_draft_finish(HgmDraft *draft, GError **error);

/* Deletes a draft that was not finished. */
HGM_API void hgm_draft_free(HgmDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmDraft, hgm_draft_free)

/* A whole file, by way of a draft. */
HGM_API gboolean hgm_file_write(const char *path, GBytes *bytes, GError **error);
HGM_API gboolean hgm_file_write_text(const char *path, const char *text, GError **error);
