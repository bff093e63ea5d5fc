/* SPDX-License-Identifier: MIT */

/* Alpha-beta swap: for each pair of labels in turn, the nodes that have either are shared out anew
 * between the two, until no pair gains. */

#include <math.h>

#include "infer/move.h"
#include "infer/solver-table.h"

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmMover mover = hgm_mover_on(graph, labels, workspace);
  const guint n_pairs = graph->n_labels * (graph->n_labels - 1) / 2;
  for (guint first = 0, second = 1, n_done = 0; n_done < n_pairs;) {
    n_done = hgm_move(&mover, first, second) ? 1 : n_done + 1;
    if (++first == second) {
      first = 0;
      second = second % (graph->n_labels - 1) + 1;
    }
  }
  return -INFINITY;
}

const HgmSolver hgm_swap = {.name = "swap", .most = HGM_FORM_SEMIMETRIC, .solve = solve};
