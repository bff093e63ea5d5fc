/* SPDX-License-Identifier: MIT */

#include "infer/energy.h"

#include <string.h>

typedef struct {
  HgmEnergy energy;
  gsize capacity; /* of the unary values */
} Storage;

HgmEnergy *hgm_energy_new(void) {
  HgmEnergy *energy = (HgmEnergy *)g_new0(Storage, 1);
  energy->edges = g_array_sized_new(FALSE, FALSE, sizeof(HgmEdge), 1); /* so `data` is never NULL */
  energy->tables = g_ptr_array_new_with_free_func((GDestroyNotify)hgm_matrix_unref);
  energy->patterns = g_array_sized_new(FALSE, FALSE, sizeof(HgmPattern), 1);
  return energy;
}

void hgm_energy_free(HgmEnergy *energy) {
  g_aligned_free(energy->unary.values);
  g_array_unref(energy->edges);
  g_ptr_array_unref(energy->tables);
  g_array_unref(energy->patterns);
  g_free(energy);
}

void hgm_energy_reset(HgmEnergy *energy, guint n_nodes, guint n_labels) {
  Storage *storage = (Storage *)energy;
  const guint stride = hgm_padded(n_labels);
  const gsize n_values = (gsize)n_nodes * stride;
  float *values = energy->unary.values;
  if (storage->capacity <= n_values) {
    g_aligned_free(values);
    storage->capacity = n_values + n_values / 8 + stride;
    values = g_aligned_alloc(storage->capacity, sizeof(float), HGM_ALIGNMENT);
  }
  memset(values, 0, n_values * sizeof(float));

  energy->n_nodes = n_nodes;
  energy->n_labels = n_labels;
  energy->unary = (HgmMatrix){n_nodes, n_labels, stride, values};
  g_array_set_size(energy->edges, 0);
  g_ptr_array_set_size(energy->tables, 0);
  g_array_set_size(energy->patterns, 0);
}

guint32 hgm_energy_add_table(HgmEnergy *energy, HgmMatrix *table) {
  g_ptr_array_add(energy->tables, hgm_matrix_ref(table));
  return energy->tables->len - 1;
}

HgmEdge *hgm_energy_add_edges(HgmEnergy *energy, guint n) {
  const guint first = energy->edges->len;
  g_array_set_size(energy->edges, first + n);
  return n > 0 ? &g_array_index(energy->edges, HgmEdge, first) : NULL;
}

static float table_entry(const HgmEnergy *energy, guint32 table, guint a, guint b) {
  return table == HGM_POTTS ? a != b : hgm_matrix_row(energy->tables->pdata[table], a)[b];
}

double hgm_energy_evaluate(const HgmEnergy *energy, const guint8 *labels) {
  double sum = 0;
  for (guint node = 0; node < energy->n_nodes; node++)
    sum += hgm_matrix_row(&energy->unary, node)[labels[node]];
  for (guint i = 0; i < energy->edges->len; i++) {
    const HgmEdge *edge = &g_array_index(energy->edges, HgmEdge, i);
    sum += edge->weight * table_entry(energy, edge->table, labels[edge->a], labels[edge->b]);
  }
  for (guint i = 0; i < energy->patterns->len; i++)
    sum += hgm_pattern_evaluate(&g_array_index(energy->patterns, HgmPattern, i), labels);
  return sum;
}
