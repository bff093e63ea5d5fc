/* SPDX-License-Identifier: MIT */

#include "network/pooling-kernels.h"

#include <string.h>

#include "base/vector.h"
#include "hgm/classes.h"

/* With the running totals of a row of cells at hand, a run of any length costs one subtraction.
 * Every sum here is a whole number that a float holds exactly. */
static void total_row(const guint8 *restrict row, gsize columns, gsize channels, float scale,
                      float *restrict values, float *restrict totals) {
  for (gsize i = 0; i < columns * channels; i++)
    values[i] = row[i];
  memset(values + columns * channels, 0, channels * sizeof *values);
  memset(totals, 0, channels * sizeof *totals);
  for (gsize i = 0; i < columns * channels; i += HGM_LANES)
    hgm_store(totals + i + channels, hgm_load(totals + i) + scale * hgm_load(values + i));
}

static void pool(const HgmLayer *layer, const guint8 *cells, const HgmHierarchy *hierarchy,
                 float *scratch, float *sums, gsize stride) {
  const gsize channels = layer->channels, columns = hgm_layer_cells(layer, hierarchy->width);
  const guint shift = g_bit_storage(layer->scale) - 1, within = layer->scale - 1;
  float *values = scratch, *totals = scratch + (columns + 1) * channels;
  for (guint y = 0; y < hierarchy->height; y++) {
    if ((y & within) == 0)
      total_row(cells + (y >> shift) * columns * channels, columns, channels, (float)layer->scale,
                values, totals);
    const HgmRun *first = hierarchy->runs + hierarchy->first_run[y];
    const HgmRun *end = hierarchy->runs + hierarchy->first_run[y + 1];
    for (gsize c = 0; c < channels; c += HGM_LANES) {
      HgmFloats before = {0};
      for (const HgmRun *run = first; run < end; run++) {
        const gsize at = (run->end >> shift) * channels + c;
        const HgmFloats total =
            hgm_load(totals + at) + (float)(run->end & within) * hgm_load(values + at);
        float *sum = sums + run->region * stride + c;
        hgm_store(sum, hgm_load(sum) + (total - before));
        before = total;
      }
    }
  }
}

static void margins(const HgmMatrix *head, const float *channels, float *result) {
  const guint n_channels = head->n_rows - 1;
  float logits[HGM_MAX_CLASSES + HGM_ALIGNMENT];
  for (guint c = 0; c < head->n_columns; c += HGM_LANES) {
    HgmFloats sums[4] = {hgm_load(hgm_matrix_row(head, n_channels) + c)};
    for (guint k = 0; k < n_channels; k += 4)
      for (guint i = 0; i < 4; i++)
        sums[i] += channels[k + i] * hgm_load(hgm_matrix_row(head, k + i) + c);
    hgm_store(logits + c, sums[0] + sums[1] + (sums[2] + sums[3]));
  }
  float best = -1e9F, second = -1e9F;
  for (guint c = 0; c < head->n_columns; c++) {
    const float lesser = MIN(best, logits[c]);
    second = MAX(second, lesser);
    best = MAX(best, logits[c]);
  }
  for (guint c = 0; c < head->n_columns; c++)
    result[c] = logits[c] - (logits[c] == best ? second : best);
}

const HgmPoolingKernels HGM_KERNELS(hgm_pooling_kernels) = {pool, margins};
