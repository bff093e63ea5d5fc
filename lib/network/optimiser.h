/* SPDX-License-Identifier: MIT */

/* The training step. A convolution's momentum is orthogonalised before it is applied (Muon: Jordan
 * et al., "Muon: An optimizer for hidden layers in neural networks"), and scaled to the size of an
 * Adam step so that one rate serves both. Gains, shifts and the head take Adam steps. */

#pragma once

#include "network/topology.h"

typedef struct {
  guint step; /* how many have been taken */
  gsize n_parameters;
  float *parameters, *momentum, *second_moment; /* one block of memory, in this order */
} HgmOptimiser;

#define HGM_OPTIMISER_VECTORS 3

/* Starts from random weights. */
HgmOptimiser *hgm_optimiser_new(const HgmTopology *topology, guint64 seed);
void hgm_optimiser_free(HgmOptimiser *optimiser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmOptimiser, hgm_optimiser_free)

/* Overwrites @gradient. */
void hgm_optimiser_step(HgmOptimiser *optimiser, const HgmTopology *topology, float *gradient,
                        float rate, float decay, guint n_threads);

/* Brings the singular values of @matrix, but for the negligible ones, to between 0.6 and 1.25. */
void hgm_orthogonalise(float *matrix, guint n_rows, guint n_columns);
