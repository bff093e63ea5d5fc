/* SPDX-License-Identifier: MIT */

/* What stands at the kerb of the drawn street: trees, lamps and signs. */

#include "render/street-things.h"

static void draw_crown(HgmCanvas *canvas, HgmPlace *place, double middle, double radius) {
  static const guint32 greens[] = {0x4f8a35, 0x3f7a3a, 0x6a9636, 0x35683a, 0x7c9a3c};
  const guint32 green = hgm_place_pick(place, greens);
  for (guint i = 0; i < 13; i++) {
    const double angle = 2 * G_PI * i / 12;
    const double reach = i < 12 ? radius * hgm_place_between(place, 0.58, 0.76) : 0;
    const double size = i < 12 ? radius * hgm_place_between(place, 0.24, 0.38) : 0.72 * radius;
    hgm_canvas_oval(canvas, reach * cos(angle), middle + 1.1 * reach * sin(angle), size, size);
  }
  hgm_canvas_fill(canvas, HGM_STREET_VEGETATION, hgm_paint(green, 0.6));

  /* Ever smaller and lighter tufts, gathered ever closer to the sun. */
  for (guint layer = 0; layer < 4 && hgm_canvas_shows(canvas, 0.5 / (1 + layer * layer)); layer++) {
    const double size = radius * 0.2 / (1 + 0.9 * layer);
    for (guint i = 0; i < 14 + 12 * layer; i++) {
      const double angle = hgm_place_between(place, 0, 2 * G_PI);
      const double reach = radius * (0.74 - 0.02 * layer) * sqrt(hgm_place_between(place, 0, 1));
      const double lean = 0.05 * radius * layer;
      hgm_canvas_oval(canvas, reach * cos(angle) + lean * canvas->sun_side,
                      middle + 1.1 * reach * sin(angle) + lean, 1.2 * size, size);
    }
    hgm_canvas_detail(canvas, hgm_paint(green, 0.76 + 0.16 * layer));
  }
}

void hgm_street_draw_tree(HgmCanvas *canvas, HgmPlace *place) {
  if (place->z < 1)
    return;
  const double radius = hgm_place_between(place, 1.6, 2.5);
  const double trunk = hgm_place_between(place, 2.3, 3);
  hgm_canvas_stand(canvas, place->x, place->z);
  cairo_move_to(canvas->cr, -0.2, 0);
  cairo_line_to(canvas->cr, -0.1, trunk + 1);
  cairo_line_to(canvas->cr, 0.1, trunk + 1);
  cairo_line_to(canvas->cr, 0.2, 0);
  hgm_canvas_fill(canvas, HGM_STREET_VEGETATION, hgm_paint(0x4c3c2c, 1));
  draw_crown(canvas, place, trunk + radius, radius);
  cairo_restore(canvas->cr);
}

static void draw_lamp(HgmCanvas *canvas, const HgmPlace *place) {
  const double arm = -1.3 * place->side;
  const HgmPaint steel = hgm_paint(0x3c4248, 1);
  cairo_move_to(canvas->cr, 0, 0);
  cairo_line_to(canvas->cr, 0, 5.6);
  cairo_curve_to(canvas->cr, 0, 6.5, arm / 2, 6.6, arm, 6.6);
  hgm_canvas_stroke(canvas, HGM_STREET_POLE, steel, 0.14);
  cairo_rectangle(canvas->cr, -0.11, 0, 0.22, 1.1);
  hgm_canvas_oval(canvas, arm, 6.55, 0.38, 0.13);
  hgm_canvas_fill(canvas, HGM_STREET_POLE, steel);
}

static void add_triangle(HgmCanvas *canvas, double y, double radius) {
  cairo_move_to(canvas->cr, 0, y + radius);
  cairo_rel_line_to(canvas->cr, 0.87 * radius, -1.5 * radius);
  cairo_rel_line_to(canvas->cr, -1.74 * radius, 0);
}

static void draw_sign(HgmCanvas *canvas, HgmPlace *place) {
  const double y = hgm_place_between(place, 2.5, 3);
  const HgmPaint red = hgm_paint(0xd0262a, 1);
  cairo_rectangle(canvas->cr, -0.055, 0, 0.11, y);
  hgm_canvas_fill(canvas, HGM_STREET_POLE, hgm_paint(0x70767c, 1));
  switch (hgm_random_below(&place->random, 3)) {
  case 0:
    hgm_canvas_oval(canvas, 0, y, 0.45, 0.45);
    hgm_canvas_fill(canvas, HGM_STREET_SIGN, red);
    hgm_canvas_oval(canvas, 0, y, 0.3, 0.3);
    break;
  case 1:
    add_triangle(canvas, y, 0.6);
    hgm_canvas_fill(canvas, HGM_STREET_SIGN, red);
    add_triangle(canvas, y, 0.36);
    break;
  default:
    cairo_rectangle(canvas->cr, -0.4, y - 0.4, 0.8, 0.8);
    hgm_canvas_fill(canvas, HGM_STREET_SIGN, hgm_paint(0x1c56b4, 1));
    add_triangle(canvas, y + 0.1, 0.22);
    cairo_rectangle(canvas->cr, -0.06, y - 0.3, 0.12, 0.29);
  }
  hgm_canvas_detail(canvas, hgm_paint(0xf8f8f4, 1));
}

void hgm_street_draw_furniture(HgmCanvas *canvas, HgmPlace *place) {
  const double kind = hgm_place_between(place, 0, 1);
  if (kind < 0.36) {
    hgm_street_draw_tree(canvas, place);
    return;
  }
  hgm_canvas_stand(canvas, place->x, place->z);
  if (kind < 0.68)
    draw_lamp(canvas, place);
  else
    draw_sign(canvas, place);
  cairo_restore(canvas->cr);
}
