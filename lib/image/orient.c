/* SPDX-License-Identifier: MIT */

#include "image/orient.h"

#include <libyuv.h>

#include "image/image-kernels.h"

/* Every turn is some of these, in this order. */
enum {
  MIRROR = 1,
  FLIP = 2,
  TRANSPOSE = 4
};

static const guint8 STEPS[] = {
    [HGM_ORIENTATION_UPRIGHT] = 0,
    [HGM_ORIENTATION_MIRROR] = MIRROR,
    [HGM_ORIENTATION_ROTATE_180] = MIRROR | FLIP,
    [HGM_ORIENTATION_FLIP] = FLIP,
    [HGM_ORIENTATION_TRANSPOSE] = TRANSPOSE,
    [HGM_ORIENTATION_ROTATE_90] = FLIP | TRANSPOSE,
    [HGM_ORIENTATION_TRANSVERSE] = MIRROR | FLIP | TRANSPOSE,
    [HGM_ORIENTATION_ROTATE_270] = MIRROR | TRANSPOSE,
};

HgmOrientation hgm_orientation_inverse(HgmOrientation orientation) {
  if (orientation == HGM_ORIENTATION_ROTATE_90)
    return HGM_ORIENTATION_ROTATE_270;
  return orientation == HGM_ORIENTATION_ROTATE_270 ? HGM_ORIENTATION_ROTATE_90 : orientation;
}

HgmOrientation hgm_orientation_compose(HgmOrientation first, HgmOrientation second) {
  guint later = STEPS[second];
  if (STEPS[first] & TRANSPOSE) /* a mirror after a transposition is a flip before it */
    later = (later & TRANSPOSE) | (later & MIRROR ? FLIP : 0) | (later & FLIP ? MIRROR : 0);
  HgmOrientation both = HGM_ORIENTATION_UPRIGHT;
  while (both < HGM_ORIENTATION_ROTATE_270 && STEPS[both] != (STEPS[first] ^ later))
    both++;
  return both;
}

void hgm_orient_size(HgmOrientation orientation, guint *width, guint *height) {
  if (hgm_orientation_transposes(orientation)) {
    const guint old_width = *width;
    *width = *height;
    *height = old_width;
  }
}

void hgm_orient_point(HgmOrientation orientation, double width, double height, double *x,
                      double *y) {
  const guint steps = STEPS[orientation];
  const double across = steps & MIRROR ? width - *x : *x;
  const double down = steps & FLIP ? height - *y : *y;
  *x = steps & TRANSPOSE ? down : across;
  *y = steps & TRANSPOSE ? across : down;
}

HgmBox hgm_orient_box(HgmOrientation orientation, double width, double height, HgmBox box) {
  hgm_orient_point(orientation, width, height, &box.left, &box.top);
  hgm_orient_point(orientation, width, height, &box.right, &box.bottom);
  return (HgmBox){MIN(box.left, box.right), MIN(box.top, box.bottom), MAX(box.left, box.right),
                  MAX(box.top, box.bottom)};
}

void hgm_orient_plane(HgmOrientation orientation, const guint8 *from, gint from_stride, guint width,
                      guint height, guint8 *to, gint to_stride) {
  const guint steps = STEPS[orientation];
  if (steps & FLIP) {
    from += (gssize)(height - 1) * from_stride;
    from_stride = -from_stride;
  }
  if ((steps & TRANSPOSE) && (steps & MIRROR))
    hgm_image_kernels()->transpose(from, from_stride, width, height,
                                   to + (gssize)(width - 1) * to_stride, -to_stride);
  else if (steps & TRANSPOSE)
    hgm_image_kernels()->transpose(from, from_stride, width, height, to, to_stride);
  else if (steps & MIRROR)
    MirrorPlane(from, from_stride, to, to_stride, width, height);
  else
    CopyPlane(from, from_stride, to, to_stride, width, height);
}
