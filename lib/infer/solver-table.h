/* SPDX-License-Identifier: MIT */

/* What a solver provides. Each is a file, and a row of the table in solver.c. */

#pragma once

#include "infer/graph.h"
#include "infer/solver.h"

struct _HgmSolver {
  const char *name;

  /* @labels, one for each node of @graph, start as the cheapest by the unary terms. Returns a lower
   * bound on the graph's energy, or -INFINITY. */
  double (*solve)(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels);
};

extern const HgmSolver hgm_icm, hgm_bp, hgm_trws;
