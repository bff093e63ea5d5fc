/* SPDX-License-Identifier: MIT */

/* An energy over labellings x of a graph:
 *
 *     E(x) = sum_i unary[i][x_i] + sum_edges weight * table[x_a][x_b] + sum_patterns.
 *
 * Yang's equation 4.5 has this form, with regions as nodes, and so do the lattice models. */

#pragma once

#include "infer/pattern.h"

/* The table that is 0 where the labels agree and 1 where they differ. */
#define HGM_POTTS G_MAXUINT32

typedef struct {
  guint32 a, b;  /* a != b; two edges may join the same nodes */
  guint32 table; /* an index into the energy's tables, or HGM_POTTS */
  float weight;  /* not negative */
} HgmEdge;

typedef struct {
  guint n_nodes, n_labels;
  HgmMatrix unary;   /* nodes x labels; finite; the padding is zero */
  GArray *edges;     /* of HgmEdge */
  GPtrArray *tables; /* of HgmMatrix, labels of a x labels of b; finite */
  GArray *patterns;  /* of HgmPattern */
} HgmEnergy;

HgmEnergy *hgm_energy_new(void);
void hgm_energy_free(HgmEnergy *energy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmEnergy, hgm_energy_free)

/* Makes it zero everywhere, with no edges, tables or patterns. Its memory is kept for reuse. */
void hgm_energy_reset(HgmEnergy *energy, guint n_nodes, guint n_labels);

/* Keeps a reference to @table, and returns its index. */
guint32 hgm_energy_add_table(HgmEnergy *energy, HgmMatrix *table);

/* Adds @n edges, which the caller must fill before adding more. */
HgmEdge *hgm_energy_add_edges(HgmEnergy *energy, guint n);

double hgm_energy_evaluate(const HgmEnergy *energy, const guint8 *labels);
