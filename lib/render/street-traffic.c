/* SPDX-License-Identifier: MIT */

/* What moves in the drawn street: cars, people and cyclists. */

#include "render/street-things.h"

#define N_RIBS 8
#define RUBBER 0x18181a

/* A line across a car's body. Here x is half its width, and z runs from its near end. */
typedef HgmPoint3 Rib;

typedef struct {
  HgmCanvas *canvas;
  const HgmPlace *place;
  Rib ribs[N_RIBS]; /* up the near end, over the roof and down the far end */
  guint32 colour;
} Car;

static HgmPoint3 on_car(const Car *car, Rib rib, double across) {
  return (HgmPoint3){car->place->x + across * rib.x, rib.y, car->place->z + rib.z};
}

static Rib between(Rib a, Rib b, double t) {
  return (Rib){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
}

/* Between ribs @a and @b, from @left to @right, where the whole width is -1 to 1. */
static void add_strip(const Car *car, Rib a, Rib b, double left, double right) {
  const HgmPoint3 points[] = {on_car(car, a, left), on_car(car, b, left), on_car(car, b, right),
                              on_car(car, a, right)};
  hgm_canvas_polygon(car->canvas, points, 4);
}

static void add_flank(const Car *car, const Rib *ribs, guint n_ribs, double across) {
  HgmPoint3 points[12];
  for (guint i = 0; i < n_ribs; i++)
    points[i] = on_car(car, ribs[i], across);
  hgm_canvas_polygon(car->canvas, points, n_ribs);
}

static void add_wheels(const Car *car, double across, double radius) {
  for (guint axle = 0; axle < 2; axle++) {
    Rib rim[12];
    for (guint i = 0; i < 12; i++)
      rim[i] = (Rib){0.9, 0.33 + radius * sin(G_PI * i / 6),
                     0.8 + 2.6 * axle + radius * cos(G_PI * i / 6)};
    add_flank(car, rim, 12, across);
  }
}

static void draw_flank(const Car *car, double across) {
  HgmCanvas *canvas = car->canvas;
  const Rib *ribs = car->ribs;
  add_flank(car, ribs, N_RIBS, across);
  hgm_canvas_fill(canvas, HGM_STREET_CAR,
                  hgm_paint(car->colour, 0.9 * hgm_canvas_brightness(canvas, -across)));
  for (guint i = 0; i < 2; i++) {
    const Rib low = between(ribs[2], ribs[5], 0.08 + 0.44 * i);
    const Rib far_low = between(ribs[2], ribs[5], 0.48 + 0.44 * i);
    const Rib pane[] = {low, between(low, between(ribs[3], ribs[4], 0.03 + 0.5 * i), 0.86),
                        between(far_low, between(ribs[3], ribs[4], 0.47 + 0.5 * i), 0.86), far_low};
    add_flank(car, pane, 4, across);
  }
  hgm_canvas_detail(canvas, hgm_paint(0x1e2832, 1));
  add_wheels(car, across, 0.34);
  hgm_canvas_fill(canvas, HGM_STREET_CAR, hgm_paint(RUBBER, 1));
  add_wheels(car, across, 0.19);
  hgm_canvas_detail(canvas, hgm_paint(0x9a9ea4, 1));
}

static void draw_near_end(const Car *car) {
  HgmCanvas *canvas = car->canvas;
  const Rib *ribs = car->ribs;
  add_strip(car, between(ribs[2], ribs[3], 0.1), between(ribs[2], ribs[3], 0.88), -0.88, 0.88);
  hgm_canvas_detail(canvas, hgm_paint_mix(hgm_paint(0x18222c, 1), canvas->haze, 0.16));
  add_strip(car, ribs[0], between(ribs[0], ribs[1], 0.28), -1, 1);
  if (car->place->heading < 0)
    add_strip(car, between(ribs[0], ribs[1], 0.6), between(ribs[0], ribs[1], 0.88), -0.42, 0.42);
  hgm_canvas_detail(canvas, hgm_paint(0x222428, 1));

  const Rib low = between(ribs[0], ribs[1], 0.66);
  const Rib high = between(ribs[0], ribs[1], 0.92);
  add_strip(car, low, high, -0.95, -0.55);
  add_strip(car, low, high, 0.55, 0.95);
  hgm_canvas_detail(canvas, hgm_paint(car->place->heading > 0 ? 0xd02420 : 0xfff8dc, 1));
  add_strip(car, between(ribs[0], ribs[1], 0.33), between(ribs[0], ribs[1], 0.52), -0.28, 0.28);
  hgm_canvas_detail(canvas, hgm_paint(0xeeeadc, 1));
}

static void shape_car(Car *car, double roof, double boot) {
  const Rib from_behind[N_RIBS] = {
      {0.86, 0.24, 0},   {0.88, 0.86, 0.04}, {0.86, 0.98, boot}, {0.68, roof, boot + 0.5},
      {0.68, roof, 2.6}, {0.86, 0.98, 3.25}, {0.86, 0.8, 4.15},  {0.86, 0.24, HGM_CAR_LENGTH}};
  for (guint i = 0; i < N_RIBS; i++) {
    car->ribs[i] = from_behind[car->place->heading > 0 ? i : N_RIBS - 1 - i];
    if (car->place->heading < 0)
      car->ribs[i].z = HGM_CAR_LENGTH - car->ribs[i].z;
  }
}

void hgm_street_draw_car(HgmCanvas *canvas, HgmPlace *place) {
  static const guint32 colours[] = {0xb82428, 0x24509c, 0xe8eaec, 0x30343a, 0xa4aab2,
                                    0xe0ac28, 0x2a6a5c, 0x6c7480, 0x5a9ac8};
  static const double shades[] = {0.8, 1.12, 0.92, 1.15};
  Car car = {canvas, place, .colour = hgm_place_pick(place, colours)};
  const double roof = hgm_place_between(place, 1.4, 1.65);
  shape_car(&car, roof, hgm_place_between(place, 0.1, 0.7));

  add_strip(&car, (Rib){1, 0, -0.15}, (Rib){1, 0, HGM_CAR_LENGTH}, -1, 1);
  hgm_canvas_detail(canvas, hgm_paint_veil(0x080a10, 0.55));
  add_strip(&car, (Rib){0.88, 0, 0.6}, (Rib){0.88, 0.5, 0.5}, -1, -0.72);
  add_strip(&car, (Rib){0.88, 0, 0.6}, (Rib){0.88, 0.5, 0.5}, 0.72, 1);
  hgm_canvas_fill(canvas, HGM_STREET_CAR, hgm_paint(RUBBER, 1));
  for (guint i = G_N_ELEMENTS(shades); i-- > 0;) {
    add_strip(&car, car.ribs[i], car.ribs[i + 1], -1, 1);
    hgm_canvas_fill(canvas, HGM_STREET_CAR, hgm_paint(car.colour, shades[i]));
  }
  draw_near_end(&car);
  if (fabs(canvas->eye_x - place->x) > 0.9)
    draw_flank(&car, canvas->eye_x > place->x ? 1 : -1);
}

/* Someone seen from the front or from behind, with the feet @lift above the ground. */
static void draw_figure(HgmCanvas *canvas, HgmPlace *place, HgmStreetClass label, double lift,
                        double stride) {
  static const guint32 coats[] = {0xc03430, 0x284c8c, 0xe8b830, 0x2c2c34,
                                  0x3c7c64, 0xe4e0d8, 0x84447c, 0xd86c2c};
  static const guint32 trousers[] = {0x242c44, 0x202024, 0x3c5074, 0x5c5040};
  static const guint32 skins[] = {0xecc4a4, 0xc8946c, 0x8c5c3c, 0x5c3c2c};
  static const guint32 hairs[] = {0x241c18, 0x543820, 0xb89454, 0x9c9894};
  cairo_t *cr = canvas->cr;
  const guint32 coat = hgm_place_pick(place, coats);
  const double swing = sin(6 * canvas->seconds + hgm_place_between(place, 0, 2 * G_PI));
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  for (int side = -1; side <= 1; side += 2) {
    cairo_move_to(cr, 0.09 * side, 0.9);
    cairo_line_to(cr, (0.1 + lift / 3) * side, 0.08 + lift + stride * (1 + side * swing));
  }
  hgm_canvas_stroke(canvas, label, hgm_paint(hgm_place_pick(place, trousers), 1), 0.17);
  for (int side = -1; side <= 1; side += 2) {
    cairo_move_to(cr, 0.2 * side, 1.39);
    cairo_line_to(cr, (0.28 + lift / 4) * side, 0.9 + lift / 2 - 0.04 * side * swing);
  }
  hgm_canvas_stroke(canvas, label, hgm_paint(coat, 0.8), 0.12);
  cairo_move_to(cr, 0, 1.0);
  cairo_line_to(cr, 0, 1.3);
  hgm_canvas_stroke(canvas, label, hgm_paint(coat, 1), 0.42);
  hgm_canvas_oval(canvas, 0, 1.61, 0.105, 0.135);
  hgm_canvas_fill(canvas, label, hgm_paint(hgm_place_pick(place, skins), 1));
  hgm_canvas_oval(canvas, 0, place->heading > 0 ? 1.65 : 1.7, 0.11,
                  place->heading > 0 ? 0.11 : 0.06);
  hgm_canvas_fill(canvas, label, hgm_paint(hgm_place_pick(place, hairs), 1));
}

static void stand_in_shadow(HgmCanvas *canvas, const HgmPlace *place) {
  hgm_canvas_stand(canvas, place->x, place->z);
  hgm_canvas_oval(canvas, -0.15 * canvas->sun_side, 0, 0.42, 0.06);
  hgm_canvas_detail(canvas, hgm_paint_veil(0x080a10, 0.35));
}

void hgm_street_draw_person(HgmCanvas *canvas, HgmPlace *place) {
  const double size = hgm_place_between(place, 0.92, 1.1);
  stand_in_shadow(canvas, place);
  cairo_scale(canvas->cr, size, size);
  draw_figure(canvas, place, HGM_STREET_PERSON, 0, 0.05);
  cairo_restore(canvas->cr);
}

void hgm_street_draw_cyclist(HgmCanvas *canvas, HgmPlace *place) {
  stand_in_shadow(canvas, place);
  hgm_canvas_oval(canvas, 0, 0.38, 0.06, 0.38);
  cairo_rectangle(canvas->cr, -0.03, 0.5, 0.06, 0.5);
  cairo_rectangle(canvas->cr, -0.38, 1.04, 0.76, 0.045);
  hgm_canvas_fill(canvas, HGM_STREET_CYCLIST, hgm_paint(RUBBER, 1));
  cairo_translate(canvas->cr, 0, 0.1);
  draw_figure(canvas, place, HGM_STREET_CYCLIST, 0.14, 0.14);
  hgm_canvas_oval(canvas, 0, 1.71, 0.135, 0.085);
  hgm_canvas_fill(canvas, HGM_STREET_CYCLIST, hgm_paint(0xf0f0e8, 1));
  cairo_restore(canvas->cr);
}
