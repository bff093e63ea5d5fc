/* SPDX-License-Identifier: MIT */

#include "image/layout.h"

#include "hgm/error.h"

static const HgmLayout LAYOUTS[] = {
    [HGM_FORMAT_RGB] = {3, FALSE, 1, 0, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    [HGM_FORMAT_BGR] = {3, FALSE, 1, 0, {{0, 2, 3}, {0, 1, 3}, {0, 0, 3}}},
    [HGM_FORMAT_RGBX] = {3, FALSE, 1, 0, {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}}},
    [HGM_FORMAT_BGRX] = {3, FALSE, 1, 0, {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}}},
    [HGM_FORMAT_XRGB] = {3, FALSE, 1, 0, {{0, 1, 4}, {0, 2, 4}, {0, 3, 4}}},
    [HGM_FORMAT_XBGR] = {3, FALSE, 1, 0, {{0, 3, 4}, {0, 2, 4}, {0, 1, 4}}},
    [HGM_FORMAT_GRAY8] = {1, FALSE, 1, 0, {{0, 0, 1}}},
    [HGM_FORMAT_I420] = {3, TRUE, 1, 0, {{0, 0, 1}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}},
    [HGM_FORMAT_I422] = {3, TRUE, 1, 0, {{0, 0, 1}, {1, 0, 1, 1, 0}, {2, 0, 1, 1, 0}}},
    [HGM_FORMAT_I444] = {3, TRUE, 1, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [HGM_FORMAT_NV12] = {3, TRUE, 1, 0, {{0, 0, 1}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}},
    [HGM_FORMAT_NV21] = {3, TRUE, 1, 0, {{0, 0, 1}, {1, 1, 2, 1, 1}, {1, 0, 2, 1, 1}}},
    [HGM_FORMAT_YUY2] = {3, TRUE, 1, 0, {{0, 0, 2}, {0, 1, 4, 1, 0}, {0, 3, 4, 1, 0}}},
    [HGM_FORMAT_UYVY] = {3, TRUE, 1, 0, {{0, 1, 2}, {0, 0, 4, 1, 0}, {0, 2, 4, 1, 0}}},
    [HGM_FORMAT_I010] = {3, TRUE, 2, 6, {{0, 0, 1}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}},
    [HGM_FORMAT_P010] = {3, TRUE, 2, 0, {{0, 0, 1}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}},
};

const HgmLayout *hgm_format_layout(HgmFormat format) {
  return &LAYOUTS[format];
}

guint hgm_frame_row_elements(const HgmFrame *frame, guint plane) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  guint n = 0;
  for (guint c = 0; c < layout->n_components; c++) {
    const HgmComponent *part = &layout->components[c];
    if (part->plane == plane)
      n = MAX(n, part->offset + (hgm_component_width(part, frame) - 1) * part->step + 1);
  }
  return n;
}

static gboolean check_plane(const HgmFrame *frame, guint plane, GError **error) {
  const guint element_size = hgm_format_layout(frame->format)->element_size;
  const gint64 row_size = (gint64)hgm_frame_row_elements(frame, plane) * element_size;
  const gint64 stride = frame->strides[plane];
  if (row_size == 0)
    return TRUE;
  if (!frame->planes[plane])
    return hgm_fail(error, HGM_ERROR_INVALID, "The frame lacks plane %u of its format.", plane);
  if (ABS(stride) < row_size)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "Plane %u of the frame has a stride of %d bytes, but its rows take %d.", plane,
                    (gint)stride, (gint)row_size);
  if (((guintptr)frame->planes[plane] | (guintptr)stride) % element_size)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "Plane %u of the frame holds words, so its address and stride must be even.",
                    plane);
  return TRUE;
}

gboolean hgm_frame_check(const HgmFrame *frame, GError **error) {
  if ((guint)frame->format >= G_N_ELEMENTS(LAYOUTS) ||
      (guint)frame->matrix > HGM_COLOUR_MATRIX_BT2020 || (guint)frame->transfer > HGM_TRANSFER_PQ ||
      (guint)frame->orientation > HGM_ORIENTATION_ROTATE_270)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "The frame has an unknown format, matrix, transfer or orientation.");
  if (frame->width == 0 || frame->height == 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "The frame has no pixels.");
  if (MAX(frame->width, frame->height) > HGM_MAX_FRAME_SIDE)
    return hgm_fail(error, HGM_ERROR_LIMIT,
                    "The frame is %ux%u, and a side may be %u at most. Scale it down first.",
                    frame->width, frame->height, HGM_MAX_FRAME_SIDE);
  if (frame->pixel_aspect != 0 && !(frame->pixel_aspect > 1e-6 && frame->pixel_aspect < 1e6))
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "The frame's pixel aspect makes no sense. Give 0 for square pixels.");
  return check_plane(frame, 0, error) && check_plane(frame, 1, error) &&
         check_plane(frame, 2, error);
}
