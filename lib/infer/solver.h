/* SPDX-License-Identifier: MIT */

/* A solver looks for the labelling of least energy. */

#pragma once

#include "base/workspace.h"
#include "infer/energy.h"

typedef struct _HgmSolver HgmSolver;

/* NULL, with an error that lists the names, if there is none called @name. */
HGM_API const HgmSolver *hgm_solver_find(const char *name, GError **error);

typedef struct {
  double energy;
  double lower_bound; /* -INFINITY unless the solver gives one */
} HgmSolution;

/* Fills @labels, one for each node. The same energy always gives the same labels. Fails, naming a
 * solver that fits, if this one cannot minimise such an energy. It takes scratch memory, and leaves
 * the rewinding of @workspace to the caller. */
gboolean hgm_solve(const HgmSolver *solver, const HgmEnergy *energy, HgmWorkspace *workspace,
                   guint8 *labels, HgmSolution *solution, GError **error);
