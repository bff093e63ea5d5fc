/* SPDX-License-Identifier: MIT */

/* Location (Yang 2011, equation 4.17): -log W, where W = ((N_xz + 1) / (N_z + 1))^2 and N counts
 * the training regions centred in cell z of a square grid, of class x and of any.
 *
 * Forty pictures leave most cells empty, so each count is spread by a Gaussian whose peak is 1. */

#include <math.h>

#include "infer/potential.h"
#include "infer/tables.h"

typedef struct {
  guint cells;  /* along a side */
  float spread; /* as a share of the side */
  HgmMatrix *costs;
} Location;

static const HgmParam params[] = {
    {"cells", HGM_PARAM_UINT, offsetof(Location, cells), "100", 1, 256},
    {"spread", HGM_PARAM_FLOAT, offsetof(Location, spread), "0.08", 0.001, 1},
    {NULL},
};

static guint cell_of(const Location *self, const HgmHierarchy *hierarchy, guint index) {
  const HgmRegion *region = &hierarchy->regions[index];
  const guint x = (guint)(region->x * (float)self->cells / (float)hierarchy->width);
  const guint y = (guint)(region->y * (float)self->cells / (float)hierarchy->height);
  return y * self->cells + x;
}

/* Spreads the counts along each row of the grid, and transposes it. */
static void spread_rows(const Location *self, guint n_classes, const float *from, float *to) {
  const gsize n = self->cells;
  for (gsize x = 0; x < n; x++)
    for (gsize k = 0; k < n; k++) {
      const float deviations = ((float)x - (float)k) / (self->spread * (float)n);
      const float weight = expf(-deviations * deviations / 2);
      for (gsize y = 0; y < n && weight > 1e-4F; y++)
        for (guint c = 0; c < n_classes; c++)
          to[(x * n + y) * n_classes + c] += weight * from[(y * n + k) * n_classes + c];
    }
}

static GVariant *learn(gconstpointer data, const HgmExamples *examples,
                       const HgmTraining *training) {
  const Location *self = data;
  const guint n_classes = examples->shape.n_classes;
  const gsize size = (gsize)self->cells * self->cells * n_classes;
  g_autofree float *block = g_new0(float, 3 * size);
  float *counts = block, *across = block + size, *table = block + 2 * size;
  for (const HgmExample *e = examples->examples; e < examples->examples + examples->n_examples; e++)
    for (guint i = 0; i < e->scene->hierarchy->first_region[1]; i++) {
      const guint label = hgm_example_majority(e, i);
      if (label != HGM_UNLABELLED)
        counts[(gsize)cell_of(self, e->scene->hierarchy, i) * n_classes + label]++;
    }
  spread_rows(self, n_classes, counts, across);
  spread_rows(self, n_classes, across, table);

  for (float *cell = table; cell < table + size; cell += n_classes) {
    float total = 0;
    for (guint c = 0; c < n_classes; c++)
      total += cell[c];
    for (guint c = 0; c < n_classes; c++)
      cell[c] = -2 * logf((cell[c] + 1) / (total + 1));
  }
  return hgm_tables_pack(table, size);
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  Location *self = data;
  return hgm_tables_unpack(learned, 1, self->cells * self->cells, shape->n_classes, &self->costs,
                           error);
}

static void clear(gpointer self) {
  hgm_tables_clear(&((Location *)self)->costs, 1);
}

static void add(gconstpointer data, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  const Location *self = data;
  for (guint i = 0; i < energy->n_nodes; i++) {
    const float *restrict costs = hgm_matrix_row(self->costs, cell_of(self, scene->hierarchy, i));
    float *restrict unary = hgm_matrix_row(&energy->unary, i);
    for (guint c = 0; c < energy->unary.stride; c++)
      unary[c] += weight * costs[c];
  }
}

const HgmPotential hgm_location_potential = {
    {"location", sizeof(Location), params, HGM_TABLES_TYPE, load, clear},
    HGM_ROLE_PRIOR,
    add,
    learn,
};
