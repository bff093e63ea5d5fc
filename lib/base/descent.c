/* SPDX-License-Identifier: MIT */

/* Adam with decoupled decay (Loshchilov and Hutter, "Decoupled Weight Decay Regularization"). */

#include "base/descent.h"

#define MOMENTUM 0.9F
#define SECOND_MOMENTUM 0.99F

/* Leaves @gradient zero. @moments has a first and a second moment for each weight. */
static void take_step(const HgmDescent *descent, guint step, const HgmMatrix *weights,
                      float *gradient, float *moments) {
  const gsize n = (gsize)weights->n_rows * weights->stride;
  const float rate = descent->rate * (1 - (float)step / (float)descent->n_steps);
  const float kept = 1 - rate * descent->decay;
  const float length = rate * sqrtf(1 - powf(SECOND_MOMENTUM, (float)step + 1)) /
                       (1 - powf(MOMENTUM, (float)step + 1));
  float *values = weights->values, *first = moments, *second = moments + n;
#pragma omp simd
  for (gsize i = 0; i < n; i++) {
    first[i] += (1 - MOMENTUM) * (gradient[i] - first[i]);
    second[i] += (1 - SECOND_MOMENTUM) * (gradient[i] * gradient[i] - second[i]);
    const float value = kept * values[i] - length * first[i] / (sqrtf(second[i]) + 1e-8F);
    values[i] = CLAMP(value, -HGM_MAX_FITTED, HGM_MAX_FITTED);
    gradient[i] = 0;
  }
}

void hgm_descend(const HgmDescent *descent, HgmMatrix *const *weights, guint n, HgmRandom *random) {
  HgmMatrix *gradients[HGM_MAX_DESCENT_MATRICES], *moments[HGM_MAX_DESCENT_MATRICES];
  for (guint i = 0; i < n; i++) {
    gradients[i] = hgm_matrix_new(weights[i]->n_rows, weights[i]->n_columns);
    moments[i] = hgm_matrix_new(2 * weights[i]->n_rows, weights[i]->n_columns);
  }
  for (guint step = 0; step < descent->n_steps; step++) {
    descent->loss(descent->data, weights, gradients, random);
    for (guint i = 0; i < n; i++)
      take_step(descent, step, weights[i], gradients[i]->values, moments[i]->values);
  }
  for (guint i = 0; i < n; i++) {
    hgm_matrix_unref(gradients[i]);
    hgm_matrix_unref(moments[i]);
  }
}

HgmMatrix *hgm_random_weights(guint n_rows, guint n_columns, float deviation, HgmRandom *random) {
  HgmMatrix *weights = hgm_matrix_new(n_rows, n_columns);
  for (guint row = 0; row < n_rows; row++)
    for (guint column = 0; column < n_columns; column++)
      hgm_matrix_row(weights, row)[column] = deviation * hgm_random_normal(random);
  return weights;
}
