/* SPDX-License-Identifier: MIT */

#include "classify/forest.h"

#include "base/vector.h"

/* Added to every class, so that no label is forbidden for ever. */
#define SMOOTHING 5e-4F

static inline void add_leaf(const guint8 *restrict leaf, guint stride, float *restrict votes) {
  for (gsize c = 0; c < stride; c += HGM_LANES) {
    const HgmFloats root = hgm_floats(hgm_load_bytes(leaf + c));
    hgm_store(votes + c, hgm_load(votes + c) + root * root);
  }
}

/* GCC drops a call that only prefetches, unless it is inlined first. */
G_ALWAYS_INLINE static inline void prefetch(gconstpointer memory, gsize start, gsize end) {
  for (gsize at = start; at < end; at += HGM_ALIGNMENT)
    __builtin_prefetch((const char *)memory + at, 0, 2);
}

/* Starts to load the part of tree @t that goes with rows @first onwards, of @n_rows. A tree loaded
 * in order, while the one before it is walked, costs under half of one loaded by the walks. */
G_ALWAYS_INLINE static inline void prefetch_tree(const HgmForest *forest, guint t, gsize first,
                                                 gsize n_rows) {
  const HgmTree *tree = &forest->trees[t];
  const gsize from = tree->n_leaves * first / n_rows;
  const gsize to = tree->n_leaves * MIN(first + HGM_TREE_WALKS, n_rows) / n_rows;
  prefetch(tree->nodes, 2 * from * sizeof(HgmNode), 2 * to * sizeof(HgmNode));
  prefetch(tree->leaf_of_node, 2 * from * sizeof(guint32), 2 * to * sizeof(guint32));
  prefetch(forest->leaves[t], from * forest->n_classes, to * forest->n_classes);
}

static void predict(const HgmForest *forest, const HgmMatrix *features, guint start, guint end,
                    const HgmMatrix *scores) {
  const guint n_classes = forest->n_classes;
  for (guint t = 0; t < forest->n_loaded; t++)
    for (guint first = start; first < end; first += HGM_TREE_WALKS) {
      if (t + 1 < forest->n_loaded)
        prefetch_tree(forest, t + 1, first - start, end - start);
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
    for (guint c = 0; c < scores->stride; c += HGM_LANES)
      hgm_store(votes + c, hgm_where(hgm_ramp((float)c) < (float)n_classes,
                                     (hgm_load(votes + c) + extra) * scale));
  }
}

const HgmForestKernels HGM_KERNELS(hgm_forest_kernels) = {predict};
