/* SPDX-License-Identifier: MIT */

/* The inner loop of mean shift filtering. Positions and colours are whole numbers, so the sums are
 * exact, and the same in any order. */

#pragma once

#include "base/cpu.h"

#define HGM_MAX_SHIFT_RADIUS 15

/* A point of the joint domain of space and colour. */
typedef struct {
  gint16 x, y, colour[3];
} HgmMode;

typedef struct {
  /* Each points at pixel (0, 0). All round, and for a vector beyond on the right, lies a margin of
   * @radius pixels whose colour is out of every range. */
  float *planes[3];
  gssize stride;
  int radius;
  float range;
} HgmShiftField;

typedef struct {
  /* Moves each of the @n @modes listed in @moving to the rounded mean of the pixels within the
   * field's radius and range of it. Drops those that have settled from the list, and returns how
   * many are left. */
  guint (*shift)(const HgmShiftField *field, HgmMode *modes, guint16 *moving, guint n);
} HgmShiftKernels;

HGM_DECLARE_KERNELS(HgmShiftKernels, hgm_shift_kernels)
