/* SPDX-License-Identifier: MIT */

/* Analysis images for tests. */

#pragma once

#include "base/image.h"

/* @rgb is 0xRRGGBB. */
HgmImage *image_of_colour(guint width, guint height, guint32 rgb);

/* Each channel of each pixel is uniform and independent. */
HgmImage *image_of_noise(guint width, guint height, guint64 seed);
