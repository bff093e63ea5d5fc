/* SPDX-License-Identifier: MIT */

/* Coarse motion between two images, by block matching at a quarter of their size. It says where to
 * look for a region's match, and whether the second image follows from the first at all. */

#pragma once

#include "base/image.h"
#include "base/workspace.h"

typedef struct {
  guint width, height;
  guint8 pixels[]; /* grey */
} HgmThumbnail;

/* Free it with g_free(). */
HgmThumbnail *hgm_thumbnail_new(const HgmImage *image, HgmWorkspace *workspace);

typedef struct {
  float x, y;
} HgmShift;

typedef struct {
  guint columns, rows;
  HgmShift *shifts; /* from each block of this image to the last, in image pixels; scratch memory */
  gboolean is_cut;
} HgmMotion;

/* The thumbnails are the same size. */
HgmMotion hgm_motion_estimate(const HgmThumbnail *last, const HgmThumbnail *now,
                              HgmWorkspace *workspace);

/* The shift at a point of the image, interpolated between the blocks. */
HgmShift hgm_motion_at(const HgmMotion *motion, float x, float y);
