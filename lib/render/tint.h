/* SPDX-License-Identifier: MIT */

/* Tinting a frame by a plane of keys. */

#pragma once

#include "base/workspace.h"
#include "render/ink.h"

#define HGM_RIM 128 /* added to the key of a pixel that is close to another key */

/* How far a rim reaches into a key's area from its top and left, and from its bottom and right. */
typedef struct {
  guint leading, trailing;
} HgmRim;

/* Blends each pixel of @frame with the ink of its entry of @keys (width x height). */
void hgm_tint(const HgmFrame *frame, const guint8 *keys, const HgmInk inks[2 * HGM_RIM], HgmRim rim,
              HgmWorkspace *workspace);
