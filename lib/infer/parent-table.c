/* SPDX-License-Identifier: MIT */

/* Conditional probability tables (Yang 2011, equations 4.16 and 4.19): -log P(child | parent), one
 * table for each pair of levels, counted from the training regions.
 *
 * A zero count would forbid a pair for ever, so every pair gets half a count and a small share. */

#include <math.h>

#include "infer/potential.h"
#include "infer/tables.h"

#define N_TABLES (HGM_MAX_LEVELS - 1)
#define LEAST_SHARE 0.002F

typedef struct {
  HgmMatrix *tables[N_TABLES]; /* child's class x parent's class */
} ParentTable;

static void count(const HgmExample *example, gsize n, float *counts) {
  const HgmHierarchy *hierarchy = example->scene->hierarchy;
  for (guint level = 0; level + 1 < hierarchy->n_levels; level++)
    for (guint i = hierarchy->first_region[level]; i < hierarchy->first_region[level + 1]; i++) {
      const guint child = hgm_example_majority(example, i);
      const guint parent = hgm_example_majority(example, hierarchy->regions[i].parent);
      if (child != HGM_UNLABELLED && parent != HGM_UNLABELLED)
        counts[(level * n + child) * n + parent]++;
    }
}

static GVariant *learn(gconstpointer self, const HgmExamples *examples,
                       const HgmTraining *training) {
  const gsize n = examples->shape.n_classes, size = N_TABLES * n * n;
  g_autofree float *tables = g_new0(float, size);
  for (guint i = 0; i < examples->n_examples; i++)
    count(&examples->examples[i], n, tables);

  for (float *table = tables; table < tables + size; table += n * n)
    for (gsize parent = 0; parent < n; parent++) {
      float total = 0;
      for (gsize child = 0; child < n; child++)
        total += table[child * n + parent];
      const float extra = 0.5F + LEAST_SHARE * total;
      for (gsize child = 0; child < n; child++)
        table[child * n + parent] =
            -logf((table[child * n + parent] + extra) / (total + (float)n * extra));
    }
  return hgm_tables_pack(tables, size);
}

static gboolean load(gpointer self, GVariant *learned, const HgmShape *shape, GError **error) {
  return hgm_tables_unpack(learned, N_TABLES, shape->n_classes, shape->n_classes,
                           ((ParentTable *)self)->tables, error);
}

static void clear(gpointer self) {
  hgm_tables_clear(((ParentTable *)self)->tables, N_TABLES);
}

static void add(gconstpointer data, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  const ParentTable *self = data;
  const HgmHierarchy *hierarchy = scene->hierarchy;
  HgmEdge *edges = hgm_energy_add_edges(energy, hierarchy->first_region[n_levels - 1]);
  for (guint level = 0; level + 1 < n_levels; level++) {
    const guint32 table = hgm_energy_add_table(energy, self->tables[level]);
    for (guint i = hierarchy->first_region[level]; i < hierarchy->first_region[level + 1]; i++)
      edges[i] = (HgmEdge){i, hierarchy->regions[i].parent, table, weight};
  }
}

const HgmPotential hgm_parent_table_potential = {
    {"parent-table", sizeof(ParentTable), NULL, HGM_TABLES_TYPE, load, clear},
    HGM_ROLE_PARENT_TABLE,
    add,
    learn,
};
