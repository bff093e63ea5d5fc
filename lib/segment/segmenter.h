/* SPDX-License-Identifier: MIT */

/* A segmenter cuts the analysis image into a hierarchy of regions. */

#pragma once

#include "base/hierarchy.h"
#include "base/method.h"

typedef struct {
  HgmMethod method;
  HgmHierarchy *(*segment)(gconstpointer self, const HgmImage *image, HgmWorkspace *workspace);
} HgmSegmenter;

/* Ends with NULL. */
extern const HgmSegmenter *const hgm_segmenters[];
