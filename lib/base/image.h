/* SPDX-License-Identifier: MIT */

/* The analysis image: a frame made upright, given square pixels, scaled, and converted to sRGB. */

#pragma once

#include <glib.h>

typedef struct {
  guint width, height;
  /* Red, green and blue. Rows follow each other without padding, and a vector may be read past
   * the end of a plane. */
  guint8 *planes[3];
} HgmImage;

/* The pixels are not initialised. */
HgmImage *hgm_image_new(guint width, guint height);
HgmImage *hgm_image_ref(HgmImage *image);
void hgm_image_unref(HgmImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmImage, hgm_image_unref)
