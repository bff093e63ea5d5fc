/* SPDX-License-Identifier: MIT */

#include "base/method.h"

#include <math.h>
#include <string.h>

#include "hgm/error.h"

GVariant *hgm_pack_array(const char *element_type, gconstpointer values, gsize n, gsize size) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE(element_type), values, n, size);
}

GVariant *hgm_pack_floats(const float *values, gsize n) {
  return hgm_pack_array("u", values, n, sizeof(float));
}

gconstpointer hgm_unpack_array(GVariant *learned, gsize index, gsize size, gsize *n) {
  /* Once the tuple is serialised, its children point into its bytes. */
  g_variant_get_data(learned);
  g_autoptr(GVariant) child = g_variant_get_child_value(learned, index);
  return g_variant_get_fixed_array(child, n, size);
}

const float *hgm_unpack_floats(GVariant *learned, gsize index, gsize n, float bound,
                               GError **error) {
  static const float none[1];
  gsize n_stored;
  const float *values = hgm_unpack_array(learned, index, sizeof(float), &n_stored);
  if (n_stored != n) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "a table has %zu values, where %zu belong.",
                n_stored, n);
    return NULL;
  }
  gboolean in_range = TRUE;
  for (gsize i = 0; i < n; i++)
    in_range &= fabsf(values[i]) <= bound;
  if (in_range)
    return n > 0 ? values : none;
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "a weight is out of range or not a number.");
  return NULL;
}

GVariant *hgm_pack_matrix(const HgmMatrix *matrix) {
  const gsize n = matrix->n_columns;
  g_autofree float *values = g_malloc_n(matrix->n_rows, n * sizeof(float));
  for (guint row = 0; row < matrix->n_rows; row++)
    memcpy(values + row * n, hgm_matrix_row(matrix, row), n * sizeof(float));
  return hgm_pack_floats(values, matrix->n_rows * n);
}

HgmMatrix *hgm_unpack_matrix(GVariant *learned, gsize index, guint n_rows, guint n_columns,
                             float bound, GError **error) {
  const float *values = hgm_unpack_floats(learned, index, (gsize)n_rows * n_columns, bound, error);
  if (!values)
    return NULL;
  HgmMatrix *matrix = hgm_matrix_new(n_rows, n_columns);
  for (guint row = 0; row < n_rows; row++, values += n_columns)
    memcpy(hgm_matrix_row(matrix, row), values, n_columns * sizeof(float));
  return matrix;
}
