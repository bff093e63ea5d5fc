/* SPDX-License-Identifier: MIT */

#include "classify/parametric.h"

#include "base/standard.h"

#define LEAST_SCORE 1e-7F

HgmMatrix *hgm_lessons_standard(const HgmLessons *lessons) {
  g_autoptr(GPtrArray) rows = g_ptr_array_sized_new(lessons->n_lessons);
  for (guint i = 0; i < lessons->n_lessons; i++)
    g_ptr_array_add(rows, (gpointer)lessons->lessons[i].features);
  return hgm_standard_new(rows, lessons->shape.n_features);
}

void hgm_scores_from_log_odds(float *values, guint n) {
  hgm_softmax(values, n);
  for (guint i = 0; i < n; i++)
    values[i] = values[i] * (1 - (float)n * LEAST_SCORE) + LEAST_SCORE;
}
