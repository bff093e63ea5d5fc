/* SPDX-License-Identifier: MIT */

/* The street is a set of lanes that run side by side: house fronts, walkers, the kerb, parked cars
 * and so on. A lane is a row of equal slots that moves at one speed, and a slot's number seeds what
 * stands in it. Painting the outer lanes first, each from its far end, hides what should be hidden
 * without any sorting. */

#include "render/street.h"

#include "render/street-things.h"

#define DRIVING_SPEED 5.0 /* metres a second */
#define DRIVING_LANE 1.45
#define HORIZON_DISTANCE 4000.0

typedef void (*DrawThing)(HgmCanvas *canvas, HgmPlace *place);

typedef struct {
  DrawThing draw;
  double x, x_per_wall; /* the lane lies x + x_per_wall * wall from the centre line */
  double slot, play;    /* a slot's length, and how far a thing may stand from its start */
  double speed;         /* in the direction of the traffic on its side */
  float occupancy;
  double behind; /* a thing this far behind the camera may still reach into view */
} Lane;

typedef struct {
  HgmCanvas canvas;
  const HgmStreetView *view;
  double travelled;
  double driving_side;
} Street;

enum {
  STREAM_WEATHER,
  STREAM_SKY,
  STREAM_GROUND,
  STREAM_LANES
};

static HgmPlace slot_place(const Street *street, guint stream, gint64 slot) {
  return (HgmPlace){.random = hgm_random_stream(street->view->seed, (guint64)slot << 8 | stream)};
}

static void set_up(Street *street) {
  static const guint32 lights[] = {0xffffff, 0xfff6e6, 0xffecd4, 0xf0f4fc};
  static const guint32 hazes[] = {0xd4e2ee, 0xe2e6ea, 0xf0e2d0, 0xc8dcf0};
  const HgmStreetView *view = street->view;
  HgmCanvas *canvas = &street->canvas;
  HgmPlace dice = slot_place(street, STREAM_WEATHER, 0);
  const double sway = sin(0.35 * view->seconds + hgm_place_between(&dice, 0, 2 * G_PI));
  street->travelled = DRIVING_SPEED * view->seconds;
  street->driving_side = hgm_random_chance(&dice.random, 0.5F) ? 1 : -1;
  canvas->seconds = view->seconds;
  canvas->eye_x = street->driving_side * DRIVING_LANE + 0.2 * sway;
  canvas->eye_y = hgm_place_between(&dice, 1.6, 2);
  canvas->focal = hgm_place_between(&dice, 0.9, 1.1) * sqrt((double)view->width * view->height);
  canvas->centre = view->width * (hgm_place_between(&dice, 0.38, 0.62) + 0.015 * sway);
  canvas->horizon = view->height * hgm_place_between(&dice, 0.52, 0.62);
  canvas->wall = HGM_STREET_KERB + hgm_place_between(&dice, 2.8, 4);
  canvas->sun_side = hgm_random_chance(&dice.random, 0.5F) ? 1 : -1;
  canvas->sunshine = MIN(hgm_place_between(&dice, 0.1, 1.6), 1);
  canvas->light = hgm_paint(hgm_place_pick(&dice, lights), 1);
  canvas->haze = hgm_paint(hgm_place_pick(&dice, hazes), 1);
}

static void draw_clouds(HgmCanvas *canvas, HgmPlace *dice) {
  for (guint cloud = 0; cloud < 7; cloud++) {
    const double drift = hgm_place_between(dice, 0, 2 * G_PI) + 0.004 * canvas->seconds;
    const double height = hgm_place_between(dice, 0.14, 0.62);
    const double size = canvas->focal * (0.015 + 0.07 * height);
    for (guint i = 0; i < 7; i++) {
      const double puff = size * hgm_place_between(dice, 0.6, 1) * (1 - fabs(i - 3.0) / 5);
      hgm_canvas_oval(canvas, canvas->centre + 0.7 * canvas->focal * sin(drift) + size * 0.7 * i,
                      canvas->horizon - canvas->focal * height - 0.6 * puff, 1.4 * puff,
                      0.8 * puff);
    }
    hgm_canvas_detail(canvas, hgm_paint_veil(0xffffff, 0.6));
  }
}

static void draw_sky(Street *street) {
  HgmCanvas *canvas = &street->canvas;
  HgmPlace dice = slot_place(street, STREAM_SKY, 0);
  const HgmPaint zenith =
      hgm_paint_mix(hgm_paint(0xb4bfcc, 1), hgm_paint(0x4a90e2, 1), canvas->sunshine);
  cairo_rectangle(canvas->cr, 0, 0, street->view->width, street->view->height);
  hgm_canvas_blend(canvas, HGM_STREET_SKY, zenith, 0, canvas->haze, canvas->horizon);
  draw_clouds(canvas, &dice);

  for (int i = -12; i < 12; i++) {
    const double height = canvas->focal * hgm_place_between(&dice, 0.025, 0.075);
    cairo_rectangle(canvas->cr, canvas->centre + 0.03 * canvas->focal * i, canvas->horizon - height,
                    0.034 * canvas->focal, height + 1);
  }
  hgm_canvas_fill(canvas, HGM_STREET_BUILDING,
                  hgm_paint_mix(hgm_paint(0x707c90, 1), canvas->haze, 0.6));
}

static void add_ground(HgmCanvas *canvas, double left, double right, double near, double far) {
  hgm_canvas_box(canvas, (HgmPoint3){left, 0, near}, (HgmPoint3){right, 0, far});
}

static void draw_surface(Street *street, HgmStreetClass label, double half_width, HgmPaint paint) {
  HgmCanvas *canvas = &street->canvas;
  add_ground(canvas, -half_width, half_width, 0, HORIZON_DISTANCE);
  hgm_canvas_blend(canvas, label, hgm_paint_mix(paint, canvas->haze, 0.25), canvas->horizon, paint,
                   canvas->horizon + 0.25 * canvas->focal);
}

/* Grit, paving joints and markings, a metre of the street at a time. */
static void draw_wear(Street *street) {
  HgmCanvas *canvas = &street->canvas;
  const gint64 first = (gint64)floor(street->travelled);
  for (gint64 metre = first + 2; metre < first + 90; metre++) {
    const double z = (double)metre - street->travelled;
    HgmPlace dice = slot_place(street, STREAM_GROUND, metre);
    if (metre % 7 == 0) {
      add_ground(canvas, -0.07, 0.07, z - 3, z);
      hgm_canvas_detail(canvas, hgm_paint_veil(0xf4f2e8, 0.85));
    }
    if (z > 30)
      continue;
    for (guint i = 0; i < 24; i++) {
      const double x = hgm_place_between(&dice, -canvas->wall, canvas->wall - 0.3);
      const double near = z + hgm_place_between(&dice, 0, 1);
      add_ground(canvas, x, x + hgm_place_between(&dice, 0.04, 0.3), near, near + 0.1);
    }
    hgm_canvas_detail(canvas, hgm_paint_veil(metre % 2 ? 0xffffff : 0, 0.1 * (1 - z / 30)));
    add_ground(canvas, -canvas->wall, -HGM_STREET_KERB, z, z + 0.05);
    add_ground(canvas, HGM_STREET_KERB, canvas->wall, z, z + 0.05);
    hgm_canvas_detail(canvas, hgm_paint_veil(0, 0.25 * (1 - z / 30)));
  }
}

static void draw_lines(HgmCanvas *canvas, double side) {
  const double kerb = side * HGM_STREET_KERB;
  add_ground(canvas, side * 3.5, side * 3.59, 0, HGM_STREET_FAR);
  add_ground(canvas, kerb + side * 0.14, kerb + side * 0.36, 0, HGM_STREET_FAR);
  hgm_canvas_detail(canvas, hgm_paint_veil(0xf4f2e8, 0.45));
  add_ground(canvas, kerb - side * 0.12, kerb + side * 0.14, 0, HGM_STREET_FAR);
  for (guint i = 1; i < 3; i++)
    add_ground(canvas, kerb + side * (0.3 + i), kerb + side * (0.33 + i), 0, HGM_STREET_FAR);
  hgm_canvas_detail(canvas, hgm_paint_veil(0, 0.28));
}

/* The houses on the sun's side throw a ragged shadow across the street. */
static void draw_shade(Street *street) {
  HgmCanvas *canvas = &street->canvas;
  const gint64 first = (gint64)floor(street->travelled / HGM_PLOT_LENGTH);
  for (gint64 plot = first; plot < first + 16; plot++) {
    HgmPlace dice = slot_place(street, STREAM_GROUND, plot);
    const double z = (double)plot * HGM_PLOT_LENGTH - street->travelled;
    const double edge = canvas->wall - hgm_place_between(&dice, 3, 8);
    add_ground(canvas, canvas->sun_side * edge, canvas->sun_side * canvas->wall, z,
               z + HGM_PLOT_LENGTH);
  }
  hgm_canvas_detail(canvas, hgm_paint_veil(0x0c1430, 0.27 * canvas->sunshine));
}

static void draw_ground(Street *street) {
  static const guint32 pavings[] = {0xb8b0a4, 0xb0aeaa, 0xc0ac98, 0xa8a49c};
  HgmCanvas *canvas = &street->canvas;
  HgmPlace dice = slot_place(street, STREAM_GROUND, -1);
  cairo_rectangle(canvas->cr, 0, canvas->horizon, street->view->width, street->view->height);
  hgm_canvas_fill(canvas, HGM_STREET_VEGETATION, hgm_paint(0x587c3c, 1));
  draw_surface(street, HGM_STREET_PAVEMENT, canvas->wall,
               hgm_paint(hgm_place_pick(&dice, pavings), 1));
  draw_surface(street, HGM_STREET_ROAD, HGM_STREET_KERB,
               hgm_paint(0x5c5e64, hgm_place_between(&dice, 0.8, 1.2)));
  if (canvas->truth)
    return;
  draw_wear(street);
  draw_lines(canvas, -1);
  draw_lines(canvas, 1);
  draw_shade(street);
}

static void draw_lane(Street *street, const Lane *lane, guint number, double side) {
  HgmCanvas *canvas = &street->canvas;
  const double heading = side * street->driving_side;
  const double start = street->travelled - heading * lane->speed * canvas->seconds;
  const gint64 first = (gint64)floor((start - lane->behind) / lane->slot);
  /* The camera's own lane moves with the camera, and is kept clear just ahead of it. */
  const gboolean ours = heading * lane->speed == DRIVING_SPEED;
  for (gint64 slot = (gint64)((start + HGM_STREET_FAR) / lane->slot); slot >= first; slot--) {
    HgmPlace place = slot_place(street, STREAM_LANES + number, slot);
    place.x = side * (lane->x + lane->x_per_wall * canvas->wall);
    place.z = (double)slot * lane->slot - start + hgm_place_between(&place, 0, lane->play);
    place.side = side;
    place.heading = lane->speed < 0 ? -heading : heading;
    if (!hgm_random_chance(&place.random, lane->occupancy) || place.z > HGM_STREET_FAR ||
        place.z < (ours ? 8 : -lane->behind))
      continue;
    canvas->distance = place.z;
    lane->draw(canvas, &place);
  }
}

static void draw_street(const HgmStreetView *view, gboolean truth, guint8 *pixels, gint stride) {
  static const Lane lanes[] = {
      {hgm_street_draw_plot, 0, 1, HGM_PLOT_LENGTH, 0, 0, 1, HGM_PLOT_LENGTH},
      {hgm_street_draw_person, -0.7, 1, 9, 7, -1.2, 0.35F, -1},
      {hgm_street_draw_person, HGM_STREET_KERB + 1.3, 0, 9, 7, 1.3, 0.35F, -1},
      {hgm_street_draw_furniture, HGM_STREET_KERB + 0.5, 0, 9, 4, 0, 0.8F, -1},
      {hgm_street_draw_car, 4.5, 0, 6, 1, 0, 0.3F, HGM_CAR_LENGTH},
      {hgm_street_draw_cyclist, 3.05, 0, 22, 14, 3.6, 0.4F, -HGM_STREET_NEAR},
      {hgm_street_draw_car, DRIVING_LANE, 0, 20, 12, DRIVING_SPEED, 0.5F, HGM_CAR_LENGTH},
  };
  cairo_surface_t *surface = cairo_image_surface_create_for_data(
      pixels, CAIRO_FORMAT_RGB24, (int)view->width, (int)view->height, stride);
  Street street = {.canvas = {.cr = cairo_create(surface), .truth = truth}, .view = view};
  cairo_set_antialias(street.canvas.cr, truth ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_FAST);
  cairo_set_tolerance(street.canvas.cr, 0.25);
  set_up(&street);
  draw_sky(&street);
  draw_ground(&street);
  for (guint i = 0; i < G_N_ELEMENTS(lanes); i++) {
    draw_lane(&street, &lanes[i], 2 * i, -street.driving_side);
    draw_lane(&street, &lanes[i], 2 * i + 1, street.driving_side);
  }
  cairo_destroy(street.canvas.cr);
  cairo_surface_destroy(surface);
}

void hgm_street_draw_picture(const HgmStreetView *view, guint8 *pixels, gint stride) {
  draw_street(view, FALSE, pixels, stride);
}

void hgm_street_draw_truth(const HgmStreetView *view, guint8 *labels, gint stride) {
  g_autofree guint32 *codes = g_new0(guint32, (gsize)view->width * view->height);
  draw_street(view, TRUE, (guint8 *)codes, (gint)(view->width * sizeof *codes));
  for (gsize y = 0; y < view->height; y++)
    for (gsize x = 0; x < view->width; x++)
      labels[y * stride + x] = (guint8)codes[y * view->width + x];
}
