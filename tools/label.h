/* SPDX-License-Identifier: MIT */

/* What the two halves of `hgm label`, for photos and for video, are given. */

#pragma once

#include "base/draft.h"
#include "tools/masks.h"

typedef struct {
  const char *input; /* as messages name it */
  HgmModel *model;
  const char *output; /* where the overlay goes, or NULL */
  HgmDraft *json;     /* or NULL */
  Masks *masks;       /* or NULL */
  gboolean track;
  guint n_labelled; /* so far. The outputs are worth keeping unless it is 0, even after an error. */
} Job;

/* The pictures in @folder that are not masks, relative to it. */
GPtrArray *photos_find(const char *folder, GError **error);

/* Labels the pictures @names of @folder, which may be "". */
gboolean photos_label(Job *job, const char *folder, const GPtrArray *names, GError **error);

gboolean video_label(Job *job, const char *uri, GError **error);
