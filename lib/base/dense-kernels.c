/* SPDX-License-Identifier: MIT */

#include "base/dense-kernels.h"

#include <string.h>

#include "base/vector.h"

/* A dot product is this many sums side by side, whatever the width of a vector. */
#define N_SUMS 16

typedef float Quad __attribute__((vector_size(16)));

static inline float dot(const float *a, const float *b, guint n) {
  union {
    HgmFloats vectors[N_SUMS / HGM_LANES];
    Quad quads[N_SUMS / 4];
  } sums = {0};
  for (gsize i = 0; i < n; i += N_SUMS)
    for (gsize k = 0; k < N_SUMS / HGM_LANES; k++)
      sums.vectors[k] += hgm_load(a + i + k * HGM_LANES) * hgm_load(b + i + k * HGM_LANES);
  const Quad sum = (sums.quads[0] + sums.quads[2]) + (sums.quads[1] + sums.quads[3]);
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

static inline void add_scaled(float *to, float scale, const float *from, guint n) {
  for (gsize i = 0; i < n; i += HGM_LANES)
    hgm_store(to + i, hgm_load(to + i) + scale * hgm_load(from + i));
}

static void multiply(const HgmMatrix *m, const float *x, float *y) {
  for (guint row = 0; row < m->n_rows; row++)
    y[row] = dot(hgm_matrix_row(m, row), x, m->stride);
}

static void multiply_back(const HgmMatrix *m, const float *y, float *x) {
  memset(x, 0, m->stride * sizeof(float));
  for (guint row = 0; row < m->n_rows; row++)
    if (y[row] != 0)
      add_scaled(x, y[row], hgm_matrix_row(m, row), m->stride);
}

static void add_outer(const HgmMatrix *m, const float *y, const float *x) {
  for (guint row = 0; row < m->n_rows; row++)
    if (y[row] != 0)
      add_scaled(hgm_matrix_row(m, row), y[row], x, m->stride);
}

const HgmDenseKernels HGM_KERNELS(hgm_dense_kernels) = {multiply, multiply_back, add_outer};
