/* SPDX-License-Identifier: MIT */

#include "segment/segmenter.h"

extern const HgmSegmenter hgm_superpixels;

const HgmSegmenter *const hgm_segmenters[] = {
    &hgm_superpixels,
    NULL,
};
