/* SPDX-License-Identifier: MIT */

/* A flat segmentation on its way to becoming a level: many small segments, to be merged. */

#pragma once

#include "base/workspace.h"

typedef struct {
  guint width, height;
  guint32 *ids; /* each pixel's segment */
  guint n_ids;
} HgmSegments;

/* The pixels that a pixel shares its segment with. */
typedef enum {
  HGM_TIE_LEFT = 1,
  HGM_TIE_UP = 2,
} HgmTies;

/* The connected components of @ties, which has HgmTies for each pixel. None may leave the image. */
HgmSegments hgm_segments_connect(const guint8 *ties, guint width, guint height,
                                 HgmWorkspace *workspace);

typedef struct {
  guint32 a, b;
} HgmContact;

/* Every pair of 4-adjacent pixels in different segments, by their indices. */
HgmContact *hgm_segments_contacts(const HgmSegments *segments, HgmWorkspace *workspace,
                                  guint *n_contacts);

/* Makes one segment of each of the disjoint @sets of segments, which are used up. */
void hgm_segments_merge(HgmSegments *segments, guint32 *sets);
