/* SPDX-License-Identifier: MIT */

/* Flat shapes seen through a pinhole camera. The world is in metres: x to the right of the centre
 * line, y up, z ahead of the camera. The same calls paint the picture or its truth. */

#pragma once

#include <cairo.h>

#include "base/random.h"
#include "render/street.h"

#define HGM_STREET_NEAR 0.5  /* nothing is drawn closer */
#define HGM_STREET_FAR 190.0 /* things rise out of the ground here, and so never pop into view */
#define HGM_STREET_KERB 5.5

typedef struct {
  double x, y, z;
} HgmPoint3;

typedef struct {
  double red, green, blue, alpha;
} HgmPaint;

typedef struct {
  cairo_t *cr;
  gboolean truth; /* then a pixel is its class */
  double seconds;

  double eye_x, eye_y;
  double focal, centre, horizon; /* in pixels */

  double wall;     /* from the centre line to the house fronts */
  double sun_side; /* -1 or 1: the houses on this side are in shade */
  double sunshine; /* 0 when overcast, up to 1 */
  HgmPaint light, haze;

  /* The thing being drawn. */
  double distance;
} HgmCanvas;

/* @rgb is 0xRRGGBB; @brightness scales it. */
HgmPaint hgm_paint(guint32 rgb, double brightness);
HgmPaint hgm_paint_veil(guint32 rgb, double alpha);
HgmPaint hgm_paint_mix(HgmPaint from, HgmPaint to, double share);

/* How bright a surface is that faces the street from @side, -1 or 1. */
double hgm_canvas_brightness(const HgmCanvas *canvas, double side);

/* These add to the path. A box has no extent along one of the axes. */
void hgm_canvas_polygon(HgmCanvas *canvas, const HgmPoint3 *points, guint n_points);
void hgm_canvas_box(HgmCanvas *canvas, HgmPoint3 from, HgmPoint3 to);
void hgm_canvas_oval(HgmCanvas *canvas, double x, double y, double radius_x, double radius_y);

/* Until cairo_restore(), cairo draws in metres on an upright sheet that stands at (@x, @z). */
void hgm_canvas_stand(HgmCanvas *canvas, double x, double z);

/* These paint the path, lit and hazed. A detail is left out of the truth. */
void hgm_canvas_fill(HgmCanvas *canvas, HgmStreetClass label, HgmPaint paint);
void hgm_canvas_stroke(HgmCanvas *canvas, HgmStreetClass label, HgmPaint paint, double width);
void hgm_canvas_detail(HgmCanvas *canvas, HgmPaint paint);

/* Fills the path with a blend from @top on pixel row @top_row to @bottom on @bottom_row. */
void hgm_canvas_blend(HgmCanvas *canvas, HgmStreetClass label, HgmPaint top, double top_row,
                      HgmPaint bottom, double bottom_row);

/* Whether details of @size metres can be seen on the thing being drawn. */
gboolean hgm_canvas_shows(const HgmCanvas *canvas, double size);
