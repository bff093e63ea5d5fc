/* SPDX-License-Identifier: MIT */

/* A reference-counted table of floats, a row for each region. */

#pragma once

#include <glib.h>
#include <math.h>

#define HGM_ALIGNMENT 64

typedef struct {
  guint n_rows, n_columns;
  guint stride; /* hgm_padded(n_columns) */
  float *values;
} HgmMatrix;

/* @n rounded up to a whole number of the widest vectors. */
static inline guint hgm_padded(guint n) {
  return (n + 15) & ~15U;
}

/* All zero, the padding too. */
HgmMatrix *hgm_matrix_new(guint n_rows, guint n_columns);
HgmMatrix *hgm_matrix_ref(HgmMatrix *matrix);
void hgm_matrix_unref(HgmMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmMatrix, hgm_matrix_unref)

static inline float *hgm_matrix_row(const HgmMatrix *matrix, guint row) {
  return matrix->values + (gsize)row * matrix->stride;
}

/* The index of the first largest of @n values. */
static inline guint hgm_argmax(const float *values, guint n) {
  guint best = 0;
  for (guint i = 1; i < n; i++)
    best = values[i] > values[best] ? i : best;
  return best;
}

static inline float hgm_sigmoid(float log_odds) {
  return 1 / (1 + expf(-log_odds));
}

/* log(1 + exp(x)), whose derivative is the sigmoid. */
static inline float hgm_softplus(float x) {
  return MAX(x, 0) + log1pf(expf(-fabsf(x)));
}

/* Turns @n log-odds into probabilities, in place. */
void hgm_softmax(float *values, guint n);
