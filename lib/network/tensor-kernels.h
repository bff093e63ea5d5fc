/* SPDX-License-Identifier: MIT */

/* The loops between convolutions. A tensor here is @n cells of @channels values, and @channels is
 * a multiple of 16. */

#pragma once

#include "base/cpu.h"
#include "base/image.h"

typedef struct {
  /* One row of input cells (network/input.h) from image rows @y and @y + 1. */
  void (*pack_row)(const HgmImage *image, guint y, guint8 height, guint8 *cells);

  /* Per channel: @sum = the sum of a, and @dot = the sum of a * b. */
  void (*moments)(const float *a, const float *b, gsize n, guint channels, float *sum, float *dot);

  /* y = max(floor, x * scale + shift + other), with @scale and @shift per channel. @other may be
   * NULL or @y. */
  void (*activate)(const float *x, const float *scale, const float *shift, const float *other,
                   float floor, gsize n, guint channels, float *y);

  /* Zeroes @gradient wherever @y is zero. */
  void (*gate)(const float *y, gsize n_values, float *gradient);

  /* y = a * g + b * x + c, with @a, @b and @c per channel. @y may be @x. */
  void (*combine)(const float *a, const float *g, const float *b, const float *x, const float *c,
                  gsize n, guint channels, float *y);

  /* sum += x */
  void (*accumulate)(const float *x, gsize n_values, float *sum);

  /* Bilinear doubling of one picture of @columns x @rows cells; its transpose, which adds to
   * @coarse. */
  void (*enlarge)(const float *coarse, guint columns, guint rows, guint channels, float *fine);
  void (*shrink)(const float *fine, guint columns, guint rows, guint channels, float *coarse);

  /* The same doubling in 8 bits, to @columns x @rows cells, which may be odd numbers. @line has
   * room for a coarse row and two more cells. */
  void (*enlarge_bytes)(const guint8 *coarse, guint columns, guint rows, guint channels,
                        guint16 *line, guint8 *fine);
} HgmTensorKernels;

HGM_DECLARE_KERNELS(HgmTensorKernels, hgm_tensor_kernels)
