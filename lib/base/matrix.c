/* SPDX-License-Identifier: MIT */

#include "base/matrix.h"

#include <math.h>

HgmMatrix *hgm_matrix_new(guint n_rows, guint n_columns) {
  HgmMatrix *matrix = g_atomic_rc_box_new(HgmMatrix);
  const guint stride = hgm_padded(n_columns);
  float *values = g_aligned_alloc0(MAX(n_rows, 1), stride * sizeof(float), HGM_ALIGNMENT);
  *matrix = (HgmMatrix){n_rows, n_columns, stride, values};
  return matrix;
}

HgmMatrix *hgm_matrix_ref(HgmMatrix *matrix) {
  return g_atomic_rc_box_acquire(matrix);
}

static void matrix_clear(gpointer matrix) {
  g_aligned_free(((HgmMatrix *)matrix)->values);
}

void hgm_matrix_unref(HgmMatrix *matrix) {
  g_atomic_rc_box_release_full(matrix, matrix_clear);
}

void hgm_softmax(float *values, guint n) {
  const float largest = values[hgm_argmax(values, n)];
  float sum = 0;
  for (guint i = 0; i < n; i++)
    sum += values[i] = expf(values[i] - largest);
  for (guint i = 0; i < n; i++)
    values[i] /= sum;
}
