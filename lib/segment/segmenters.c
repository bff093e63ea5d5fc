/* SPDX-License-Identifier: MIT */

#include "segment/segmenter.h"

extern const HgmSegmenter hgm_superpixels;
extern const HgmSegmenter hgm_watershed;
extern const HgmSegmenter hgm_meanshift;

const HgmSegmenter *const hgm_segmenters[] = {
    &hgm_superpixels,
    &hgm_watershed,
    &hgm_meanshift,
    NULL,
};
