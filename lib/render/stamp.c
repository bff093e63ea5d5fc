/* SPDX-License-Identifier: MIT */

#include "render/stamp.h"

#include "image/orient.h"
#include "render/ink.h"

struct _HgmStamp {
  guint width, height; /* as it lies in the frame */
  HgmFilm films[3];
};

static HgmInk pixel_ink(const HgmFrame *frame, guint32 premultiplied) {
  const guint alpha = premultiplied >> 24;
  guint32 rgb = 0;
  for (guint shift = 0; alpha && shift < 24; shift += 8)
    rgb |= MIN((premultiplied >> shift & 255) * 255 / alpha, 255) << shift;
  return hgm_ink(frame, rgb, alpha / 255.0);
}

/* The ink of each pixel of @patch, a frame of the stamp's size. */
static HgmInk *read_inks(cairo_surface_t *drawing, const HgmFrame *patch) {
  cairo_surface_flush(drawing);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(drawing);
  const gsize stride = cairo_image_surface_get_stride(drawing) / sizeof *pixels;
  HgmInk *inks = g_new0(HgmInk, (gsize)patch->width * patch->height);
  guint32 last = 0;
  HgmInk ink = pixel_ink(patch, last);
  for (guint y = 0; y < patch->height; y++) {
    for (guint x = 0; x < patch->width; x++) {
      double across = x + 0.5, down = y + 0.5;
      hgm_orient_point(patch->orientation, patch->width, patch->height, &across, &down);
      const guint32 pixel = pixels[(gsize)down * stride + (gsize)across];
      if (pixel != last)
        ink = pixel_ink(patch, last = pixel);
      inks[(gsize)y * patch->width + x] = ink;
    }
  }
  return inks;
}

/* A sample takes the mean ink of the pixels that it covers. */
static void ink_component(HgmStamp *stamp, const HgmFrame *patch, const HgmInk *inks, guint c) {
  const HgmComponent *component = &hgm_format_layout(patch->format)->components[c];
  const HgmFilm *film = &stamp->films[component->plane];
  const gsize right = component->x_shift, below = (gsize)component->y_shift * patch->width;
  for (gsize y = 0; y < hgm_component_height(component, patch); y++) {
    for (gsize x = 0; x < hgm_component_width(component, patch); x++) {
      const HgmInk *a = &inks[(y << component->y_shift) * patch->width + (x << right)];
      const HgmInk *b = a + below;
      const gsize at = y * film->width + component->offset + x * component->step;
      film->keep[at] = (a->keep + a[right].keep + b->keep + b[right].keep) / 4;
      film->add[at] = (a->add[c] + a[right].add[c] + b->add[c] + b[right].add[c]) / 4;
    }
  }
}

HgmStamp *hgm_stamp_new(cairo_surface_t *drawing, const HgmFrame *frame) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  HgmFrame patch = *frame;
  patch.width = cairo_image_surface_get_width(drawing);
  patch.height = cairo_image_surface_get_height(drawing);
  hgm_orient_size(frame->orientation, &patch.width, &patch.height);

  HgmStamp *stamp = g_new0(HgmStamp, 1);
  stamp->width = patch.width;
  stamp->height = patch.height;
  for (guint plane = 0; plane < G_N_ELEMENTS(stamp->films); plane++) {
    const guint width = hgm_frame_row_elements(&patch, plane);
    const guint n_rows = hgm_component_height(&layout->components[plane], &patch);
    stamp->films[plane] = hgm_film_clear(g_new(guint16, 2 * width * n_rows + 1), width, n_rows);
  }
  g_autofree HgmInk *inks = read_inks(drawing, &patch);
  for (guint c = 0; c < layout->n_components; c++)
    ink_component(stamp, &patch, inks, c);
  return stamp;
}

void hgm_stamp_free(HgmStamp *stamp) {
  for (guint plane = 0; plane < G_N_ELEMENTS(stamp->films); plane++)
    g_free(stamp->films[plane].keep);
  g_free(stamp);
}

void hgm_stamp_press(const HgmStamp *stamp, const HgmFrame *frame, double x, double y) {
  if (stamp->width > frame->width || stamp->height > frame->height)
    return;
  guint width = stamp->width, height = stamp->height;
  guint frame_width = frame->width, frame_height = frame->height;
  hgm_orient_size(frame->orientation, &width, &height);
  hgm_orient_size(frame->orientation, &frame_width, &frame_height);
  const HgmBox box = hgm_orient_box(hgm_orientation_inverse(frame->orientation), frame_width,
                                    frame_height, (HgmBox){x, y - height, x + width, y});
  const guint left = (guint)CLAMP(box.left, 0, frame->width - stamp->width) & ~1U;
  const guint top = (guint)CLAMP(box.top, 0, frame->height - stamp->height) & ~1U;

  const HgmLayout *layout = hgm_format_layout(frame->format);
  for (guint plane = 0; plane < G_N_ELEMENTS(stamp->films) && stamp->films[plane].width; plane++) {
    const guint shift = layout->components[plane].y_shift;
    for (guint row = 0; row < stamp->height >> shift; row++)
      hgm_film_blend(&stamp->films[plane], row, frame, plane, left, top + (row << shift));
  }
}
