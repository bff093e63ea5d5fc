/* SPDX-License-Identifier: MIT */

#include "classify/tree.h"

#include <string.h>

/* A node's split is chosen on at most this many of its samples, which are in random order. */
#define SAMPLES_TO_CHOOSE 2048

typedef struct {
  guint start, n_samples, depth;
} Pending;

typedef struct {
  const HgmShape *shape;
  const HgmTreeLimits *limits;
  HgmRandom *random;
  float n_log_n[SAMPLES_TO_CHOOSE + 1];
  guint32 above[HGM_MAX_CLASSES][HGM_TREE_MAX_CANDIDATES]; /* samples over each threshold */
} Grower;

typedef struct {
  guint feature;
  float threshold;
} Split;

/* The threshold lies between two samples' values, which suits a skewed feature better than a draw
 * between its least and its greatest. */
static Split random_split(Grower *grower, const HgmTreeSample *samples, guint n) {
  HgmRandom *random = grower->random;
  const guint feature = hgm_random_below(random, grower->shape->n_features);
  const float a = samples[hgm_random_below(random, n)].features[feature];
  const float b = samples[hgm_random_below(random, n)].features[feature];
  return (Split){feature, hgm_random_uniform(random, a, b)};
}

/* The candidate that leaves the least entropy, or a split on HGM_LEAF if none lowers it. */
static Split choose_split(Grower *grower, const HgmTreeSample *samples, guint n_samples) {
  const guint n = MIN(n_samples, SAMPLES_TO_CHOOSE), n_candidates = grower->limits->candidates;
  const guint least = MAX(1, (guint)((guint64)grower->limits->leaf_size * n / n_samples));
  const float *n_log_n = grower->n_log_n;
  guint totals[HGM_MAX_CLASSES] = {0}, present[HGM_MAX_CLASSES], n_present = 0;
  for (guint i = 0; i < n; i++)
    if (totals[samples[i].label]++ == 0)
      present[n_present++] = samples[i].label;
  Split best = {HGM_LEAF};
  if (n_present < 2)
    return best;

  Split splits[HGM_TREE_MAX_CANDIDATES];
  for (guint k = 0; k < n_candidates; k++)
    splits[k] = random_split(grower, samples, n);
  float least_entropy = n_log_n[n] - 1e-2F;
  for (guint c = 0; c < n_present; c++) {
    memset(grower->above[present[c]], 0, n_candidates * sizeof(guint32));
    least_entropy -= n_log_n[totals[present[c]]];
  }
  for (guint i = 0; i < n; i++) {
    guint32 *restrict above = grower->above[samples[i].label];
    for (guint k = 0; k < n_candidates; k++)
      above[k] += samples[i].features[splits[k].feature] > splits[k].threshold;
  }

  for (guint k = 0; k < n_candidates; k++) {
    guint n_above = 0;
    float entropy = 0;
    for (guint c = 0; c < n_present; c++) {
      const guint above = grower->above[present[c]][k];
      entropy -= n_log_n[above] + n_log_n[totals[present[c]] - above];
      n_above += above;
    }
    entropy += n_log_n[n_above] + n_log_n[n - n_above];
    if (entropy < least_entropy && MIN(n_above, n - n_above) >= least) {
      least_entropy = entropy;
      best = splits[k];
    }
  }
  return best;
}

/* Stable, to keep the order random. Returns how many go to the first child. */
static guint partition(HgmTreeSample *samples, guint n, Split split, HgmTreeSample *spare) {
  guint n_below = 0, n_above = 0;
  for (guint i = 0; i < n; i++) {
    const guint above = samples[i].features[split.feature] > split.threshold;
    samples[n_below] = spare[n_above] = samples[i];
    n_above += above;
    n_below += !above;
  }
  memcpy(samples + n_below, spare, n_above * sizeof *spare);
  return n_below;
}

HgmTreeShape hgm_tree_grow(HgmTreeSample *samples, guint n_samples, const HgmShape *shape,
                           const HgmTreeLimits *limits, HgmRandom *random) {
  g_autofree Grower *grower = g_new(Grower, 1);
  grower->shape = shape;
  grower->limits = limits;
  grower->random = random;
  for (guint n = 0; n <= SAMPLES_TO_CHOOSE; n++)
    grower->n_log_n[n] = (float)n * logf((float)MAX(n, 1));

  HgmTreeShape tree = {g_array_new(FALSE, FALSE, sizeof(guint16)),
                       g_array_new(FALSE, FALSE, sizeof(float))};
  g_autofree HgmTreeSample *spare = g_new(HgmTreeSample, n_samples);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Pending));
  g_array_append_val(queue, ((Pending){0, n_samples, 0}));
  for (guint i = 0; i < queue->len; i++) {
    const Pending node = g_array_index(queue, Pending, i);
    Split split = {HGM_LEAF};
    if (node.depth < limits->depth && node.n_samples >= 2 * limits->leaf_size &&
        queue->len + 2 < HGM_TREE_MAX_NODES)
      split = choose_split(grower, samples + node.start, node.n_samples);
    g_array_append_val(tree.features, (guint16){(guint16)split.feature});
    if (split.feature == HGM_LEAF)
      continue;
    g_array_append_val(tree.thresholds, split.threshold);
    const guint n_below = partition(samples + node.start, node.n_samples, split, spare);
    const Pending children[] = {{node.start, n_below, node.depth + 1},
                                {node.start + n_below, node.n_samples - n_below, node.depth + 1}};
    g_array_append_vals(queue, children, 2);
  }
  return tree;
}

gboolean hgm_tree_link(HgmTree *tree, const guint16 **features, const guint16 *features_end,
                       const float **thresholds, const float *thresholds_end, guint n_features) {
  const guint16 *tests = *features;
  *tree = (HgmTree){NULL};
  guint n_nodes = 1;
  for (guint i = 0, level_end = 1; i < n_nodes; i++) {
    if (tests + i >= features_end || (tests[i] >= n_features && tests[i] != HGM_LEAF))
      return FALSE;
    if (i == level_end) {
      tree->depth++;
      level_end = n_nodes;
    }
    n_nodes += tests[i] == HGM_LEAF ? 0 : 2;
  }
  if (n_nodes > HGM_TREE_MAX_NODES || tree->depth > HGM_TREE_MAX_DEPTH ||
      n_nodes / 2 > thresholds_end - *thresholds)
    return FALSE;

  tree->nodes = g_new(HgmNode, n_nodes);
  tree->leaf_of_node = g_new(guint32, n_nodes);
  for (guint i = 0, child = 1; i < n_nodes; i++) {
    tree->leaf_of_node[i] = tree->n_leaves;
    if (tests[i] == HGM_LEAF) {
      tree->nodes[i] = (HgmNode){INFINITY, i << HGM_FEATURE_BITS};
      tree->n_leaves++;
    } else {
      tree->nodes[i] = (HgmNode){*(*thresholds)++, child << HGM_FEATURE_BITS | tests[i]};
      child += 2;
    }
  }
  *features += n_nodes;
  return TRUE;
}

void hgm_tree_clear(HgmTree *tree) {
  g_free(tree->nodes);
  g_free(tree->leaf_of_node);
}
