/* SPDX-License-Identifier: MIT */

#include "infer/score-kernels.h"

#include "base/vector.h"

/* With x = 2^e m and m between 2/3 and 4/3, log x = e log 2 + 2 atanh((m - 1) / (m + 1)). */
static inline HgmFloats logarithm(HgmFloats x) {
  const HgmInts exponent = ((HgmInts)x - 0x3f2aaaab) >> 23;
  const HgmFloats m = (HgmFloats)((HgmInts)x - exponent * (1 << 23));
  const HgmFloats s = (m - 1) / (m + 1), square = s * s;
  return hgm_floats(exponent) * (float)G_LN2 + s * (2 + square * (2.0F / 3 + square * 0.4F));
}

static void costs(const HgmMatrix *scores, const float *biases, const HgmMatrix *result) {
  for (guint row = 0; row < result->n_rows; row++)
    for (guint c = 0; c < result->n_columns; c += HGM_LANES) {
      const HgmFloats score = hgm_load(hgm_matrix_row(scores, row) + c);
      hgm_store(hgm_matrix_row(result, row) + c,
                hgm_where(hgm_ramp((float)c) < (float)result->n_columns,
                          -logarithm(score + 1e-30F) - hgm_load(biases + c)));
    }
}

const HgmScoreKernels HGM_KERNELS(hgm_score_kernels) = {costs};
