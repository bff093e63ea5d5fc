/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "hgm/error.h"
#include "infer/solver-table.h"

static const HgmSolver *const solvers[] = {
    &hgm_icm,
    &hgm_bp,
    &hgm_trws,
};

const HgmSolver *hgm_solver_find(const char *name, GError **error) {
  for (gsize i = 0; i < G_N_ELEMENTS(solvers); i++)
    if (g_ascii_strcasecmp(name, solvers[i]->name) == 0)
      return solvers[i];

  g_autoptr(GString) names = g_string_new(solvers[0]->name);
  for (gsize i = 1; i < G_N_ELEMENTS(solvers); i++)
    g_string_append_printf(names, ", %s", solvers[i]->name);
  g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND, "no solver is called '%s'. Use one of: %s.",
              name, names->str);
  return NULL;
}

const char *hgm_solver_name(const HgmSolver *solver) {
  return solver->name;
}

gboolean hgm_solve(const HgmSolver *solver, const HgmEnergy *energy, HgmWorkspace *workspace,
                   guint8 *labels, HgmSolution *solution, GError **error) {
  const HgmGraph graph = hgm_graph_reduced(energy, workspace, labels);
  guint8 *found = hgm_scratch(workspace, guint8, graph.n_nodes);
  for (guint node = 0; node < graph.n_nodes; node++)
    found[node] = labels[graph.origin[node]];
  const double bound = solver->solve(&graph, workspace, found);
  for (guint node = 0; node < graph.n_nodes; node++)
    labels[graph.origin[node]] = found[node];

  solution->energy = hgm_energy_evaluate(energy, labels);
  /* The graph's energy lacks a constant, so it is the gap that carries over. */
  const double gap = isfinite(bound) ? hgm_graph_evaluate(&graph, found) - bound : INFINITY;
  solution->lower_bound = solution->energy - MAX(gap, 0);
  return TRUE;
}
