/* SPDX-License-Identifier: MIT */

/* The mean and standard deviation, over each region, of values computed for each pixel. The sums
 * are whole numbers, so they do not depend on how the rows were shared among threads. */

#pragma once

#include <math.h>

#include "base/hierarchy.h"

#define HGM_MAX_MOMENT_VALUE 2500

typedef struct {
  guint64 sum, squares;
} HgmMoments;

/* Computes row @y of each channel. The rows follow each other in @values, without padding. */
typedef void (*HgmChannels)(gconstpointer source, guint y, guint16 *values);

/* @n_channels moments for each region of every level. */
HgmMoments *hgm_region_moments(const HgmHierarchy *hierarchy, HgmChannels channels,
                               gconstpointer source, guint n_channels, HgmWorkspace *workspace);

static inline float hgm_moments_mean(const HgmMoments *moments, guint area) {
  return (float)((double)moments->sum / area);
}

static inline float hgm_moments_deviation(const HgmMoments *moments, guint area) {
  const double mean = (double)moments->sum / area;
  return sqrtf((float)MAX((double)moments->squares / area - mean * mean, 0));
}
