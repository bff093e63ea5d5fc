/* SPDX-License-Identifier: MIT */

/* Products of a matrix and a vector. A vector that runs along the rows, @x, is as long as their
 * stride, and its padding is zero. Every instruction set gives the same bits. */

#pragma once

#include "base/cpu.h"
#include "base/matrix.h"

typedef struct {
  /* y = M x */
  void (*multiply)(const HgmMatrix *m, const float *x, float *y);
  /* x = M' y */
  void (*multiply_back)(const HgmMatrix *m, const float *y, float *x);
  /* M += y x' */
  void (*add_outer)(const HgmMatrix *m, const float *y, const float *x);
} HgmDenseKernels;

HGM_DECLARE_KERNELS(HgmDenseKernels, hgm_dense_kernels)
