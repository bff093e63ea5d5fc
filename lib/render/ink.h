/* SPDX-License-Identifier: MIT */

/* Blending colours into a frame of any format, without converting it. A colour c of opacity a
 * turns a sample v into (1 - a) v + a c, where c is in the frame's own matrix, range, transfer
 * curve and depth. */

#pragma once

#include "image/layout.h"

typedef struct {
  guint16 keep;   /* 256 (1 - a) */
  guint16 add[3]; /* a c for each component, scaled as blend.orc needs it */
} HgmInk;

/* @rgb is 0xRRGGBB in sRGB; @opacity is from 0 to 1. */
HgmInk hgm_ink(const HgmFrame *frame, guint32 rgb, double opacity);

/* Ink for each element of some rows of one plane. */
typedef struct {
  guint16 *keep, *add;
  guint width; /* in elements */
} HgmFilm;

/* A film that changes nothing, in @memory, which holds 2 x @width x @n_rows values. */
HgmFilm hgm_film_clear(guint16 *memory, guint width, guint n_rows);

/* Blends row @film_row into @plane of @frame, from pixel (@x, @y) on. Both are even where the plane
 * is subsampled. */
void hgm_film_blend(const HgmFilm *film, guint film_row, const HgmFrame *frame, guint plane,
                    guint x, guint y);
