/* SPDX-License-Identifier: MIT */

/* Where each HgmFormat keeps its samples. */

#pragma once

#include "hgm/frame.h"

/* Sample x of a row is element @offset + x * @step of that row of plane @plane. */
typedef struct {
  guint8 plane, offset, step;
  guint8 x_shift, y_shift; /* 1 where it has half as many samples as the frame has pixels */
} HgmComponent;

typedef struct {
  guint n_components; /* 1 for grey; else red, green and blue, or Y, U and V */
  gboolean yuv;
  guint element_size; /* in bytes */
  guint spare_bits;   /* above the value, in an element of two bytes */
  HgmComponent components[3];
} HgmLayout;

const HgmLayout *hgm_format_layout(HgmFormat format);

static inline guint hgm_component_width(const HgmComponent *component, const HgmFrame *frame) {
  return (frame->width + component->x_shift) >> component->x_shift;
}

static inline guint hgm_component_height(const HgmComponent *component, const HgmFrame *frame) {
  return (frame->height + component->y_shift) >> component->y_shift;
}

/* How many elements of each row of @plane are in use; 0 if the format has no such plane. */
guint hgm_frame_row_elements(const HgmFrame *frame, guint plane);

/* Fails for a frame that is malformed or past the limits. */
gboolean hgm_frame_check(const HgmFrame *frame, GError **error);
