/* SPDX-License-Identifier: MIT */

#include "support/images.h"

#include <string.h>

#include "base/random.h"

HgmImage *image_of_colour(guint width, guint height, guint32 rgb) {
  HgmImage *image = hgm_image_new(width, height);
  for (guint c = 0; c < 3; c++)
    memset(image->planes[c], (guint8)(rgb >> (16 - 8 * c)), (gsize)width * height);
  return image;
}

HgmImage *image_of_noise(guint width, guint height, guint64 seed) {
  HgmImage *image = hgm_image_new(width, height);
  HgmRandom random = {seed};
  for (guint i = 0; i < 3 * width * height; i++)
    image->planes[i % 3][i / 3] = hgm_random_below(&random, 256);
  return image;
}
