/* SPDX-License-Identifier: MIT */

/* Besag's pseudo-likelihood ("Spatial Interaction and the Statistical Analysis of Lattice
 * Systems"): the product, over the regions of level 0, of the chance of a region's true label given
 * those of its neighbours. It needs no partition function. The fields here have
 *
 *     E(x) = sum_i costs[i][x_i] + sum_borders bond * [x_a != x_b]. */

#pragma once

#include "base/descent.h"
#include "base/training.h"

typedef struct {
  HgmMatrix *costs; /* regions x classes */
  float *bonds;     /* for each border */
} HgmField;

/* All zero. */
HgmField hgm_field_for(const HgmExample *example);
void hgm_field_clear(HgmField *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmField, hgm_field_clear)

/* Returns minus its log for @example, and replaces each number in @field by the derivative by that
 * number. Unlabelled regions take no part. */
double hgm_pseudo_likelihood(const HgmExample *example, const HgmField *field);

/* Whether one of the border's regions lies above the other, rather than beside it. */
static inline gboolean hgm_border_is_stacked(const HgmHierarchy *h, const HgmBorder *border) {
  const HgmRegion *a = &h->regions[border->a], *b = &h->regions[border->b];
  return fabsf(a->y - b->y) > fabsf(a->x - b->x);
}

/* An HgmObjective for HgmExamples. Its matrices are a cost for each class, and the two bonds before
 * hgm_softplus(). */
double hgm_auto_model_loss(gconstpointer data, HgmMatrix *const *weights,
                           HgmMatrix *const *gradients, HgmRandom *random);

typedef struct {
  const HgmExamples *examples;
  const HgmMatrix *standard;
} HgmInteractionTask;

/* An HgmObjective for an HgmInteractionTask. Its matrices are v, and beta and K before
 * hgm_softplus() and hgm_sigmoid(). */
double hgm_interaction_loss(gconstpointer data, HgmMatrix *const *weights,
                            HgmMatrix *const *gradients, HgmRandom *random);
