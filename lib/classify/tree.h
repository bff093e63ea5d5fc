/* SPDX-License-Identifier: MIT */

/* One decision tree, as it is stored and as it is run. */

#pragma once

#include "base/random.h"
#include "classify/classifier.h"

#define HGM_TREE_MAX_DEPTH 40
#define HGM_TREE_MAX_CANDIDATES 256
#define HGM_LEAF G_MAXUINT16

/* Nodes are stored breadth first. The children of the kth split are then nodes 2k + 1 and 2k + 2,
 * so no link is stored, and none can form a cycle. */
typedef struct {
  GArray *features;   /* guint16 for each node: the feature that it tests, or HGM_LEAF */
  GArray *thresholds; /* a float for each split: larger values go to the second child */
} HgmTreeShape;

typedef struct {
  guint depth, leaf_size; /* the most levels of splits, and the fewest samples in a leaf */
  guint candidates;       /* random splits tried at a node */
} HgmTreeLimits;

/* A row of features with one class, drawn from a lesson's. */
typedef struct {
  const float *features;
  guint label;
} HgmTreeSample;

/* Grows an extremely randomised tree (Geurts, Ernst and Wehenkel). Reorders @samples. */
HgmTreeShape hgm_tree_grow(HgmTreeSample *samples, guint n_samples, const HgmShape *shape,
                           const HgmTreeLimits *limits, HgmRandom *random);

/* A leaf leads to itself, so that a walk needs no test for its end. */
typedef struct {
  float threshold;
  guint32 step; /* the feature in the low HGM_FEATURE_BITS, and the first child above them */
} HgmNode;

#define HGM_FEATURE_BITS 12
#define HGM_TREE_MAX_NODES (1U << (32 - HGM_FEATURE_BITS))

typedef struct {
  HgmNode *nodes;
  guint32 *leaf_of_node;
  guint n_leaves, depth;
} HgmTree;

/* Links up the tree that starts at @features and @thresholds, and moves them past it. Fails if it
 * overruns their ends, or tests a feature beyond @n_features. Clear @tree whatever the result. */
gboolean hgm_tree_link(HgmTree *tree, const guint16 **features, const guint16 *features_end,
                       const float **thresholds, const float *thresholds_end, guint n_features);
void hgm_tree_clear(HgmTree *tree);

/* Walks are taken this many at a time, so that one's loads hide behind another's. */
#define HGM_TREE_WALKS 8

/* The leaf that each of HGM_TREE_WALKS rows reaches. */
static inline void hgm_tree_walk(const HgmTree *tree, const float *const *rows, guint32 *leaves) {
  const HgmNode *nodes = tree->nodes;
  gsize at[HGM_TREE_WALKS] = {0};
  for (guint level = 0; level < tree->depth; level++)
#pragma GCC unroll 8
    for (guint i = 0; i < HGM_TREE_WALKS; i++) {
      const HgmNode node = nodes[at[i]];
      at[i] = (node.step >> HGM_FEATURE_BITS) +
              (rows[i][node.step % (1U << HGM_FEATURE_BITS)] > node.threshold);
    }
  for (guint i = 0; i < HGM_TREE_WALKS; i++)
    leaves[i] = tree->leaf_of_node[at[i]];
}
