/* SPDX-License-Identifier: MIT */

#include "infer/pattern.h"

#include <string.h>

#include "base/dense-kernels.h"

void hgm_pattern_respond(const HgmPattern *pattern, const guint8 *labels, float *inputs,
                         float *units) {
  const HgmMatrix *weights = pattern->weights;
  memset(inputs, 0, weights->stride * sizeof(float));
  inputs[weights->n_columns - 1] = 1;
  for (const HgmSite *site = pattern->sites; site < pattern->sites + pattern->n_sites; site++)
    inputs[site->column + labels[site->node]] += site->share;
  hgm_dense_kernels()->multiply(weights, inputs, units);
  for (guint unit = 0; unit < weights->n_rows; unit++)
    units[unit] *= pattern->strength;
}

double hgm_pattern_evaluate(const HgmPattern *pattern, const guint8 *labels) {
  g_autofree float *inputs = g_new(float, pattern->weights->stride);
  float units[HGM_MAX_PATTERN_UNITS];
  hgm_pattern_respond(pattern, labels, inputs, units);
  double sum = 0;
  for (guint unit = 0; unit < pattern->weights->n_rows; unit++)
    sum -= hgm_softplus(units[unit]);
  return sum;
}
