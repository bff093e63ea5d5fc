/* SPDX-License-Identifier: MIT */

/* Means over squares of three sizes around a region's centre, which reach beyond the region. This
 * is how a block of a lattice sees its surroundings. */

#pragma once

#include "base/method.h"
#include "features/moments.h"

#define HGM_N_WINDOWS 3

/* The `self` of a feature set that uses windows. */
typedef struct {
  guint sides[HGM_N_WINDOWS]; /* in pixels */
} HgmWindowSizes;

extern const HgmParam hgm_window_params[];

typedef struct {
  guint width, height, n_channels, n_columns;
  const guint32 *sums; /* over all cells above and to the left; they may wrap round */
} HgmWindows;

/* It lives in scratch memory. */
HgmWindows hgm_windows_of(const HgmImage *image, HgmChannels channels, gconstpointer source,
                          guint n_channels, HgmWorkspace *workspace);

/* Fills @means, one for each channel. The square's sides move to the nearest multiples of four
 * pixels, and stop at the image's. */
void hgm_windows_mean(const HgmWindows *windows, const HgmRegion *region, guint side, float *means);
