/* SPDX-License-Identifier: MIT */

/* A Gibbs sampler for P(x) ~ exp(-E(x)). A pattern's unit, when summed over its two states, gives
 * the pattern's term of the energy. So a sweep draws all units given the labels, and then each
 * label given the units and its neighbours. */

#pragma once

#include "base/random.h"
#include "infer/graph.h"

typedef struct {
  HgmGraph graph;    /* whose unary terms include those of the units as last drawn */
  const float *base; /* the unary terms without those */
  float *inputs, *units, *costs;
} HgmSampler;

/* It lives in scratch memory. @graph is whole. */
HgmSampler hgm_sampler_on(const HgmGraph *graph, HgmWorkspace *workspace);

/* Draws @labels anew. Unless @marginals is NULL, the distribution that each was drawn from is added
 * to the node's row there, in rows of the graph's stride. */
void hgm_sampler_sweep(const HgmSampler *sampler, guint8 *labels, HgmRandom *random,
                       float *marginals);
