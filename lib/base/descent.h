/* SPDX-License-Identifier: MIT */

/* Fitting a few small matrices of weights by stochastic gradient descent. */

#pragma once

#include "base/matrix.h"
#include "base/random.h"

#define HGM_MAX_DESCENT_MATRICES 4

/* No weight is fitted, or loaded, beyond this on either side of zero. */
#define HGM_MAX_FITTED 100

/* Draws a batch with @random, returns its loss, and adds the loss's derivatives to @gradients. */
typedef double (*HgmObjective)(gconstpointer data, HgmMatrix *const *weights,
                               HgmMatrix *const *gradients, HgmRandom *random);

typedef struct {
  HgmObjective loss;
  gconstpointer data;
  guint n_steps;
  float rate;  /* of the first step; it falls evenly to zero */
  float decay; /* the share of a weight that a step takes off, at rate 1 */
} HgmDescent;

/* Improves the @n matrices of @weights in place. */
void hgm_descend(const HgmDescent *descent, HgmMatrix *const *weights, guint n, HgmRandom *random);

/* Normally distributed about zero. */
HgmMatrix *hgm_random_weights(guint n_rows, guint n_columns, float deviation, HgmRandom *random);
