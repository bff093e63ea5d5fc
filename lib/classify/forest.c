/* SPDX-License-Identifier: MIT */

#include "classify/forest.h"

#include <float.h>
#include <string.h>

#include "base/parallel.h"
#include "hgm/error.h"

/* Regions go through the forest a block at a time, and a block a tree at a time: the block's
 * features and one tree then share the cache. */
#define BLOCK_BYTES (192 * 1024)

static const HgmParam params[] = {
    {"trees", HGM_PARAM_UINT, offsetof(HgmForest, n_trees), "24", 1, HGM_FOREST_MAX_TREES},
    {"depth", HGM_PARAM_UINT, offsetof(HgmForest, limits.depth), "16", 1, HGM_TREE_MAX_DEPTH},
    {"leaf-size", HGM_PARAM_UINT, offsetof(HgmForest, limits.leaf_size), "4", 1, 1e6},
    {"candidates", HGM_PARAM_UINT, offsetof(HgmForest, limits.candidates), "32", 1,
     HGM_TREE_MAX_CANDIDATES},
    {"subset", HGM_PARAM_UINT, offsetof(HgmForest, subset), "20000", 1, 1e7},
    {"balance", HGM_PARAM_FLOAT, offsetof(HgmForest, balance), "0.2", 0, 1},
    {NULL},
};

static gboolean load(gpointer self, GVariant *learned, const HgmShape *shape, GError **error) {
  HgmForest *forest = self;
  gsize n_nodes, n_splits, n_bytes;
  const guint16 *features = hgm_unpack_array(learned, 0, sizeof *features, &n_nodes);
  hgm_unpack_array(learned, 1, sizeof(float), &n_splits);
  const float *thresholds = hgm_unpack_floats(learned, 1, n_splits, FLT_MAX, error);
  const guint8 *leaves = hgm_unpack_array(learned, 2, 1, &n_bytes);
  if (!thresholds)
    return FALSE;
  if (n_nodes <= n_splits || n_bytes != (n_nodes - n_splits) * shape->n_classes)
    return hgm_fail(error, HGM_ERROR_INVALID, "its leaves do not match its trees.");

  forest->n_classes = shape->n_classes;
  forest->trees = g_new0(HgmTree, forest->n_trees);
  forest->leaves = g_new(const guint8 *, forest->n_trees);
  forest->leaf_memory = memcpy(g_malloc0(n_bytes + HGM_ALIGNMENT), leaves, n_bytes);
  const guint16 *features_end = features + n_nodes;
  const float *thresholds_end = thresholds + n_splits;
  for (leaves = forest->leaf_memory; features < features_end;) {
    if (forest->n_loaded == forest->n_trees)
      return hgm_fail(error, HGM_ERROR_INVALID, "it has more trees than its recipe says.");
    forest->leaves[forest->n_loaded] = leaves;
    HgmTree *tree = &forest->trees[forest->n_loaded++];
    if (!hgm_tree_link(tree, &features, features_end, &thresholds, thresholds_end,
                       shape->n_features))
      return hgm_fail(error, HGM_ERROR_INVALID, "tree %u is malformed.", forest->n_loaded);
    leaves += (gsize)tree->n_leaves * shape->n_classes;
  }
  return thresholds == thresholds_end ||
         hgm_fail(error, HGM_ERROR_INVALID, "its thresholds do not match its trees.");
}

static void clear(gpointer self) {
  HgmForest *forest = self;
  for (guint t = 0; t < forest->n_loaded; t++)
    hgm_tree_clear(&forest->trees[t]);
  g_free(forest->trees);
  g_free(forest->leaves);
  g_free(forest->leaf_memory);
}

typedef struct {
  const HgmForest *forest;
  const HgmMatrix *features, *scores;
  guint block;
} Prediction;

static void predict_block(guint job, guint worker, gpointer data) {
  const Prediction *p = data;
  hgm_forest_kernels()->predict(p->forest, p->features, job * p->block,
                                MIN((job + 1) * p->block, p->scores->n_rows), p->scores);
}

static void predict(gconstpointer self, const HgmMatrix *features, HgmWorkspace *workspace,
                    const HgmMatrix *scores) {
  const guint block = hgm_padded(BLOCK_BYTES / (features->stride * sizeof(float)));
  hgm_parallel_for(hgm_workspace_threads(workspace), (scores->n_rows + block - 1) / block,
                   predict_block, &(Prediction){self, features, scores, block});
}

const HgmClassifier hgm_forest = {
    {"forest", sizeof(HgmForest), params, HGM_FOREST_TYPE, load, clear},
    predict,
    hgm_forest_learn,
};
