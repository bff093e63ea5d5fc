/* SPDX-License-Identifier: MIT */

/* Turning planes, points and boxes by an HgmOrientation. Turning takes the stored picture to the
 * upright one; turn by hgm_orientation_inverse() to go back. Sizes are always those before the
 * turn.
 */

#pragma once

#include "hgm/api.h"
#include "hgm/frame.h"

/* Whether the turn exchanges width and height. */
static inline gboolean hgm_orientation_transposes(HgmOrientation orientation) {
  return orientation >= HGM_ORIENTATION_TRANSPOSE;
}

HGM_API HgmOrientation hgm_orientation_inverse(HgmOrientation orientation);

/* The one turn that does @first and then @second. */
HGM_API HgmOrientation hgm_orientation_compose(HgmOrientation first, HgmOrientation second);

HGM_API void hgm_orient_size(HgmOrientation orientation, guint *width, guint *height);

/* Pixel (0, 0) is centred on (0.5, 0.5). */
HGM_API void hgm_orient_point(HgmOrientation orientation, double width, double height, double *x,
                              double *y);

typedef struct {
  double left, top, right, bottom;
} HgmBox;

HGM_API HgmBox hgm_orient_box(HgmOrientation orientation, double width, double height, HgmBox box);

/* A plane of bytes. @from and @to must not overlap. */
HGM_API void hgm_orient_plane(HgmOrientation orientation, const guint8 *from, gint from_stride,
                              guint width, guint height, guint8 *to, gint to_stride);
