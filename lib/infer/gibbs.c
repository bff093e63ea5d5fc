/* SPDX-License-Identifier: MIT */

/* Maximum posterior marginals by Gibbs sampling: each node gets its likeliest label under
 * P(x) ~ exp(-E(x)). That makes the fewest wrong nodes on average, and need not be the labelling
 * of least energy. */

#include "infer/sampler.h"
#include "infer/solver-table.h"

#define N_IDLE_SWEEPS 10
#define N_COUNTED_SWEEPS 40

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmSampler sampler = hgm_sampler_on(graph, workspace);
  float *marginals = hgm_scratch0(workspace, float, (gsize)graph->n_nodes * graph->stride);
  HgmRandom random = hgm_random_stream(0, 0);
  for (guint sweep = 0; sweep < N_IDLE_SWEEPS + N_COUNTED_SWEEPS; sweep++)
    hgm_sampler_sweep(&sampler, labels, &random, sweep < N_IDLE_SWEEPS ? NULL : marginals);
  for (guint node = 0; node < graph->n_nodes; node++)
    labels[node] = (guint8)hgm_argmax(marginals + (gsize)node * graph->stride, graph->n_labels);
  return -INFINITY;
}

const HgmSolver hgm_gibbs = {
    .name = "gibbs", .most = HGM_FORM_PATTERNS, .needs_whole_graph = TRUE, .solve = solve};
