/* SPDX-License-Identifier: MIT */

#include "support/energies.h"

#include <check.h>

#include "base/random.h"

#define N_TABLES 3

static HgmMatrix *random_table(TableKind kind, guint n_labels, HgmRandom *random) {
  HgmMatrix *table = hgm_matrix_new(n_labels, n_labels);
  g_autofree float *places = g_new(float, n_labels);
  for (guint label = 0; label < n_labels; label++)
    places[label] = hgm_random_uniform(random, 0, 2);
  for (guint a = 0; a < n_labels; a++)
    for (guint b = 0; b < n_labels; b++) {
      const float distance = fabsf(places[a] - places[b]);
      hgm_matrix_row(table, a)[b] = kind == TABLES_ANY          ? hgm_random_uniform(random, -1, 2)
                                    : kind == TABLES_SEMIMETRIC ? distance * distance
                                                                : distance;
    }
  return table;
}

static float random_cost(EnergyPlan plan, float low, float high, HgmRandom *random) {
  const float cost = hgm_random_uniform(random, low, high);
  return plan.ties ? roundf(cost) : cost;
}

static void add_edge(HgmEnergy *energy, EnergyPlan plan, guint a, guint b, HgmRandom *random) {
  const guint table = hgm_random_below(random, energy->tables->len + 1);
  const gboolean flip = hgm_random_chance(random, 0.5F);
  *hgm_energy_add_edges(energy, 1) =
      (HgmEdge){flip ? b : a, flip ? a : b, table < energy->tables->len ? table : HGM_POTTS,
                random_cost(plan, 0, 2, random)};
}

HgmEnergy *random_energy(EnergyPlan plan, guint seed) {
  HgmRandom random = hgm_random_stream(seed, 0);
  HgmEnergy *energy = hgm_energy_new();
  const guint n = plan.n_nodes;
  hgm_energy_reset(energy, n, plan.n_labels);
  for (guint i = 0; i < N_TABLES && plan.tables != TABLES_POTTS; i++) {
    g_autoptr(HgmMatrix) table = random_table(plan.tables, plan.n_labels, &random);
    hgm_energy_add_table(energy, table);
  }

  /* Some nodes are sure of their label, so that the reduction has work to do. */
  for (guint node = 0; node < n; node++) {
    const float spread = hgm_random_chance(&random, 0.25F) ? 12 : 2;
    for (guint label = 0; label < plan.n_labels; label++)
      hgm_matrix_row(&energy->unary, node)[label] = random_cost(plan, -1, spread, &random);
  }

  /* Nodes join the forest in a shuffled order, so that their numbers say nothing of its shape. */
  g_autofree guint *order = g_new0(guint, n);
  for (guint i = 0; i < n; i++) {
    const guint j = hgm_random_below(&random, i + 1);
    order[i] = order[j];
    order[j] = i;
  }
  for (guint i = 1; i < n; i++)
    if (hgm_random_chance(&random, 0.9F))
      add_edge(energy, plan, order[i], order[hgm_random_below(&random, i)], &random);
  for (guint i = 0; i < plan.n_loops && n > 1; i++) {
    const guint a = hgm_random_below(&random, n);
    add_edge(energy, plan, a, (a + 1 + hgm_random_below(&random, n - 1)) % n, &random);
  }
  return energy;
}

gboolean next_labelling(guint8 *labels, guint n_nodes, guint n_labels) {
  for (guint node = 0; node < n_nodes; node++) {
    if (++labels[node] < n_labels)
      return TRUE;
    labels[node] = 0;
  }
  return FALSE;
}

double brute_force_minimum(const HgmEnergy *energy) {
  g_autofree guint8 *labels = g_new0(guint8, energy->n_nodes);
  double least = INFINITY;
  do
    least = fmin(least, hgm_energy_evaluate(energy, labels));
  while (next_labelling(labels, energy->n_nodes, energy->n_labels));
  return least;
}

HgmSolution solve_with(const char *solver, const HgmEnergy *energy, guint8 *labels) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(GError) error = NULL;
  HgmSolution solution;
  hgm_solve(hgm_solver_find(solver, NULL), energy, workspace, labels, &solution, &error);
  ck_assert_msg(!error, "%s", error ? error->message : "");
  for (guint node = 0; node < energy->n_nodes; node++)
    ck_assert_uint_lt(labels[node], energy->n_labels);
  ck_assert_double_eq(solution.energy, hgm_energy_evaluate(energy, labels));
  return solution;
}
