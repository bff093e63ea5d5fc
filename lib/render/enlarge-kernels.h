/* SPDX-License-Identifier: MIT */

/* The rule of enlarge.h, for one row of blocks. Every row of values here is followed by a vector's
 * worth that may be read and written. */

#pragma once

#include "base/cpu.h"

#define HGM_WINDOW_REACH 2
#define HGM_WINDOW (2 * HGM_WINDOW_REACH + 1)

/* The bytes that are read from a row of the frame at once. No row may be shorter. */
#define HGM_SAMPLE_SPAN 64

/* A row of the map, with the frame's colours at the centres of its blocks. Its ends are repeated
 * HGM_WINDOW_REACH times. Fields are packed so that one addition sums two of them. */
typedef struct {
  gint32 *keys;   /* the key, and from bit 8 its value */
  gint32 *first;  /* component 0, and from bit 16 component 1 */
  gint32 *second; /* component 2, and from bit 16 a count of 1 */
} HgmGuideRow;

/* For each block. The rest means nothing where its two values are the same. */
typedef struct {
  gint32 *values; /* its own, and from bit 8 its rival's */
  float *hold, *slope_x, *slope_y;
  float *weights[3], *bias;
} HgmSplits;

/* One component of the frame. A sample is 8 bits of its row, from @shift bits above its offset. */
typedef struct {
  const guint8 *pixels;
  gssize stride;
  gint row_size, shift, y_shift;
  gint32 *offsets; /* in bytes, for each column of the frame */
} HgmSamples;

typedef struct {
  HgmSamples components[3];
  guint width;
  gint32 *blocks; /* for each column: its block, at most one on from that of the last column */
  float *places;  /* and its distance from the block's centre, in blocks */
  guint8 *plane;
  gssize stride;
} HgmColumns;

/* The rows of the frame that a row of blocks covers. */
typedef struct {
  guint top, bottom;
  float place, step; /* the first row's distance from the blocks' centres, and each row's height */
} HgmBand;

typedef struct {
  void (*plan)(const HgmGuideRow *const window[HGM_WINDOW], guint n_blocks,
               const HgmSplits *splits);

  /* Draws the blocks that are shared, and may draw others. */
  void (*split)(const HgmSplits *splits, const HgmColumns *columns, HgmBand band);
} HgmEnlargeKernels;

HGM_DECLARE_KERNELS(HgmEnlargeKernels, hgm_enlarge_kernels)
