/* SPDX-License-Identifier: MIT */

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "infer/move.h"
#include "support/check-main.h"
#include "support/energies.h"

#define N_SEEDS 200
#define MAX_NODES 400
#define MAX_ARCS (8 * MAX_NODES)
#define ROUNDING 1e-4

typedef struct {
  HgmGraph graph;
  float capacities[MAX_ARCS], supplies[MAX_NODES];
} Problem;

static double cut_capacity(const Problem *problem, const guint8 *sink_side) {
  const HgmGraph *graph = &problem->graph;
  double sum = 0;
  for (guint node = 0; node < graph->n_nodes; node++) {
    sum += fmaxf(sink_side[node] ? problem->supplies[node] : -problem->supplies[node], 0);
    for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
      sum += !sink_side[node] && sink_side[graph->arcs[i].node] ? problem->capacities[i] : 0;
  }
  return sum;
}

/* Makes a network with whole capacities, many of them zero, and returns its flow, having checked
 * that the cut is as large. */
static double flow_through(Problem *problem, guint n_nodes, guint seed, HgmWorkspace *workspace) {
  g_autoptr(HgmEnergy) shape = random_energy((EnergyPlan){n_nodes, 1, seed % (3 * n_nodes)}, seed);
  HgmRandom random = hgm_random_stream(seed, 1);
  guint8 sink_side[MAX_NODES];
  guint32 members[MAX_NODES];
  hgm_workspace_rewind(workspace);
  problem->graph = hgm_graph_whole(shape, workspace, sink_side);
  const HgmFlowGraph network = hgm_flow_graph_on(&problem->graph, workspace);
  for (guint i = 0; i < hgm_graph_n_arcs(&problem->graph); i++)
    network.capacities[i] = problem->capacities[i] = (float)hgm_random_below(&random, 6);
  for (guint i = 0; i < n_nodes; i++) {
    members[i] = i;
    const float supply = roundf(hgm_random_uniform(&random, -20, 20));
    network.supplies[i] = problem->supplies[i] = hgm_random_chance(&random, 0.5F) ? supply : 0;
  }
  const double flow = hgm_max_flow(&network, members, n_nodes, sink_side);
  ck_assert_double_eq(cut_capacity(problem, sink_side), flow);
  return flow;
}

START_TEST(max_flow_equals_the_least_cut) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    Problem problem;
    const double flow = flow_through(&problem, 1 + seed % 11, seed, workspace);
    guint8 sink_side[MAX_NODES] = {0};
    double least = INFINITY;
    do
      least = fmin(least, cut_capacity(&problem, sink_side));
    while (next_labelling(sink_side, problem.graph.n_nodes, 2));
    ck_assert_double_eq(flow, least);
  }
}
END_TEST

START_TEST(large_flows_fill_their_cut) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    Problem problem;
    ck_assert_double_gt(flow_through(&problem, MAX_NODES, 7 * seed, workspace), 0);
  }
}
END_TEST

/* The least energy among the labellings that the move can reach from @labels. */
static double best_move(const HgmEnergy *energy, const guint8 *labels, guint first, guint second) {
  guint8 choices[MAX_NODES] = {0}, trial[MAX_NODES];
  double least = INFINITY;
  do {
    for (guint i = 0; i < energy->n_nodes; i++) {
      const gboolean swaps = first != HGM_OWN_LABEL && (labels[i] == first || labels[i] == second);
      const gboolean may = swaps || first == HGM_OWN_LABEL;
      trial[i] = may && choices[i] ? second : swaps ? first : labels[i];
    }
    least = fmin(least, hgm_energy_evaluate(energy, trial));
  } while (next_labelling(choices, energy->n_nodes, 2));
  return least;
}

START_TEST(each_move_is_the_best_of_its_kind_and_never_raises_the_energy) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    const EnergyPlan plan = {7, 4, seed % 12, _i ? TABLES_SEMIMETRIC : TABLES_METRIC, seed % 2};
    g_autoptr(HgmEnergy) energy = random_energy(plan, seed);
    HgmRandom random = hgm_random_stream(seed, 1);
    guint8 labels[MAX_NODES];
    hgm_workspace_rewind(workspace);
    const HgmGraph graph = hgm_graph_whole(energy, workspace, labels);
    for (guint node = 0; node < plan.n_nodes; node++)
      labels[node] = (guint8)hgm_random_below(&random, plan.n_labels);
    const HgmMover mover = hgm_mover_on(&graph, labels, workspace);
    for (guint second = 0; second < plan.n_labels; second++) {
      const guint first = _i ? (second + 1 + seed % 3) % 4 : HGM_OWN_LABEL;
      const double before = hgm_energy_evaluate(energy, labels);
      const double best = best_move(energy, labels, first, second);
      const gboolean fell = hgm_move(&mover, first, second);
      const double after = hgm_energy_evaluate(energy, labels);
      ck_assert(fell ? after < before : after == before);
      ck_assert_double_eq_tol(after, best, ROUNDING);
    }
  }
}
END_TEST

START_TEST(two_labels_are_solved_exactly) {
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(HgmEnergy) energy =
        random_energy((EnergyPlan){10, 2, seed % 20, TABLES_METRIC, seed % 2}, seed);
    guint8 labels[MAX_NODES];
    ck_assert_double_eq_tol(solve_with(_i ? "swap" : "expansion", energy, labels).energy,
                            brute_force_minimum(energy), ROUNDING);
  }
}
END_TEST

START_TEST(solvers_end_where_no_move_helps) {
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    const EnergyPlan plan = {7, 5, 8, _i ? TABLES_SEMIMETRIC : TABLES_METRIC};
    g_autoptr(HgmEnergy) energy = random_energy(plan, seed);
    guint8 labels[MAX_NODES];
    const double found = solve_with(_i ? "swap" : "expansion", energy, labels).energy;
    for (guint second = 0; second < plan.n_labels; second++)
      for (guint first = 0; first < (_i ? second : 1); first++)
        ck_assert_double_gt(best_move(energy, labels, _i ? first : HGM_OWN_LABEL, second),
                            found - ROUNDING);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, max_flow_equals_the_least_cut);
  tcase_add_test(tests, large_flows_fill_their_cut);
  tcase_add_loop_test(tests, each_move_is_the_best_of_its_kind_and_never_raises_the_energy, 0, 2);
  tcase_add_loop_test(tests, two_labels_are_solved_exactly, 0, 2);
  tcase_add_loop_test(tests, solvers_end_where_no_move_helps, 0, 2);
}
