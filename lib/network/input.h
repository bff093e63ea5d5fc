/* SPDX-License-Identifier: MIT */

/* What the network sees. Each cell of its input stands for 2x2 pixels, and holds their twelve
 * colour values, the cell's height in the picture, its horizontal and vertical contrast, and a
 * constant that tells the picture from the zeros around it. Folding the pixels into channels saves
 * the one layer that would run at half resolution, which is the slowest for its size. */

#pragma once

#include "base/image.h"

#define HGM_INPUT_SCALE 2
#define HGM_INPUT_CHANNELS 16

/* Fills @cells from @image, whose sides are even. The image's first row lies at height @top and its
 * last at @bottom; a whole picture runs from 0 to 1. */
void hgm_input_pack(const HgmImage *image, float top, float bottom, guint8 *cells);

/* The bytes that a picture's cells take. */
static inline gsize hgm_input_size(guint width, guint height) {
  return (gsize)(width / HGM_INPUT_SCALE) * (height / HGM_INPUT_SCALE) * HGM_INPUT_CHANNELS;
}
