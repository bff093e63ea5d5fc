/* SPDX-License-Identifier: MIT */

/* Adam with decoupled decay (Loshchilov and Hutter, "Decoupled Weight Decay Regularization"). */

#include "base/descent.h"

#include "base/adam.h"

/* Leaves @gradient zero. @moments has a first and a second moment for each weight. */
static void take_step(const HgmDescent *descent, guint step, const HgmMatrix *weights,
                      float *gradient, float *moments) {
  const gsize n = (gsize)weights->n_rows * weights->stride;
  const float rate = descent->rate * (1 - (float)step / (float)descent->n_steps);
  const float kept = 1 - rate * descent->decay;
  float *restrict values = weights->values;
  hgm_adam_step(step + 1, rate, n, gradient, moments, moments + n, values);
  for (gsize i = 0; i < n; i++) {
    values[i] = CLAMP(kept * values[i], -HGM_MAX_FITTED, HGM_MAX_FITTED);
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
