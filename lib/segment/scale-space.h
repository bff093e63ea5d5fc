/* SPDX-License-Identifier: MIT */

/* Gaussian scale space, and the hierarchy that comes from cutting each scale on its own (Yang 2011,
 * sections 5.2.2.3 and 5.2.2.4). The finest scale has the image's size. A coarser one is halved as
 * often as leaves its blur a pixel wide. */

#pragma once

#include "base/hierarchy.h"
#include "segment/segments.h"

#define HGM_SCALE_UNIT 128 /* one grey level */

typedef struct {
  guint width, height;
  guint octave;       /* a pixel is 2^octave of the image's pixels wide */
  guint16 *planes[3]; /* red, green and blue */
} HgmScale;

/* @sigmas are standard deviations in the image's pixels. One that is below its predecessor counts
 * as that. */
void hgm_scale_space(const HgmImage *image, const float sigmas[HGM_MAX_LEVELS],
                     HgmWorkspace *workspace, HgmScale scales[HGM_MAX_LEVELS]);

#define HGM_GRADIENT_UNIT 16 /* a central difference of one grey level in one channel */

/* For each pixel, the length of the six central differences of the three channels. */
guint16 *hgm_scale_gradient(const HgmScale *scale, HgmWorkspace *workspace);

/* Cuts @scale into at most @n_regions segments. */
typedef HgmSegments (*HgmCut)(gconstpointer self, const HgmScale *scale, guint n_regions,
                              HgmWorkspace *workspace);

/* The parameters that such segmenters share. */
typedef struct {
  float sigmas[HGM_MAX_LEVELS];
  guint n_regions[HGM_MAX_LEVELS];
} HgmScales;

HgmHierarchy *hgm_cut_scales(const HgmImage *image, const HgmScales *scales, HgmCut cut,
                             gconstpointer self, HgmWorkspace *workspace);
