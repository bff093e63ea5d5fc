/* SPDX-License-Identifier: MIT */

#include "base/image.h"

#include "base/matrix.h"

HgmImage *hgm_image_new(guint width, guint height) {
  const gsize area = (gsize)width * height;
  HgmImage *image = g_atomic_rc_box_alloc(sizeof(HgmImage) + 3 * area + HGM_ALIGNMENT);
  guint8 *pixels = (guint8 *)(image + 1);
  *image = (HgmImage){width, height, {pixels, pixels + area, pixels + 2 * area}};
  return image;
}

HgmImage *hgm_image_ref(HgmImage *image) {
  return g_atomic_rc_box_acquire(image);
}

void hgm_image_unref(HgmImage *image) {
  g_atomic_rc_box_release(image);
}
