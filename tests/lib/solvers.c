/* SPDX-License-Identifier: MIT */

#include <math.h>
#include <string.h>

#include "hgm/classes.h"
#include "hgm/error.h"
#include "infer/sampler.h"
#include "support/check-main.h"
#include "support/energies.h"

#define N_SEEDS 150
#define MAX_NODES 400
#define ROUNDING 1e-4

START_TEST(energy_is_the_sum_of_its_terms) {
  g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){9, 20, 5, TABLES_ANY}, 1);
  hgm_energy_reset(energy, 3, 2);
  g_autoptr(HgmMatrix) table = hgm_matrix_new(2, 2);
  hgm_matrix_row(table, 0)[1] = 10;
  hgm_matrix_row(table, 1)[0] = 100;
  hgm_matrix_row(&energy->unary, 2)[1] = 0.25F;
  HgmEdge *edges = hgm_energy_add_edges(energy, 2);
  edges[0] = (HgmEdge){0, 1, HGM_POTTS, 3};
  edges[1] = (HgmEdge){2, 1, hgm_energy_add_table(energy, table), 2};
  ck_assert_double_eq(hgm_energy_evaluate(energy, (guint8[]){0, 0, 0}), 0);
  ck_assert_double_eq(hgm_energy_evaluate(energy, (guint8[]){0, 1, 0}), 23);
  ck_assert_double_eq(hgm_energy_evaluate(energy, (guint8[]){0, 0, 1}), 200.25);
}
END_TEST

START_TEST(reduction_keeps_a_minimum) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  guint n_fixed = 0;
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){7, 3, 3, TABLES_ANY, seed % 2}, seed);
    guint8 labels[7], trial[7] = {0};
    hgm_workspace_rewind(workspace);
    const HgmGraph graph = hgm_graph_reduced(energy, workspace, labels);
    n_fixed += energy->n_nodes - graph.n_nodes;
    double least = INFINITY;
    do {
      const double value = hgm_graph_evaluate(&graph, trial);
      for (guint node = 0; node < graph.n_nodes && value < least; node++)
        labels[graph.origin[node]] = trial[node];
      least = fmin(least, value);
    } while (next_labelling(trial, graph.n_nodes, graph.n_labels));
    ck_assert_double_eq_tol(hgm_energy_evaluate(energy, labels), brute_force_minimum(energy),
                            ROUNDING);
  }
  ck_assert_uint_gt(n_fixed, N_SEEDS / 2);
}
END_TEST

START_TEST(bp_is_exact_on_forests) {
  static const EnergyPlan plans[] = {
      {11, 2, 0, TABLES_ANY},        {7, 3, 0, TABLES_ANY, TRUE}, {6, 4, 0, TABLES_POTTS},
      {7, 3, 0, TABLES_POTTS, TRUE}, {3, 19, 0, TABLES_ANY},
  };
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy(plans[_i], seed);
    guint8 labels[MAX_NODES];
    ck_assert_double_eq_tol(solve_with("bp", energy, labels).energy, brute_force_minimum(energy),
                            ROUNDING);
  }
}
END_TEST

START_TEST(bp_carries_evidence_along_a_long_chain) {
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  hgm_energy_reset(energy, MAX_NODES, 2);
  for (guint i = 1; i < MAX_NODES; i++)
    *hgm_energy_add_edges(energy, 1) =
        (HgmEdge){(i - 1) * 171 % MAX_NODES, i * 171 % MAX_NODES, HGM_POTTS, 1};
  hgm_matrix_row(&energy->unary, (MAX_NODES - 1) * 171 % MAX_NODES)[0] = 0.001F;
  guint8 labels[MAX_NODES];
  ck_assert_double_eq(solve_with("bp", energy, labels).energy, 0);
}
END_TEST

START_TEST(message_passing_mostly_finds_the_minimum_despite_loops) {
  guint n_optimal = 0;
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){7, 3, 4, TABLES_ANY}, seed);
    guint8 labels[MAX_NODES];
    n_optimal += solve_with(_i ? "trws" : "bp", energy, labels).energy <
                 brute_force_minimum(energy) + ROUNDING;
  }
  ck_assert_uint_gt(n_optimal, N_SEEDS * 3 / 4);
}
END_TEST

START_TEST(icm_ends_where_no_single_change_helps) {
  for (guint seed = 0; seed < 20; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){30, 2 + seed, 40, TABLES_ANY}, seed);
    guint8 labels[MAX_NODES];
    const double found = solve_with("icm", energy, labels).energy;
    for (guint node = 0; node < energy->n_nodes; node++) {
      const guint8 kept = labels[node];
      for (labels[node] = 0; labels[node] < energy->n_labels; labels[node]++)
        ck_assert_double_gt(hgm_energy_evaluate(energy, labels), found - ROUNDING);
      labels[node] = kept;
    }
  }
}
END_TEST

START_TEST(trws_bound_never_exceeds_the_minimum) {
  guint n_loose = 0;
  for (guint seed = 0; seed < 2 * N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){7, 3, seed % 16, TABLES_ANY}, seed);
    guint8 labels[MAX_NODES];
    const double bound = solve_with("trws", energy, labels).lower_bound;
    const double minimum = brute_force_minimum(energy);
    ck_assert_double_lt(bound, minimum + ROUNDING);
    n_loose += bound < minimum - 0.01;
  }
  ck_assert_uint_gt(n_loose, 0);
}
END_TEST

START_TEST(trws_bound_is_tight_on_large_forests) {
  for (guint seed = 0; seed < 10; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){MAX_NODES, 13, 0, TABLES_ANY}, seed);
    guint8 labels[MAX_NODES];
    ck_assert_double_eq_tol(solve_with("trws", energy, labels).lower_bound,
                            solve_with("bp", energy, labels).energy, 0.02);
  }
}
END_TEST

/* Two units watch nodes 0 to 2, of which the last two share their inputs. */
static HgmMatrix *add_pattern(HgmEnergy *energy, guint seed) {
  static const HgmSite sites[] = {{0, 0, 1}, {1, 3, 0.5F}, {2, 3, 0.5F}};
  HgmRandom random = hgm_random_stream(seed, 1);
  HgmMatrix *weights = hgm_matrix_new(2, 7);
  for (guint i = 0; i < 14; i++)
    hgm_matrix_row(weights, i / 7)[i % 7] = hgm_random_uniform(&random, -2, 2);
  g_array_append_vals(energy->patterns, &(HgmPattern){weights, sites, 3, 1.5F}, 1);
  return weights;
}

START_TEST(a_pattern_costs_its_closed_form) {
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  hgm_energy_reset(energy, 3, 3);
  g_autoptr(HgmMatrix) weights = add_pattern(energy, 0);
  double expected = 0;
  for (guint unit = 0; unit < 2; unit++) {
    const float *w = hgm_matrix_row(weights, unit);
    expected -= log(1 + exp(1.5 * (w[2] + (w[3] + w[4]) / 2 + w[6])));
  }
  ck_assert_double_eq_tol(hgm_energy_evaluate(energy, (guint8[]){2, 0, 1}), expected, ROUNDING);
}
END_TEST

/* Of an energy with 5 nodes and 3 labels. */
static void exact_marginals(const HgmEnergy *energy, double marginals[5][3]) {
  guint8 labels[5] = {0};
  double total = 0, sums[5][3] = {0};
  do {
    const double chance = exp(-hgm_energy_evaluate(energy, labels));
    total += chance;
    for (guint node = 0; node < 5; node++)
      sums[node][labels[node]] += chance;
  } while (next_labelling(labels, 5, 3));
  for (guint i = 0; i < 15; i++)
    marginals[i / 3][i % 3] = sums[i / 3][i % 3] / total;
}

START_TEST(sampling_converges_to_the_exact_marginals) {
  const guint n_sweeps = 20000;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){5, 3, 2, TABLES_ANY}, _i);
  g_autoptr(HgmMatrix) weights = _i % 2 ? add_pattern(energy, _i) : NULL;
  g_autoptr(HgmMatrix) sums = hgm_matrix_new(5, 3);
  guint8 labels[5];
  const HgmGraph graph = hgm_graph_whole(energy, workspace, labels);
  const HgmSampler sampler = hgm_sampler_on(&graph, workspace);
  HgmRandom random = hgm_random_stream(_i, 2);
  for (guint sweep = 0; sweep < n_sweeps; sweep++)
    hgm_sampler_sweep(&sampler, labels, &random, sums->values);
  double exact[5][3];
  exact_marginals(energy, exact);
  for (guint i = 0; i < 15; i++)
    ck_assert_double_eq_tol(hgm_matrix_row(sums, i / 3)[i % 3] / n_sweeps, exact[i / 3][i % 3],
                            0.025);
}
END_TEST

START_TEST(gibbs_picks_likely_labels) {
  double lost = 0;
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){5, 3, 2, TABLES_ANY}, seed);
    g_autoptr(HgmMatrix) weights = add_pattern(energy, seed);
    guint8 labels[5];
    double exact[5][3];
    solve_with("gibbs", energy, labels);
    exact_marginals(energy, exact);
    for (guint node = 0; node < 5; node++)
      lost +=
          fmax(exact[node][0], fmax(exact[node][1], exact[node][2])) - exact[node][labels[node]];
  }
  ck_assert_double_lt(lost / (5 * N_SEEDS), 0.02);
}
END_TEST

START_TEST(a_refusal_names_a_solver_that_fits) {
  static const struct {
    const char *refuses, *fits;
    TableKind tables;
    gboolean pattern;
  } cases[] = {
      {"expansion", "swap", TABLES_SEMIMETRIC},
      {"expansion", "bp", TABLES_ANY},
      {"swap", "bp", TABLES_ANY},
      {"bp", "gibbs", TABLES_POTTS, TRUE},
      {"expansion", "gibbs", TABLES_ANY, TRUE},
  };
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmEnergy) energy = random_energy((EnergyPlan){5, 3, 2, cases[_i].tables}, 0);
  g_autoptr(HgmMatrix) weights = cases[_i].pattern ? add_pattern(energy, 0) : NULL;
  g_autoptr(GError) error = NULL;
  guint8 labels[5];
  ck_assert(!hgm_solve(hgm_solver_find(cases[_i].refuses, NULL), energy, workspace, labels,
                       &(HgmSolution){0}, &error));
  ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_UNSUPPORTED));
  g_autofree char *advice = g_strconcat("Use ", cases[_i].fits, NULL);
  ck_assert_ptr_nonnull(strstr(error->message, advice));
  solve_with(cases[_i].fits, energy, labels);
}
END_TEST

static const char *const all_solvers[] = {"icm", "bp", "trws", "expansion", "swap", "gibbs"};

START_TEST(extreme_sizes_are_solved) {
  static const EnergyPlan plans[] = {{0, 3}, {1, 5}, {6, 1, 4}, {2, HGM_MAX_CLASSES}};
  for (guint i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(HgmEnergy) energy = random_energy(plans[i], i);
    for (guint node = 0; node < energy->n_nodes; node++)
      hgm_matrix_row(&energy->unary, node)[energy->n_labels - 1] = -9;
    guint8 labels[MAX_NODES];
    ck_assert_double_eq(solve_with(all_solvers[_i], energy, labels).energy, -9.0 * energy->n_nodes);
  }
}
END_TEST

START_TEST(a_used_workspace_changes_nothing) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  for (guint seed = 0; seed < 4; seed++) {
    g_autoptr(HgmEnergy) energy =
        random_energy((EnergyPlan){100 - 9 * seed, 18 - 4 * seed, 150, TABLES_METRIC}, seed);
    guint8 fresh[MAX_NODES], used[MAX_NODES];
    HgmSolution solution;
    solve_with(all_solvers[_i], energy, fresh);
    hgm_workspace_rewind(workspace);
    ck_assert(hgm_solve(hgm_solver_find(all_solvers[_i], NULL), energy, workspace, used, &solution,
                        NULL));
    ck_assert_mem_eq(fresh, used, energy->n_nodes);
  }
}
END_TEST

START_TEST(an_unknown_name_gets_the_list) {
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_eq(hgm_solver_find("BP", NULL), hgm_solver_find("bp", NULL));
  ck_assert_ptr_null(hgm_solver_find("annealing", &error));
  ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_NOT_FOUND));
  for (guint i = 0; i < G_N_ELEMENTS(all_solvers); i++)
    ck_assert_ptr_nonnull(strstr(error->message, all_solvers[i]));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, energy_is_the_sum_of_its_terms);
  tcase_add_test(tests, reduction_keeps_a_minimum);
  tcase_add_loop_test(tests, bp_is_exact_on_forests, 0, 5);
  tcase_add_test(tests, bp_carries_evidence_along_a_long_chain);
  tcase_add_loop_test(tests, message_passing_mostly_finds_the_minimum_despite_loops, 0, 2);
  tcase_add_test(tests, icm_ends_where_no_single_change_helps);
  tcase_add_test(tests, trws_bound_never_exceeds_the_minimum);
  tcase_add_test(tests, trws_bound_is_tight_on_large_forests);
  tcase_add_test(tests, a_pattern_costs_its_closed_form);
  tcase_add_loop_test(tests, sampling_converges_to_the_exact_marginals, 0, 8);
  tcase_add_test(tests, gibbs_picks_likely_labels);
  tcase_add_loop_test(tests, a_refusal_names_a_solver_that_fits, 0, 5);
  tcase_add_loop_test(tests, extreme_sizes_are_solved, 0, G_N_ELEMENTS(all_solvers));
  tcase_add_loop_test(tests, a_used_workspace_changes_nothing, 0, G_N_ELEMENTS(all_solvers));
  tcase_add_test(tests, an_unknown_name_gets_the_list);
}
