/* SPDX-License-Identifier: MIT */

/* The plots along the drawn street: houses, shops, gardens and their fences. */

#include "render/street-things.h"

#define STOREY 3.1
#define HOUSE_DEPTH 10.0

typedef struct {
  guint n_storeys, n_bays, door_bay;
  double window_width, window_height;
  guint32 colour, trim, door, glass;
  gboolean brick, shop;
} House;

/* An upright face, with u running along it in metres. */
typedef struct {
  HgmCanvas *canvas;
  double x, z, along_x, along_z;
  double length, brightness;
} Wall;

static void add_panel(const Wall *wall, double u, double width, double y, double height) {
  const double end = u + width;
  hgm_canvas_box(
      wall->canvas, (HgmPoint3){wall->x + u * wall->along_x, y, wall->z + u * wall->along_z},
      (HgmPoint3){wall->x + end * wall->along_x, y + height, wall->z + end * wall->along_z});
}

static double house_height(const House *house) {
  return house->n_storeys * STOREY + 0.9;
}

static void draw_masonry(const Wall *wall, const House *house, HgmPlace *place) {
  HgmCanvas *canvas = wall->canvas;
  const double height = house_height(house);
  add_panel(wall, 0, wall->length, 0, height);
  hgm_canvas_fill(canvas, HGM_STREET_BUILDING, hgm_paint(house->colour, wall->brightness));
  if (!hgm_canvas_shows(canvas, 0.3))
    return;

  if (hgm_canvas_shows(canvas, 0.1)) {
    const double fade = CLAMP(1.3 - canvas->distance / 30, 0, 1);
    for (guint i = 0; i < 90; i++) {
      const double u = hgm_place_between(place, 0, wall->length - 0.6);
      const double course = floor(hgm_place_between(place, 0, height / 0.2 - 1));
      add_panel(wall, u, 0.6, 0.2 * course, 0.17);
      if (i % 45 == 44)
        hgm_canvas_detail(canvas, hgm_paint_veil(i < 45 ? 0x201008 : 0xfff0e0,
                                                 fade * (house->brick ? 0.17 : 0.05)));
    }
  }
  add_panel(wall, 0, wall->length, 0, 0.6);
  add_panel(wall, 0, wall->length, height - 0.65, 0.3);
  add_panel(wall, 0, 0.14, 0.6, height - 1.25);
  hgm_canvas_detail(canvas, hgm_paint_veil(0x181418, 0.3));
  add_panel(wall, 0, wall->length, height - 0.35, 0.35);
  add_panel(wall, 0, wall->length, STOREY + 0.15, 0.18);
  hgm_canvas_detail(canvas, hgm_paint(house->trim, wall->brightness));
}

static void draw_window(const Wall *wall, const House *house, double u, double width, double y,
                        double height, double shine) {
  HgmCanvas *canvas = wall->canvas;
  const HgmPaint glass = hgm_paint_mix(hgm_paint(house->glass, 1), canvas->haze, 0.4 * shine);
  const HgmPaint trim = hgm_paint(house->trim, wall->brightness);
  const gboolean framed = hgm_canvas_shows(canvas, 0.13);
  add_panel(wall, u, width, y, height);
  hgm_canvas_fill(canvas, HGM_STREET_WINDOW, framed ? trim : hgm_paint_mix(glass, trim, 0.3));
  if (!framed)
    return;

  const double pane = (width - 0.24) / 2;
  for (guint i = 0; i < 2; i++) {
    add_panel(wall, u + 0.09 + i * (pane + 0.06), pane, y + 0.09, 0.66 * height - 0.12);
    add_panel(wall, u + 0.09 + i * (pane + 0.06), pane, y + 0.66 * height + 0.03,
              0.34 * height - 0.12);
  }
  hgm_canvas_detail(canvas, glass);
  add_panel(wall, u - 0.08, width + 0.16, y - 0.12, 0.12);
  hgm_canvas_detail(canvas, hgm_paint(house->colour, 0.6 * wall->brightness));
}

static void draw_door(const Wall *wall, const House *house, double u) {
  add_panel(wall, u - 0.15, 1.6, 0, 2.65);
  hgm_canvas_detail(wall->canvas, hgm_paint(house->trim, wall->brightness));
  add_panel(wall, u, 1.3, 0, 2.5);
  hgm_canvas_fill(wall->canvas, HGM_STREET_DOOR, hgm_paint(house->door, wall->brightness));
  for (guint i = 0; i < 2; i++) {
    add_panel(wall, u + 0.15 + 0.55 * i, 0.45, 0.25, 0.7);
    add_panel(wall, u + 0.15 + 0.55 * i, 0.45, 1.15, 1.1);
  }
  hgm_canvas_detail(wall->canvas, hgm_paint_veil(0x000000, 0.25));
}

static void draw_face(const Wall *wall, const House *house, gboolean front, HgmPlace place) {
  HgmPlace stones = place;
  draw_masonry(wall, house, &stones);

  const guint n_bays = front ? house->n_bays : 2;
  const double bay = wall->length / n_bays;
  for (guint storey = 0; storey < house->n_storeys; storey++) {
    for (guint i = 0; i < n_bays; i++) {
      const double middle = (i + 0.5) * bay;
      const double shine = hgm_place_between(&place, 0, 1);
      if (front && storey == 0 && i == house->door_bay)
        draw_door(wall, house, middle - 0.65);
      else if (front && storey == 0 && house->shop)
        draw_window(wall, house, middle - 0.43 * bay, 0.86 * bay, 0.6, 2.1, shine / 2);
      else
        draw_window(wall, house, middle - house->window_width / 2, house->window_width,
                    storey * STOREY + 1, house->window_height, shine);
    }
  }
  if (front && house->shop) {
    add_panel(wall, 0.3, wall->length - 0.6, 2.8, 0.55);
    hgm_canvas_detail(wall->canvas, hgm_paint(house->door, 1.2 * wall->brightness));
  }
}

static void draw_house(HgmCanvas *canvas, HgmPlace *place, double x) {
  static const guint32 bricks[] = {0xa8573f, 0x93493a, 0xb9744f, 0x7d5446, 0xc29a6b};
  static const guint32 plasters[] = {0xe9dcc0, 0xe6c587, 0xd9a78f, 0xc4ccc8,
                                     0xf0ebe0, 0xa9bccb, 0xb8b0a4, 0xc9cda6};
  static const guint32 trims[] = {0xf6f2e8, 0xe8e0d0, 0xffffff, 0xd8d4cc};
  static const guint32 doors[] = {0x5a3620, 0x1f4a3a, 0x8c2226, 0x223a60, 0x34302e};
  static const guint32 glasses[] = {0x1e2a36, 0x263644, 0x22262c};
  House house = {.brick = hgm_random_chance(&place->random, 0.4F)};
  house.colour = house.brick ? hgm_place_pick(place, bricks) : hgm_place_pick(place, plasters);
  house.trim = hgm_place_pick(place, trims);
  house.door = hgm_place_pick(place, doors);
  house.glass = hgm_place_pick(place, glasses);
  house.n_storeys = 2 + hgm_random_below(&place->random, 3);
  house.n_bays = 3 + hgm_random_below(&place->random, 2);
  house.door_bay = hgm_random_below(&place->random, house.n_bays);
  house.window_width = hgm_place_between(place, 1.2, 1.7);
  house.window_height = hgm_place_between(place, 1.5, 1.9);
  house.shop = hgm_random_chance(&place->random, 0.35F);

  const double brightness = hgm_canvas_brightness(canvas, place->side);
  const Wall gable = {canvas, x, place->z, place->side, 0, HOUSE_DEPTH, 0.8};
  const Wall front = {canvas, x, place->z, 0, 1, HGM_PLOT_LENGTH, brightness};
  draw_face(&gable, &house, FALSE, *place);
  draw_face(&front, &house, TRUE, *place);
}

static void draw_fence(HgmCanvas *canvas, HgmPlace *place) {
  static const guint32 colours[] = {0x8a6844, 0xe8e4da, 0x2c3430, 0x6a4a34};
  const guint32 colour = hgm_place_pick(place, colours);
  const double height = hgm_place_between(place, 1.1, 1.6);
  const double brightness = hgm_canvas_brightness(canvas, place->side);
  const Wall wall = {canvas, place->x, place->z, 0, 1, HGM_PLOT_LENGTH, brightness};
  add_panel(&wall, 0, wall.length, 0, height);
  hgm_canvas_fill(canvas, HGM_STREET_FENCE, hgm_paint(colour, brightness));
  if (!hgm_canvas_shows(canvas, 0.15))
    return;
  for (guint i = 1; i < 30; i++)
    add_panel(&wall, i * wall.length / 30, 0.11, 0.1, height - 0.2);
  hgm_canvas_detail(canvas, hgm_paint_veil(0x0c140a, 0.6));
  add_panel(&wall, 0, wall.length, 0.2 * height, 0.09);
  add_panel(&wall, 0, wall.length, 0.75 * height, 0.09);
  hgm_canvas_detail(canvas, hgm_paint(colour, 0.85 * brightness));
}

static void draw_garden(HgmCanvas *canvas, HgmPlace *place) {
  for (guint i = 0; i < 3; i++) {
    HgmPlace tree = *place;
    tree.x += place->side * hgm_place_between(place, 2.5, 7);
    tree.z += HGM_PLOT_LENGTH - 1.5 - 3.5 * i;
    tree.random.state = hgm_random_bits(&place->random);
    hgm_street_draw_tree(canvas, &tree);
  }
}

void hgm_street_draw_plot(HgmCanvas *canvas, HgmPlace *place) {
  const double kind = hgm_place_between(place, 0, 1);
  if (kind < 0.68) {
    draw_house(canvas, place, place->x);
    return;
  }
  if (kind < 0.84)
    draw_house(canvas, place, place->x + 3 * place->side);
  else
    draw_garden(canvas, place);
  draw_fence(canvas, place);
}
