/* SPDX-License-Identifier: MIT */

/* A drive along an endless drawn street, with its true labels. A view depends only on its seed,
 * its time and its size, so views can be drawn in any order and on any thread. */

#pragma once

#include "hgm/classes.h"

typedef enum {
  HGM_STREET_BUILDING,
  HGM_STREET_WINDOW,
  HGM_STREET_DOOR,
  HGM_STREET_ROAD,
  HGM_STREET_PAVEMENT,
  HGM_STREET_SKY,
  HGM_STREET_VEGETATION,
  HGM_STREET_CAR,
  HGM_STREET_PERSON,
  HGM_STREET_CYCLIST,
  HGM_STREET_POLE,
  HGM_STREET_SIGN,
  HGM_STREET_FENCE,
  HGM_STREET_N_CLASSES,
} HgmStreetClass;

#define HGM_MAX_STREET_SIDE 16384

typedef struct {
  guint seed;
  double seconds;
  guint width, height; /* from 1 to HGM_MAX_STREET_SIDE */
} HgmStreetView;

/* Fills @pixels with words of 0xXXRRGGBB. @stride is in bytes, and a multiple of 4. */
HGM_API void hgm_street_draw_picture(const HgmStreetView *view, guint8 *pixels, gint stride);

/* Fills @labels with an HgmStreetClass for each pixel. */
HGM_API void hgm_street_draw_truth(const HgmStreetView *view, guint8 *labels, gint stride);
