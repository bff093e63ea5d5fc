/* SPDX-License-Identifier: MIT */

/* What a solver provides. Each is a file, and a row of the table in meson.build. */

#pragma once

#include "infer/graph.h"
#include "infer/solver.h"

/* Each form includes those before it. */
typedef enum {
  HGM_FORM_METRIC,     /* the tables obey the triangle inequality too */
  HGM_FORM_SEMIMETRIC, /* the tables are symmetric, zero on the diagonal and nowhere negative */
  HGM_FORM_PAIRWISE,
  HGM_FORM_PATTERNS,
} HgmForm;

struct _HgmSolver {
  const char *name;
  HgmForm most; /* the most general energy that it takes */
  gboolean needs_whole_graph;

  /* @labels, one for each node of @graph, start as the cheapest by the unary terms. Returns a lower
   * bound on the graph's energy, or -INFINITY. */
  double (*solve)(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels);
};

/* Ends with NULL. */
extern const HgmSolver *const hgm_solvers[];
