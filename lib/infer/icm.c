/* SPDX-License-Identifier: MIT */

/* Iterated conditional modes (Besag): each node in turn takes its cheapest label, given those of
 * its neighbours, until none changes. */

#include <math.h>
#include <string.h>

#include "infer/graph-kernels.h"
#include "infer/solver-table.h"

/* Every change lowers the energy, so only rounding could reach this. */
#define MAX_SWEEPS 1000

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmGraphKernels *kernels = hgm_graph_kernels();
  float *costs = hgm_scratch(workspace, float, graph->stride);
  guint8 *stale = memset(hgm_scratch(workspace, guint8, graph->n_nodes), TRUE, graph->n_nodes);
  for (guint sweep = 0; sweep < MAX_SWEEPS && memchr(stale, TRUE, graph->n_nodes); sweep++)
    for (guint node = 0; node < graph->n_nodes; node++) {
      if (!stale[node])
        continue;
      stale[node] = FALSE;
      const guint best = kernels->condition(graph, node, labels, NULL, costs);
      if (costs[best] >= costs[labels[node]])
        continue;
      labels[node] = (guint8)best;
      for (guint arc = graph->first_arc[node]; arc < graph->first_arc[node + 1]; arc++)
        stale[graph->arcs[arc].node] = TRUE;
    }
  return -INFINITY;
}

const HgmSolver hgm_icm = {.name = "icm", .most = HGM_FORM_PAIRWISE, .solve = solve};
