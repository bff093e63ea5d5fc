/* SPDX-License-Identifier: MIT */

#include "segment/segmenter.h"

extern const HgmSegmenter hgm_superpixels;
extern const HgmSegmenter hgm_watershed;
extern const HgmSegmenter hgm_meanshift;
extern const HgmSegmenter hgm_grid;

const HgmSegmenter *const hgm_segmenters[] = {
    &hgm_superpixels, &hgm_watershed, &hgm_meanshift, &hgm_grid, NULL,
};
