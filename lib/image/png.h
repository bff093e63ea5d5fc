/* SPDX-License-Identifier: MIT */

/* PNG, through libpng: photographs, label images and masks. */

#pragma once

#include "image/picture.h"

/* Fills @picture, which starts as zeros. Alpha is dropped, as it is from video. */
gboolean hgm_png_decode(const guint8 *data, gsize length, HgmPicture *picture, GError **error);

/* Values of a label image that are neither a number nor a colour. */
#define HGM_TRANSPARENT G_MAXUINT32
#define HGM_LAST_IN_PALETTE (1 << 24) /* added to the colour of palette entry 255 */

typedef struct {
  guint width, height;
  gboolean grey;   /* whether the values are the file's numbers, unscaled, rather than 0xRRGGBB */
  guint32 *values; /* one for each pixel */
} HgmLabelImage;

HgmLabelImage *hgm_label_image_decode(GBytes *bytes, GError **error);
void hgm_label_image_free(HgmLabelImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLabelImage, hgm_label_image_free)

/* @frame is RGB, or a mask in GRAY8. A mask may have a @palette of 256 colours, as 0xRRGGBB, and a
 * short ASCII @stamp. */
HGM_API GBytes *hgm_png_encode(const HgmFrame *frame, const guint32 *palette, const char *stamp);

/* The stamp of the file, or NULL. Sets @whole to whether it starts and ends as a PNG does. */
HGM_API char *hgm_png_peek(const char *path, gboolean *whole);
