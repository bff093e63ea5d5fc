/* SPDX-License-Identifier: MIT */

/* What stands or moves in the drawn street. Each thing takes its looks from its own stream of
 * random numbers, and draws those for its shape before those for its details. */

#pragma once

#include "render/street-canvas.h"

#define HGM_PLOT_LENGTH 11.0
#define HGM_CAR_LENGTH 4.2

typedef struct {
  double x, z;
  double side;    /* -1 left of the centre line, 1 right of it */
  double heading; /* 1 away from the camera, -1 towards it */
  HgmRandom random;
} HgmPlace;

static inline double hgm_place_between(HgmPlace *place, double low, double high) {
  return hgm_random_uniform(&place->random, (float)low, (float)high);
}

#define hgm_place_pick(place, array)                                                               \
  (array)[hgm_random_below(&(place)->random, G_N_ELEMENTS(array))]

void hgm_street_draw_plot(HgmCanvas *canvas, HgmPlace *place);
void hgm_street_draw_tree(HgmCanvas *canvas, HgmPlace *place);
void hgm_street_draw_furniture(HgmCanvas *canvas, HgmPlace *place);
void hgm_street_draw_car(HgmCanvas *canvas, HgmPlace *place);
void hgm_street_draw_person(HgmCanvas *canvas, HgmPlace *place);
void hgm_street_draw_cyclist(HgmCanvas *canvas, HgmPlace *place);
