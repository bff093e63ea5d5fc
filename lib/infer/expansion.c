/* SPDX-License-Identifier: MIT */

/* Alpha-expansion: each label in turn spreads over whichever nodes gain most by it, until none
 * can. With two labels the result is a minimum. */

#include <math.h>

#include "infer/move.h"
#include "infer/solver-table.h"

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmMover mover = hgm_mover_on(graph, labels, workspace);
  /* A label that has just spread has no more to gain, so it counts as done. */
  for (guint label = 0, n_done = 0; n_done < graph->n_labels; label = (label + 1) % graph->n_labels)
    n_done = hgm_move(&mover, HGM_OWN_LABEL, label) ? 1 : n_done + 1;
  return -INFINITY;
}

const HgmSolver hgm_expansion = {.name = "expansion", .most = HGM_FORM_METRIC, .solve = solve};
