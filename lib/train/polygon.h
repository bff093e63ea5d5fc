/* SPDX-License-Identifier: MIT */

/* Filling a polygon with a class. */

#pragma once

#include "train/truth.h"

/* Pixel (0, 0) is centred on (0.5, 0.5). */
typedef struct {
  double x, y;
} HgmPoint;

/* Sets the pixels whose centres are inside, by the even-odd rule. */
void hgm_fill_polygon(HgmTruth *truth, const HgmPoint *corners, guint n_corners, guint8 c);
