/* SPDX-License-Identifier: MIT */

/* A labelled frame as one line of JSON. docs/recording.md has the schema. */

#pragma once

#include "base/scene.h"
#include "record/moment.h"

typedef struct {
  guint64 index;           /* of the frame or the photo, from 0 */
  const HgmMoment *moment; /* NULL for a photo */
  const char *file;        /* a photo's name; NULL for video */
  gboolean upright;        /* give positions in the upright picture, and not as it is stored */
} HgmJsonLine;

/* Appends the line for @scene, which has a labelling, and its line end to @text. */
HGM_API void hgm_json_append_line(GString *text, const HgmScene *scene, const HgmJsonLine *line);
