/* SPDX-License-Identifier: MIT */

#include "infer/tables.h"

#include <string.h>

#define MAX_COST 1000

GVariant *hgm_tables_pack(const float *costs, gsize n) {
  return g_variant_new_tuple((GVariant *[]){hgm_pack_floats(costs, n)}, 1);
}

gboolean hgm_tables_unpack(GVariant *learned, guint n_tables, guint n_rows, guint n_columns,
                           HgmMatrix **tables, GError **error) {
  const float *costs =
      hgm_unpack_floats(learned, 0, (gsize)n_tables * n_rows * n_columns, MAX_COST, error);
  if (!costs)
    return FALSE;
  for (guint t = 0; t < n_tables; t++) {
    tables[t] = hgm_matrix_new(n_rows, n_columns);
    for (guint row = 0; row < n_rows; row++, costs += n_columns)
      memcpy(hgm_matrix_row(tables[t], row), costs, n_columns * sizeof *costs);
  }
  return TRUE;
}

void hgm_tables_clear(HgmMatrix **tables, guint n_tables) {
  for (guint t = 0; t < n_tables; t++)
    g_clear_pointer(&tables[t], hgm_matrix_unref);
}
