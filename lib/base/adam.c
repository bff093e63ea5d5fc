/* SPDX-License-Identifier: MIT */

#include "base/adam.h"

#include <math.h>

#define SECOND_MOMENTUM 0.99F

void hgm_adam_step(guint step, float rate, gsize n, const float *gradient, float *first_moments,
                   float *second_moments, float *values) {
  const float length =
      rate * sqrtf(1 - powf(SECOND_MOMENTUM, (float)step)) / (1 - powf(HGM_MOMENTUM, (float)step));
#pragma omp simd
  for (gsize i = 0; i < n; i++) {
    first_moments[i] += (1 - HGM_MOMENTUM) * (gradient[i] - first_moments[i]);
    second_moments[i] += (1 - SECOND_MOMENTUM) * (gradient[i] * gradient[i] - second_moments[i]);
    values[i] -= length * first_moments[i] / (sqrtf(second_moments[i]) + 1e-8F);
  }
}
