/* SPDX-License-Identifier: MIT */

#include "render/street-canvas.h"

#define HAZE_DISTANCE 330.0
#define RISE_DISTANCE 60.0

HgmPaint hgm_paint(guint32 rgb, double brightness) {
  const double scale = brightness / 255;
  return (HgmPaint){(rgb >> 16) * scale, (rgb >> 8 & 255) * scale, (rgb & 255) * scale, 1};
}

HgmPaint hgm_paint_veil(guint32 rgb, double alpha) {
  HgmPaint paint = hgm_paint(rgb, 1);
  paint.alpha = alpha;
  return paint;
}

HgmPaint hgm_paint_mix(HgmPaint from, HgmPaint to, double share) {
  return (HgmPaint){from.red + share * (to.red - from.red),
                    from.green + share * (to.green - from.green),
                    from.blue + share * (to.blue - from.blue), from.alpha};
}

double hgm_canvas_brightness(const HgmCanvas *canvas, double side) {
  return 0.86 + canvas->sunshine * (side == canvas->sun_side ? -0.2 : 0.16);
}

static double rise(double z) {
  return CLAMP((HGM_STREET_FAR - z) / RISE_DISTANCE, 0.01, 1);
}

static void line_to(HgmCanvas *canvas, HgmPoint3 point) {
  const double scale = canvas->focal / point.z;
  cairo_line_to(canvas->cr, canvas->centre + scale * (point.x - canvas->eye_x),
                canvas->horizon - scale * (point.y * rise(canvas->distance) - canvas->eye_y));
}

void hgm_canvas_polygon(HgmCanvas *canvas, const HgmPoint3 *points, guint n_points) {
  cairo_new_sub_path(canvas->cr);
  for (guint i = 0; i < n_points; i++) {
    const HgmPoint3 a = points[i];
    const HgmPoint3 b = points[(i + 1) % n_points];
    if (a.z >= HGM_STREET_NEAR)
      line_to(canvas, a);
    if ((a.z < HGM_STREET_NEAR) != (b.z < HGM_STREET_NEAR)) {
      const double t = (HGM_STREET_NEAR - a.z) / (b.z - a.z);
      line_to(canvas, (HgmPoint3){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), HGM_STREET_NEAR});
    }
  }
  cairo_close_path(canvas->cr);
}

void hgm_canvas_box(HgmCanvas *canvas, HgmPoint3 from, HgmPoint3 to) {
  const HgmPoint3 upright[] = {from, {from.x, to.y, from.z}, to, {to.x, from.y, to.z}};
  const HgmPoint3 level[] = {from, {from.x, from.y, to.z}, to, {to.x, from.y, from.z}};
  hgm_canvas_polygon(canvas, from.y == to.y ? level : upright, 4);
}

void hgm_canvas_oval(HgmCanvas *canvas, double x, double y, double radius_x, double radius_y) {
  const double k = 4.0 / 3; /* one Bezier curve is close enough to half an ellipse */
  cairo_move_to(canvas->cr, x - radius_x, y);
  cairo_rel_curve_to(canvas->cr, 0, k * radius_y, 2 * radius_x, k * radius_y, 2 * radius_x, 0);
  cairo_rel_curve_to(canvas->cr, 0, -k * radius_y, -2 * radius_x, -k * radius_y, -2 * radius_x, 0);
}

void hgm_canvas_stand(HgmCanvas *canvas, double x, double z) {
  const double scale = canvas->focal / MAX(z, HGM_STREET_NEAR);
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, canvas->centre + scale * (x - canvas->eye_x),
                  canvas->horizon + scale * canvas->eye_y);
  cairo_scale(canvas->cr, scale * rise(z), -scale * rise(z));
}

static HgmPaint as_seen(const HgmCanvas *canvas, HgmPaint paint) {
  paint.red *= canvas->light.red;
  paint.green *= canvas->light.green;
  paint.blue *= canvas->light.blue;
  return hgm_paint_mix(paint, canvas->haze, MAX(canvas->distance, 0) / HAZE_DISTANCE);
}

static void dip(HgmCanvas *canvas, HgmStreetClass label, HgmPaint paint) {
  paint = canvas->truth ? hgm_paint(label, 1) : as_seen(canvas, paint);
  cairo_set_source_rgba(canvas->cr, paint.red, paint.green, paint.blue, paint.alpha);
}

void hgm_canvas_fill(HgmCanvas *canvas, HgmStreetClass label, HgmPaint paint) {
  dip(canvas, label, paint);
  cairo_fill(canvas->cr);
}

void hgm_canvas_stroke(HgmCanvas *canvas, HgmStreetClass label, HgmPaint paint, double width) {
  dip(canvas, label, paint);
  cairo_set_line_width(canvas->cr, width);
  cairo_stroke(canvas->cr);
}

void hgm_canvas_detail(HgmCanvas *canvas, HgmPaint paint) {
  if (canvas->truth)
    cairo_new_path(canvas->cr);
  else
    hgm_canvas_fill(canvas, HGM_STREET_N_CLASSES, paint);
}

void hgm_canvas_blend(HgmCanvas *canvas, HgmStreetClass label, HgmPaint top, double top_row,
                      HgmPaint bottom, double bottom_row) {
  if (canvas->truth) {
    hgm_canvas_fill(canvas, label, top);
    return;
  }
  top = as_seen(canvas, top);
  bottom = as_seen(canvas, bottom);
  cairo_pattern_t *blend = cairo_pattern_create_linear(0, top_row, 0, bottom_row);
  cairo_pattern_add_color_stop_rgb(blend, 0, top.red, top.green, top.blue);
  cairo_pattern_add_color_stop_rgb(blend, 1, bottom.red, bottom.green, bottom.blue);
  cairo_set_source(canvas->cr, blend);
  cairo_fill(canvas->cr);
  cairo_pattern_destroy(blend);
}

gboolean hgm_canvas_shows(const HgmCanvas *canvas, double size) {
  return !canvas->truth && size * 400 > canvas->distance;
}
