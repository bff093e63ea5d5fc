/* SPDX-License-Identifier: MIT */

#include "network/pooling-kernels.h"

#include "base/vector.h"
#include "hgm/classes.h"

/* With the running totals of a row of cells at hand, a run of any length costs one subtraction.
 * Every sum here is a whole number that a float holds exactly. */
static void total_row(const guint8 *restrict row, gsize columns, gsize channels, float scale,
                      float band, float *restrict values, float *restrict totals) {
  for (gsize c = 0; c < channels; c += HGM_LANES) {
    HgmFloats total = {0};
    for (gsize i = c; i < columns * channels; i += channels) {
      const HgmFloats value = band * hgm_floats(hgm_load_bytes(row + i));
      hgm_store(values + i, value);
      hgm_store(totals + i, total);
      total += scale * value;
    }
    hgm_store(values + columns * channels + c, (HgmFloats){0});
    hgm_store(totals + columns * channels + c, total);
  }
}

static void pool(const HgmLayer *layer, const guint8 *cells, const HgmHierarchy *hierarchy,
                 float *scratch, float *sums) {
  const gsize channels = layer->channels, columns = hgm_layer_cells(layer, hierarchy->width);
  const guint shift = g_bit_storage(layer->scale) - 1, within = layer->scale - 1;
  float *values = scratch, *totals = scratch + (columns + 1) * channels;
  for (guint y = 0; y < hierarchy->height; y += hierarchy->band) {
    if ((y & within) == 0)
      total_row(cells + (y >> shift) * columns * channels, columns, channels, (float)layer->scale,
                (float)hierarchy->band, values, totals);
    const HgmRun *first = hierarchy->runs + hierarchy->first_run[y];
    const HgmRun *end = hierarchy->runs + hierarchy->first_run[y + 1];
    for (gsize c = 0; c < channels; c += HGM_LANES) {
      HgmFloats before = {0};
      for (const HgmRun *run = first; run < end; run++) {
        const HgmRun r = *run;
        const gsize at = (r.end >> shift) * channels + c;
        const HgmFloats total =
            hgm_load(totals + at) + (float)(r.end & within) * hgm_load(values + at);
        float *sum = sums + r.region * channels + c;
        hgm_store(sum, hgm_load(sum) + (total - before));
        before = total;
      }
    }
  }
}

static void average(const HgmHierarchy *hierarchy, float *sums, const HgmMatrix *means) {
  const gsize channels = means->n_columns;
  hgm_hierarchy_sum_upwards(hierarchy, sums, channels, channels);
  for (guint i = 0; i < means->n_rows; i++) {
    const float per_pixel = 1 / (float)hierarchy->regions[i].area;
    for (gsize c = 0; c < channels; c += HGM_LANES)
      hgm_store(hgm_matrix_row(means, i) + c, hgm_load(sums + i * channels + c) * per_pixel);
  }
}

/* Row c of @logits holds class c for several regions. Turns each into its lead over the best of the
 * others. */
static inline void subtract_rivals(float logits[][HGM_LANES], guint n_classes) {
  HgmFloats best = hgm_splat(-1e9F), second = best;
  for (guint c = 0; c < n_classes; c++) {
    second = hgm_greater(second, hgm_lesser(best, hgm_load(logits[c])));
    best = hgm_greater(best, hgm_load(logits[c]));
  }
  for (guint c = 0; c < n_classes; c++)
    hgm_store(logits[c],
              hgm_load(logits[c]) - hgm_choose(hgm_load(logits[c]) == best, second, best));
}

/* Several regions at a time, so that no sum waits for its last term. */
static void margins(const HgmMatrix *head, const HgmMatrix *table, const HgmMatrix *result) {
  const guint n_channels = head->n_rows - 1, n_classes = head->n_columns;
  for (guint first = 0; first < table->n_rows; first += HGM_LANES) {
    const guint n = MIN(HGM_LANES, table->n_rows - first);
    float logits[HGM_MAX_CLASSES][HGM_LANES];
    for (guint c = 0; c < n_classes; c += HGM_LANES) {
      HgmFloats sums[HGM_LANES];
      const float *rows[HGM_LANES];
      for (guint i = 0; i < HGM_LANES; i++) {
        sums[i] = hgm_load(hgm_matrix_row(head, n_channels) + c);
        rows[i] = hgm_matrix_row(table, first + MIN(i, n - 1));
      }
      for (guint k = 0; k < n_channels; k++)
#pragma GCC unroll 16
        for (guint i = 0; i < HGM_LANES; i++)
          sums[i] += rows[i][k] * hgm_load(hgm_matrix_row(head, k) + c);
      for (guint i = 0; i < HGM_LANES; i++)
        for (guint k = 0; k < HGM_LANES; k++)
          logits[c + k][i] = sums[i][k];
    }
    subtract_rivals(logits, n_classes);
    for (guint i = 0; i < n; i++) {
      float *row = hgm_matrix_row(result, first + i);
      for (guint c = 0; c < n_classes; c++)
        row[c] = logits[c][i];
    }
  }
}

const HgmPoolingKernels HGM_KERNELS(hgm_pooling_kernels) = {pool, average, margins};
