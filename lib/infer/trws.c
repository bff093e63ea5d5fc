/* SPDX-License-Identifier: MIT */

/* Sequential tree-reweighted message passing (Kolmogorov, "Convergent Tree-Reweighted Message
 * Passing for Energy Minimization"). The graph is covered by chains that run from low nodes to high
 * ones, and a node gives each chain through it an equal share of its belief. The sum of the chains'
 * minima is a lower bound on the energy, and no sweep lowers it. */

#include <math.h>
#include <string.h>

#include "infer/graph-kernels.h"
#include "infer/solver-table.h"

#define MAX_ROUNDS 50

/* It stops once the bound is this near the energy, or its own last value, for each node. */
#define TOLERANCE 1e-6

static const float *make_shares(const HgmGraph *graph, HgmWorkspace *workspace) {
  float *shares = hgm_scratch(workspace, float, graph->n_nodes);
  for (guint node = 0; node < graph->n_nodes; node++) {
    guint n_higher = 0, n_lower = 0;
    for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++) {
      n_higher += graph->arcs[i].node > node;
      n_lower += graph->arcs[i].node < node;
    }
    const guint n_chains = MAX(n_higher, n_lower);
    shares[node] = n_chains > 0 ? 1.0F / n_chains : 1;
  }
  return shares;
}

/* A sweep up and a sweep down. Returns the bound. */
static double run_round(const HgmGraph *graph, const float *shares, float *messages) {
  const HgmGraphKernels *kernels = hgm_graph_kernels();
  for (guint node = 0; node < graph->n_nodes; node++)
    kernels->send_shares(graph, node, TRUE, shares[node], messages);
  double bound = 0;
  for (guint node = graph->n_nodes; node-- > 0;)
    bound += kernels->send_shares(graph, node, FALSE, shares[node], messages);
  return bound;
}

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmGraphKernels *kernels = hgm_graph_kernels();
  const float *shares = make_shares(graph, workspace);
  float *messages = hgm_scratch0(workspace, float, (gsize)hgm_graph_n_arcs(graph) * graph->stride);
  float *costs = hgm_scratch(workspace, float, graph->stride);
  guint8 *trial = hgm_scratch(workspace, guint8, graph->n_nodes);
  const double tolerance = TOLERANCE * graph->n_nodes;

  double least = hgm_graph_evaluate(graph, labels), bound = -INFINITY;
  for (guint round = 0; round < MAX_ROUNDS; round++) {
    const double before = bound;
    bound = run_round(graph, shares, messages);
    memset(trial, HGM_UNDECIDED, graph->n_nodes);
    for (guint node = 0; node < graph->n_nodes; node++)
      trial[node] = (guint8)kernels->condition(graph, node, trial, messages, costs);
    const double energy = hgm_graph_evaluate(graph, trial);
    if (energy < least) {
      least = energy;
      memcpy(labels, trial, graph->n_nodes);
    }
    if (least - bound <= tolerance || bound - before <= tolerance)
      break;
  }
  return bound;
}

const HgmSolver hgm_trws = {.name = "trws", .most = HGM_FORM_PAIRWISE, .solve = solve};
