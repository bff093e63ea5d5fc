/* SPDX-License-Identifier: MIT */

#include "classify/forest.h"

/* Added to every class, so that no label is forbidden for ever. */
#define SMOOTHING 5e-4F

static inline void add_leaf(const guint8 *restrict leaf, guint stride, float *restrict votes) {
  for (gsize block = 0; block < stride; block += 16)
#pragma omp simd simdlen(16)
    for (gsize c = 0; c < 16; c++)
      votes[block + c] += (float)(guint16)(leaf[block + c] * leaf[block + c]);
}

static void predict(const HgmForest *forest, const HgmMatrix *features, guint start, guint end,
                    const HgmMatrix *scores) {
  const guint n_classes = forest->n_classes;
  for (guint t = 0; t < forest->n_loaded; t++)
    for (guint first = start; first < end; first += HGM_TREE_WALKS) {
      const float *rows[HGM_TREE_WALKS];
      guint32 leaves[HGM_TREE_WALKS];
      for (guint i = 0; i < HGM_TREE_WALKS; i++)
        rows[i] = hgm_matrix_row(features, MIN(first + i, end - 1));
      hgm_tree_walk(&forest->trees[t], rows, leaves);
      for (guint i = 0; i < MIN(HGM_TREE_WALKS, end - first); i++)
        add_leaf(forest->leaves[t] + (gsize)leaves[i] * n_classes, scores->stride,
                 hgm_matrix_row(scores, first + i));
    }

  for (guint row = start; row < end; row++) {
    float *votes = hgm_matrix_row(scores, row), sum = 0;
    for (guint c = 0; c < n_classes; c++)
      sum += votes[c];
    const float extra = SMOOTHING * sum + 1, scale = 1 / (sum + (float)n_classes * extra);
    for (guint c = 0; c < scores->stride; c++)
      votes[c] = c < n_classes ? (votes[c] + extra) * scale : 0;
  }
}

const HgmForestKernels HGM_KERNELS(hgm_forest_kernels) = {predict};
