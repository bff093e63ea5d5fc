/* SPDX-License-Identifier: MIT */

/* A learned term between neighbours, which depends on both classes and on their border. Borders
 * come in kinds k: by contrast, and by whether the regions lie side by side or one above the other.
 * With N counting the training borders of a kind,
 *
 *     E2(a, b) = -log(N_k(a, b) / sqrt(N_k(a, a) N_k(b, b))) * length / side,
 *
 * where side is that of a square of the regions' mean area. A pole is seldom beside a pole and
 * often beside a wall, so that border is nearly free, and smoothing leaves the pole alone. Each
 * table is then made a metric, so that every solver fits. */

#include <math.h>

#include "infer/potential.h"
#include "infer/tables.h"

#define N_CONTRASTS 4
#define N_KINDS (2 * N_CONTRASTS)
#define LEAST_COST 0.05F
#define MOST_COST 6

typedef struct {
  HgmMatrix *tables[N_KINDS];
} Boundary;

static inline guint kind_of(const HgmRegion *a, const HgmRegion *b) {
  float contrast = 0;
  for (guint plane = 0; plane < 3; plane++)
    contrast += fabsf(a->colour[plane] - b->colour[plane]);
  const guint stacked = fabsf(a->y - b->y) > fabsf(a->x - b->x);
  return stacked * N_CONTRASTS + (contrast > 15) + (contrast > 45) + (contrast > 120);
}

static void count(const HgmExample *example, gsize n, double *counts) {
  const HgmHierarchy *h = example->scene->hierarchy;
  g_autofree guint8 *labels = g_malloc(h->first_region[1]);
  for (guint i = 0; i < h->first_region[1]; i++)
    labels[i] = (guint8)hgm_example_majority(example, i);
  for (const HgmBorder *border = h->borders; border < h->borders + h->first_border[1]; border++) {
    const guint a = labels[border->a], b = labels[border->b];
    if (a == HGM_UNLABELLED || b == HGM_UNLABELLED)
      continue;
    double *table = counts + kind_of(&h->regions[border->a], &h->regions[border->b]) * n * n;
    table[a * n + b] += border->length;
    table[b * n + a] += border->length;
  }
}

static void fill_table(const double *counts, gsize n, float *table) {
  for (gsize a = 0; a < n; a++)
    for (gsize b = 0; b < n; b++) {
      const double alike = sqrt((counts[a * n + a] + 20) * (counts[b * n + b] + 20));
      const float cost = (float)-log((counts[a * n + b] + 1) / alike);
      table[a * n + b] = a == b ? 0 : CLAMP(cost, LEAST_COST, MOST_COST);
    }
  /* Shortest paths satisfy the triangle inequality. */
  for (gsize via = 0; via < n; via++)
    for (gsize a = 0; a < n; a++)
      for (gsize b = 0; b < n; b++)
        table[a * n + b] = MIN(table[a * n + b], table[a * n + via] + table[via * n + b]);
}

static GVariant *learn(gconstpointer self, const HgmExamples *examples,
                       const HgmTraining *training) {
  const gsize n = examples->shape.n_classes, size = N_KINDS * n * n;
  g_autofree double *counts = g_new0(double, size);
  g_autofree float *tables = g_new(float, size);
  for (guint i = 0; i < examples->n_examples; i++)
    count(&examples->examples[i], n, counts);
  for (gsize start = 0; start < size; start += n * n)
    fill_table(counts + start, n, tables + start);
  return hgm_tables_pack(tables, size);
}

static gboolean load(gpointer self, GVariant *learned, const HgmShape *shape, GError **error) {
  return hgm_tables_unpack(learned, N_KINDS, shape->n_classes, shape->n_classes,
                           ((Boundary *)self)->tables, error);
}

static void clear(gpointer self) {
  hgm_tables_clear(((Boundary *)self)->tables, N_KINDS);
}

static void add(gconstpointer data, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  const Boundary *self = data;
  const HgmHierarchy *h = scene->hierarchy;
  guint32 tables[N_KINDS];
  for (guint kind = 0; kind < N_KINDS; kind++)
    tables[kind] = hgm_energy_add_table(energy, self->tables[kind]);
  HgmEdge *edges = hgm_energy_add_edges(energy, h->first_border[n_levels]);
  for (guint i = 0; i < h->first_border[n_levels]; i++) {
    const HgmBorder border = h->borders[i];
    const HgmRegion *a = &h->regions[border.a], *b = &h->regions[border.b];
    const float side = sqrtf((float)(a->area + b->area) / 2);
    edges[i] =
        (HgmEdge){border.a, border.b, tables[kind_of(a, b)], weight * (float)border.length / side};
  }
}

const HgmPotential hgm_boundary_potential = {
    {"boundary", sizeof(Boundary), NULL, HGM_TABLES_TYPE, load, clear},
    HGM_ROLE_NEIGHBOURS,
    add,
    learn,
};
