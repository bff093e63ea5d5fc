/* SPDX-License-Identifier: MIT */

/* The row loops of the Walsh and SIFT features. A histogram is HGM_SIFT_DIRECTIONS numbers, and a
 * row of them is stored one after another. */

#pragma once

#include "base/cpu.h"
#include "base/hierarchy.h"
#include "features/grey.h"

#define HGM_WALSH_FILTERS 9

#define HGM_SIFT_DIRECTIONS 8
#define HGM_SIFT_SIDE 4 /* cells */
#define HGM_SIFT_LENGTH (HGM_SIFT_SIDE * HGM_SIFT_SIDE * HGM_SIFT_DIRECTIONS)
#define HGM_SIFT_MAX_CELL 16 /* pixels */
#define HGM_SIFT_UNIT 512    /* the length of a pixel's descriptor */

/* A gradient gives @lower to its direction, and @upper to the next one. */
typedef struct {
  gint32 *direction, *lower, *upper;
} HgmVotes;

/* One row of cells: each position's histogram, and the sum of its squares. */
typedef struct {
  float *histograms, *energies;
} HgmCells;

typedef struct {
  /* The magnitudes of the responses along row @y, a filter after another. */
  void (*walsh)(const HgmGrey *grey, guint y, guint16 *magnitudes);

  void (*vote)(const HgmGrey *grey, guint y, const HgmVotes *votes);

  /* Histogram x of @smooth, for x < @width + 2 * @cell, gets the votes of each pixel i, times
   * max(0, @cell - |x - @cell - i|). @sums is scratch for @width + 4 * @cell histograms. */
  void (*smooth_across)(const HgmVotes *votes, guint width, guint cell, guint32 *sums,
                        gint32 *smooth);

  /* The same filter downwards, as a double sum of second differences, for @n histograms:
   * slopes += rows[0] - 2 * rows[1] + rows[2], and totals += slopes. @cells gets the totals. */
  void (*smooth_down)(const gint32 *const rows[3], guint n, gint32 *slopes, gint32 *totals,
                      const HgmCells *cells);

  /* Adds the descriptors of one row of pixels to their regions' @sums. The descriptor of pixel x is
   * made of the cells x, x + @cell, ... of each of @rows. @scales is scratch for 2 * @width. */
  void (*pool)(const HgmCells rows[HGM_SIFT_SIDE], guint cell, const HgmRun *runs, guint width,
               float *scales, guint32 *sums);
} HgmTextureKernels;

HGM_DECLARE_KERNELS(HgmTextureKernels, hgm_texture_kernels)
