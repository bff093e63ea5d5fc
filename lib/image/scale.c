/* SPDX-License-Identifier: MIT */

#include "image/scale.h"

#include <libyuv.h>
#include <math.h>

#include "image/image-kernels.h"
#include "image/layout.h"
#include "image/orient.h"

typedef struct {
  const guint8 *first;
  gssize stride;
  guint n_rows, n_elements;
  double top, extent; /* the part that the frame covers, in rows */
} Rows;

/* Rounds the running total, so that the weights sum exactly. */
static HgmTaps cover(double start, double end, guint n_rows, guint16 *weights) {
  start = CLAMP(start, 0, n_rows - 0.01);
  end = CLAMP(end, start + 0.01, n_rows);
  const guint first = (guint)start;
  const double scale = G_MAXUINT16 / (end - start);
  guint n = 0;
  for (guint given = 0; given < G_MAXUINT16; n++) {
    const guint total = (guint)((MIN(first + n + 1, end) - start) * scale + 0.5);
    weights[n] = total - given;
    given = total;
  }
  return (HgmTaps){first, n, weights};
}

static gboolean has_height(const Rows *rows, guint height) {
  return rows->n_rows == height && rows->top == 0 && rows->extent == height;
}

/* @words is the layout of rows of two-byte elements, or NULL. */
static Rows scale_rows(Rows rows, const HgmLayout *words, guint height, HgmWorkspace *workspace) {
  if (!words && has_height(&rows, height))
    return rows;

  const HgmImageKernels *kernels = hgm_image_kernels();
  const double pitch = rows.extent / height, reach = MAX(pitch, 1) / 2;
  guint16 *weights = hgm_scratch(workspace, guint16, (gsize)pitch + 3);
  guint8 *scaled = hgm_scratch(workspace, guint8, (gsize)rows.n_elements * height);
  for (guint y = 0; y < height; y++) {
    const double centre = rows.top + (y + 0.5) * pitch;
    const HgmTaps taps = cover(centre - reach, centre + reach, rows.n_rows, weights);
    guint8 *sum = scaled + (gsize)y * rows.n_elements;
    if (words)
      kernels->sum_words(rows.first, rows.stride, words->spare_bits, &taps, rows.n_elements, sum);
    else
      kernels->sum_bytes(rows.first, rows.stride, &taps, rows.n_elements, sum);
  }
  return (Rows){scaled, rows.n_elements, height, rows.n_elements, 0, height};
}

static Rows plane_rows(const HgmFrame *frame, const HgmComponent *component) {
  Rows rows = {.first = frame->planes[component->plane],
               .stride = frame->strides[component->plane],
               .n_rows = hgm_component_height(component, frame),
               .n_elements = hgm_frame_row_elements(frame, component->plane),
               .extent = ldexp(frame->height, -component->y_shift)};
  if (frame->interlaced) {
    rows.stride *= 2;
    rows.n_rows = (rows.n_rows + 1) / 2;
    rows.top = 0.25;
    rows.extent /= 2;
  }
  return rows;
}

static const guint8 *transposed(const Rows *rows, HgmWorkspace *workspace) {
  guint8 *columns = hgm_scratch(workspace, guint8, (gsize)rows->n_elements * rows->n_rows);
  hgm_orient_plane(HGM_ORIENTATION_TRANSPOSE, rows->first, (gint)rows->stride, rows->n_elements,
                   rows->n_rows, columns, (gint)rows->n_rows);
  return columns;
}

static void turn_into(const Rows *rows, HgmOrientation orientation, HgmImage *image, guint c) {
  hgm_orient_plane(orientation, rows->first, (gint)rows->stride, rows->n_elements, rows->n_rows,
                   image->planes[c], (gint)image->width);
}

/* Scales the plane that holds component @first, and with it the later components of that plane. */
static void scale_plane(const HgmFrame *frame, guint first, HgmImage *image,
                        HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const HgmComponent *components = layout->components;
  guint width = image->width, height = image->height;
  hgm_orient_size(frame->orientation, &width, &height);

  const Rows rows = scale_rows(plane_rows(frame, &components[first]),
                               layout->element_size == 2 ? layout : NULL, height, workspace);
  if (components[first].step == 1 && frame->width == width << components[first].x_shift) {
    turn_into(&rows, frame->orientation, image, first);
    return;
  }

  const guint8 *all_columns = transposed(&rows, workspace);
  for (guint c = first; c < layout->n_components; c++) {
    if (components[c].plane != components[first].plane)
      continue;
    const Rows columns = {.first = all_columns + (gsize)components[c].offset * height,
                          .stride = (gssize)components[c].step * height,
                          .n_rows = hgm_component_width(&components[c], frame),
                          .n_elements = height,
                          .extent = ldexp(frame->width, -components[c].x_shift)};
    const Rows scaled = scale_rows(columns, NULL, width, workspace);
    turn_into(&scaled, hgm_orientation_compose(HGM_ORIENTATION_TRANSPOSE, frame->orientation),
              image, c);
  }
}

/* Packed RGB that is upright and the right size needs only to be taken apart. */
static gboolean split_rgb(const HgmFrame *frame, HgmImage *image, HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const gint width = (gint)image->width, height = (gint)image->height;
  if (layout->yuv || layout->n_components == 1 || frame->interlaced ||
      frame->orientation != HGM_ORIENTATION_UPRIGHT || frame->width != image->width ||
      frame->height != image->height)
    return FALSE;

  guint8 *spare = hgm_scratch(workspace, guint8, width * height);
  guint8 *to[4] = {spare, spare, spare, spare};
  for (guint c = 0; c < 3; c++)
    to[layout->components[c].offset] = image->planes[c];
  if (layout->components[0].step == 3)
    SplitRGBPlane(frame->planes[0], frame->strides[0], to[0], width, to[1], width, to[2], width,
                  width, height);
  else
    SplitARGBPlane(frame->planes[0], frame->strides[0], to[2], width, to[1], width, to[0], width,
                   to[3], width, width, height);
  return TRUE;
}

void hgm_scale_components(const HgmFrame *frame, HgmImage *image, HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  if (split_rgb(frame, image, workspace))
    return;
  for (guint c = 0; c < layout->n_components; c++)
    if (c == 0 || layout->components[c].plane != layout->components[c - 1].plane)
      scale_plane(frame, c, image, workspace);
}
