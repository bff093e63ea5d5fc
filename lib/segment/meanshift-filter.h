/* SPDX-License-Identifier: MIT */

/* Mean shift filtering (Comaniciu and Meer, "Mean Shift: A Robust Approach Toward Feature Space
 * Analysis", 2002). A point starts at each pixel's position and CIELAB colour, and moves again and
 * again to the mean of the pixels in its window: a square in space times a ball in colour. It
 * settles at a mode of their density. */

#pragma once

#include "segment/meanshift-kernels.h"
#include "segment/scale-space.h"

#define HGM_LAB_UNIT 4 /* one unit of L*, a* or b* in a mode's colour */

typedef struct {
  guint radius; /* in the scale's pixels */
  float range;  /* in CIELAB units */
  guint max_steps;
} HgmShiftParams;

/* The mode that each pixel reaches. */
HgmMode *hgm_meanshift_filter(const HgmScale *scale, const HgmShiftParams *params,
                              HgmWorkspace *workspace);
