/* SPDX-License-Identifier: MIT */

/* One look at a labelled picture: from some point, at some scale and tilt, and in altered colours.
 */

#pragma once

#include "base/corpus.h"
#include "base/random.h"

typedef struct {
  int saturation; /* 64 leaves it alone */
  guint8 curves[3][256];
} HgmColouring;

HgmColouring hgm_random_colouring(float exposure, HgmRandom *random);

/* Lifts the dark tones to a random colour, and keeps the folds. */
void hgm_colouring_dye(HgmColouring *colouring, HgmRandom *random);

/* A view of a picture: the point at its centre, and the steps that one pixel right and one pixel
 * down take in the picture. */
typedef struct {
  const HgmSample *sample;
  float x, y, right_x, right_y, down_x, down_y;
} HgmView;

/* Mirrored half the time. The caller sets its centre. */
HgmView hgm_random_view(const HgmSample *sample, float zoom, HgmRandom *random);

/* Draws @width x @height pixels of @view, centred on @centre_x, @centre_y of @to: all of them, or
 * those whose label @only marks. @colourings are for the upper and the lower half. */
void hgm_view_draw(const HgmView *view, const HgmColouring colourings[2], const guint8 *only,
                   int centre_x, int centre_y, int width, int height, const HgmSample *to);
