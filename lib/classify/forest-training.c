/* SPDX-License-Identifier: MIT */

/* Each tree takes its shape from a random subset of the regions, and then its leaves from a far
 * larger one, with their soft labels (Shotton, Johnson and Cipolla, "Semantic Texton Forests").
 *
 * A region counts by the square root of its area: large ones decide more pixels, but must not drown
 * the fine level. A class counts by its share to the power -balance. */

#include <string.h>

#include "base/parallel.h"
#include "classify/forest.h"

#define LEAF_SAMPLES 4 /* for each one of the subset */
#define ROUGH_TREES 32

typedef struct {
  HgmTreeShape shape;
  GByteArray *leaves;
} Grown;

typedef struct {
  const HgmForest *forest;
  const HgmLessons *lessons;
  const HgmTraining *training;
  float class_weights[HGM_MAX_CLASSES];
  double *cumulative; /* weight of the lessons up to and including each */
  Grown *trees;
  guint n_trees, subset;
  gint n_done;
} Growth;

/* Writes the lesson's weight in each class to @weights, and returns their sum. */
static float weigh(const Growth *growth, const HgmLesson *lesson, float *weights) {
  const float per_pixel = 1 / sqrtf(lesson->area);
  float sum = 0;
  for (guint c = 0; c < growth->lessons->shape.n_classes; c++)
    sum += weights[c] = lesson->pixels[c] * growth->class_weights[c] * per_pixel;
  return sum;
}

static void weigh_lessons(Growth *growth) {
  const HgmLessons *lessons = growth->lessons;
  double totals[HGM_MAX_CLASSES] = {0}, total = 0;
  for (const HgmLesson *l = lessons->lessons; l < lessons->lessons + lessons->n_lessons; l++) {
    for (guint c = 0; c < lessons->shape.n_classes; c++)
      totals[c] += l->pixels[c];
    total += l->area;
  }
  for (guint c = 0; c < lessons->shape.n_classes; c++)
    growth->class_weights[c] = powf((float)MAX(totals[c] / total, 1e-4), -growth->forest->balance);

  total = 0;
  for (guint i = 0; i < lessons->n_lessons; i++)
    growth->cumulative[i] = total +=
        weigh(growth, &lessons->lessons[i], (float[HGM_MAX_CLASSES]){0});
}

/* Draws @n lessons by weight, one from each of @n equal slices, so they come in memory order. */
static const HgmLesson **draw(const Growth *growth, guint n, HgmRandom *random) {
  const guint last = growth->lessons->n_lessons - 1;
  const HgmLesson **drawn = g_new(const HgmLesson *, n);
  for (guint i = 0, at = 0; i < n; i++) {
    const double point =
        (i + (double)hgm_random_uniform(random, 0, 1)) * growth->cumulative[last] / n;
    while (at < last && growth->cumulative[at] <= point)
      at++;
    drawn[i] = &growth->lessons->lessons[at];
  }
  return drawn;
}

static HgmTreeShape grow_shape(const Growth *growth, HgmRandom *random) {
  const HgmShape *shape = &growth->lessons->shape;
  g_autofree const HgmLesson **drawn = draw(growth, growth->subset, random);
  g_autofree HgmTreeSample *samples = g_new(HgmTreeSample, growth->subset);
  for (guint i = 0; i < growth->subset; i++) {
    float weights[HGM_MAX_CLASSES];
    float rest = hgm_random_uniform(random, 0, weigh(growth, drawn[i], weights));
    guint label = 0;
    while (label < shape->n_classes && (rest -= weights[label]) >= 0)
      label++;
    const guint place = hgm_random_below(random, i + 1);
    samples[i] = samples[place];
    samples[place] =
        (HgmTreeSample){drawn[i]->features, label < shape->n_classes ? label : drawn[i]->majority};
  }
  return hgm_tree_grow(samples, growth->subset, shape, &growth->forest->limits, random);
}

static void count_leaves(const Growth *growth, const HgmTree *tree, HgmRandom *random,
                         const HgmMatrix *counts) {
  const guint n = hgm_padded(LEAF_SAMPLES * growth->subset);
  g_autofree const HgmLesson **drawn = draw(growth, n, random);
  for (guint first = 0; first < n; first += HGM_TREE_WALKS) {
    const float *rows[HGM_TREE_WALKS];
    guint32 leaves[HGM_TREE_WALKS];
    for (guint i = 0; i < HGM_TREE_WALKS; i++)
      rows[i] = drawn[first + i]->features;
    hgm_tree_walk(tree, rows, leaves);
    for (guint i = 0; i < HGM_TREE_WALKS; i++) {
      float weights[HGM_MAX_CLASSES], *leaf = hgm_matrix_row(counts, leaves[i]);
      const float scale = 1 / weigh(growth, drawn[first + i], weights);
      for (guint c = 0; c < counts->n_columns; c++)
        leaf[c] += weights[c] * scale;
    }
  }
}

/* A leaf that no sample reaches stays zero, and so abstains. */
static GByteArray *fill_leaves(const Growth *growth, const HgmTreeShape *shape, HgmRandom *random) {
  const guint n_classes = growth->lessons->shape.n_classes;
  const guint16 *features = (const guint16 *)shape->features->data;
  const float *thresholds = (const float *)shape->thresholds->data;
  HgmTree tree;
  hgm_tree_link(&tree, &features, features + shape->features->len, &thresholds,
                thresholds + shape->thresholds->len, growth->lessons->shape.n_features);
  g_autoptr(HgmMatrix) counts = hgm_matrix_new(tree.n_leaves, n_classes);
  count_leaves(growth, &tree, random, counts);
  hgm_tree_clear(&tree);

  GByteArray *leaves = g_byte_array_set_size(g_byte_array_new(), counts->n_rows * n_classes);
  for (guint leaf = 0; leaf < counts->n_rows; leaf++) {
    const float *row = hgm_matrix_row(counts, leaf);
    float sum = 1e-9F;
    for (guint c = 0; c < n_classes; c++)
      sum += row[c];
    for (guint c = 0; c < n_classes; c++)
      leaves->data[leaf * n_classes + c] = (guint8)lrintf(255 * sqrtf(row[c] / sum));
  }
  return leaves;
}

static void grow_tree(guint job, guint worker, gpointer data) {
  Growth *growth = data;
  HgmRandom random = hgm_random_stream(growth->training->seed, job);
  Grown *tree = &growth->trees[job];
  tree->shape = grow_shape(growth, &random);
  tree->leaves = fill_leaves(growth, &tree->shape, &random);
  hgm_training_report(growth->training, "growing trees",
                      (guint)g_atomic_int_add(&growth->n_done, 1) + 1, growth->n_trees);
}

GVariant *hgm_forest_learn(gconstpointer self, const HgmLessons *lessons,
                           const HgmTraining *training) {
  const HgmForest *forest = self;
  g_autofree double *cumulative = g_new(double, lessons->n_lessons);
  g_autofree Grown *trees = g_new(Grown, forest->n_trees);
  Growth growth = {.forest = forest,
                   .lessons = lessons,
                   .training = training,
                   .cumulative = cumulative,
                   .trees = trees,
                   .n_trees = lessons->rough ? MIN(forest->n_trees, ROUGH_TREES) : forest->n_trees,
                   .subset = MIN(forest->subset, lessons->n_lessons)};
  weigh_lessons(&growth);
  hgm_parallel_for(training->n_threads, growth.n_trees, grow_tree, &growth);

  g_autoptr(GArray) features = g_array_new(FALSE, FALSE, sizeof(guint16));
  g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(float));
  g_autoptr(GByteArray) leaves = g_byte_array_new();
  for (const Grown *tree = trees; tree < trees + growth.n_trees; tree++) {
    g_array_append_vals(features, tree->shape.features->data, tree->shape.features->len);
    g_array_append_vals(thresholds, tree->shape.thresholds->data, tree->shape.thresholds->len);
    g_byte_array_append(leaves, tree->leaves->data, tree->leaves->len);
    g_array_unref(tree->shape.features);
    g_array_unref(tree->shape.thresholds);
    g_byte_array_unref(tree->leaves);
  }
  GVariant *fields[] = {hgm_pack_array("q", features->data, features->len, sizeof(guint16)),
                        hgm_pack_floats((const float *)thresholds->data, thresholds->len),
                        hgm_pack_array("y", leaves->data, leaves->len, 1)};
  return g_variant_new_tuple(fields, G_N_ELEMENTS(fields));
}
