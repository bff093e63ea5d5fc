/* SPDX-License-Identifier: MIT */

/* Seeded random energies, and their true minima. */

#pragma once

#include "infer/solver.h"

typedef enum {
  TABLES_POTTS,
  TABLES_METRIC,
  TABLES_SEMIMETRIC,
  TABLES_ANY,
} TableKind;

typedef struct {
  guint n_nodes, n_labels;
  guint n_loops; /* edges beyond those of a random forest */
  TableKind tables;
  gboolean ties; /* unary costs and weights are small whole numbers */
} EnergyPlan;

HgmEnergy *random_energy(EnergyPlan plan, guint seed);

/* Steps through all labellings, starting from zeros. FALSE after the last. */
gboolean next_labelling(guint8 *labels, guint n_nodes, guint n_labels);

double brute_force_minimum(const HgmEnergy *energy);

/* Fails the test if the solver refuses, or misreports the energy of its labels. */
HgmSolution solve_with(const char *solver, const HgmEnergy *energy, guint8 *labels);
