/* SPDX-License-Identifier: MIT */

#include "base/standard.h"

#include "base/method.h"

#define CUT_OFF 5
#define LEAST_DEVIATION 1e-5 /* as a share of the mean, or of 1 if that is more */
#define MAX_STORED 1e30F

enum {
  MEANS,
  SCALES,
  N_ROWS
};

HgmMatrix *hgm_standard_new(const GPtrArray *rows, guint n_features) {
  g_autofree double *sums = g_new0(double, n_features), *squares = g_new0(double, n_features);
  for (guint row = 0; row < rows->len; row++)
    for (guint i = 0; i < n_features; i++) {
      const double value = ((const float *)rows->pdata[row])[i];
      sums[i] += value;
      squares[i] += value * value;
    }
  HgmMatrix *standard = hgm_matrix_new(N_ROWS, n_features);
  for (guint i = 0; i < n_features && rows->len > 0; i++) {
    const double mean = sums[i] / rows->len;
    const double deviation = sqrt(MAX(squares[i] / rows->len - mean * mean, 0));
    hgm_matrix_row(standard, MEANS)[i] = (float)mean;
    if (deviation > LEAST_DEVIATION * MAX(fabs(mean), 1))
      hgm_matrix_row(standard, SCALES)[i] = (float)(1 / deviation);
  }
  return standard;
}

HgmMatrix *hgm_standard_unpack(GVariant *learned, gsize index, guint n_features, GError **error) {
  return hgm_unpack_matrix(learned, index, N_ROWS, n_features, MAX_STORED, error);
}

void hgm_standardise(const HgmMatrix *standard, const float *features, float *vector) {
  const float *means = hgm_matrix_row(standard, MEANS), *scales = hgm_matrix_row(standard, SCALES);
  vector[0] = 1;
  for (gsize i = 0; i < standard->n_columns; i++) {
    const float value = (features[i] - means[i]) * scales[i];
    vector[i + 1] = CLAMP(value, -CUT_OFF, CUT_OFF);
  }
}
