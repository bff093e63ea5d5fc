/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "hgm/error.h"
#include "infer/solver-table.h"

/* Costs within this factor of each other count as equal. */
#define ROUNDING 1.00001F

const HgmSolver *hgm_solver_find(const char *name, GError **error) {
  for (const HgmSolver *const *solver = hgm_solvers; *solver; solver++)
    if (g_ascii_strcasecmp(name, (*solver)->name) == 0)
      return *solver;

  g_autoptr(GString) names = g_string_new(NULL);
  for (const HgmSolver *const *solver = hgm_solvers; *solver; solver++)
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*solver)->name);
  g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND, "no solver is called '%s'. Use one of: %s.",
              name, names->str);
  return NULL;
}

static gboolean is_semimetric(const HgmMatrix *table) {
  gboolean holds = TRUE;
  for (guint a = 0; a < table->n_rows; a++)
    for (guint b = 0; b <= a; b++) {
      const float cost = hgm_matrix_row(table, a)[b];
      holds &= a == b ? cost == 0
                      : cost >= 0 && cost <= ROUNDING * hgm_matrix_row(table, b)[a] &&
                            hgm_matrix_row(table, b)[a] <= ROUNDING * cost;
    }
  return holds;
}

static gboolean obeys_triangles(const HgmMatrix *table) {
  gboolean holds = TRUE;
  for (guint a = 0; a < table->n_rows; a++)
    for (guint via = 0; via < table->n_rows; via++) {
      const float *direct = hgm_matrix_row(table, a), *onward = hgm_matrix_row(table, via);
      for (guint b = 0; b < table->stride; b++)
        holds &= direct[b] <= ROUNDING * (direct[via] + onward[b]);
    }
  return holds;
}

static HgmForm form_of(const HgmEnergy *energy) {
  if (energy->patterns->len > 0)
    return HGM_FORM_PATTERNS;
  HgmForm form = HGM_FORM_METRIC;
  for (guint i = 0; i < energy->tables->len; i++) {
    if (!is_semimetric(energy->tables->pdata[i]))
      return HGM_FORM_PAIRWISE;
    form = obeys_triangles(energy->tables->pdata[i]) ? form : HGM_FORM_SEMIMETRIC;
  }
  return form;
}

static gboolean check_fit(const HgmSolver *solver, const HgmEnergy *energy, GError **error) {
  static const char *const refusals[] = {
      [HGM_FORM_SEMIMETRIC] = "pairwise costs that break the triangle inequality. Use swap or bp",
      [HGM_FORM_PAIRWISE] =
          "pairwise costs that are not distances, such as a table of probabilities. Use bp or trws",
      [HGM_FORM_PATTERNS] = "label patterns. Use gibbs",
  };
  if (solver->most >= HGM_FORM_PAIRWISE && energy->patterns->len == 0)
    return TRUE;
  const HgmForm form = form_of(energy);
  return form <= solver->most || hgm_fail(error, HGM_ERROR_UNSUPPORTED,
                                          "the solver %s does not fit this energy, which has %s.",
                                          solver->name, refusals[form]);
}

gboolean hgm_solve(const HgmSolver *solver, const HgmEnergy *energy, HgmWorkspace *workspace,
                   guint8 *labels, HgmSolution *solution, GError **error) {
  if (!check_fit(solver, energy, error))
    return FALSE;
  const HgmGraph graph = solver->needs_whole_graph ? hgm_graph_whole(energy, workspace, labels)
                                                   : hgm_graph_reduced(energy, workspace, labels);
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
