/* SPDX-License-Identifier: MIT */

/* The forest against a walk of its stored form, and on problems whose answer is known. */

#include "classify/forest.h"

#include <string.h>

#include "model/part.h"
#include "support/check-main.h"
#include "support/methods.h"

extern const HgmClassifier hgm_forest;

enum {
  N_FEATURES = 5,
  N_CLASSES = 19,
  N_POINTS = 3001
};
static const HgmShape shape = {N_CLASSES, N_FEATURES};

static HgmMatrix *random_points(guint64 seed) {
  HgmRandom random = hgm_random_stream(seed, 0);
  HgmMatrix *points = hgm_matrix_new(N_POINTS, N_FEATURES);
  for (guint i = 0; i < N_POINTS * N_FEATURES; i++)
    hgm_matrix_row(points, i / N_FEATURES)[i % N_FEATURES] = hgm_random_uniform(&random, -1, 1);
  return points;
}

/* Two opposite quadrants are class 17. The other two are 70% class 0 and 30% class 1. */
static const float *truth_of(const float *point) {
  static const float pure[N_CLASSES] = {[17] = 10}, mixed[N_CLASSES] = {7, 3};
  return point[1] * point[3] > 0 ? pure : mixed;
}

static GVariant *grow(const char *settings, guint64 seed, guint n_threads) {
  g_autoptr(HgmMatrix) points = random_points(1);
  g_autofree HgmLesson *lessons = g_new(HgmLesson, N_POINTS);
  for (guint i = 0; i < N_POINTS; i++) {
    const float *point = hgm_matrix_row(points, i), *truth = truth_of(point);
    lessons[i] = (HgmLesson){point, truth, 10, 0, (guint8)hgm_argmax(truth, N_CLASSES)};
  }
  g_autofree gpointer self = method_configure(&hgm_forest.method, settings);
  return g_variant_ref_sink(hgm_forest.learn(self, &(HgmLessons){shape, N_POINTS, lessons},
                                             &(HgmTraining){seed, n_threads}));
}

static gboolean load(HgmPart *part, GVariant *learned) {
  *part = (HgmPart){&hgm_forest.method, method_configure(&hgm_forest.method, "trees=12")};
  return hgm_part_load(part, learned, &shape, NULL);
}

START_TEST(it_learns_quadrants_and_their_soft_labels) {
  g_autoptr(GVariant) learned = grow("trees=12\nbalance=0", 1, 1);
  g_auto(HgmPart) forest;
  ck_assert(load(&forest, learned));
  g_autoptr(HgmMatrix) points = random_points(2);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(2);
  g_autoptr(HgmMatrix) scores = hgm_classify(&forest, points, N_CLASSES, workspace);
  guint right = 0;
  for (guint i = 0; i < N_POINTS; i++) {
    const float *score = hgm_matrix_row(scores, i);
    right +=
        hgm_argmax(score, N_CLASSES) == hgm_argmax(truth_of(hgm_matrix_row(points, i)), N_CLASSES);
    ck_assert_float_gt(score[5], 0);
    if (score[0] > 0.3F)
      ck_assert_float_eq_tol(score[0] / (score[0] + score[1]), 0.7F, 0.01F);
  }
  ck_assert_uint_gt(right, N_POINTS * 95 / 100);
}
END_TEST

START_TEST(the_seed_decides_the_forest_and_the_threads_do_not) {
  g_autoptr(GVariant) one = grow("trees=3\ndepth=6", 1, 1);
  g_autoptr(GVariant) three = grow("trees=3\ndepth=6", 1, 3);
  g_autoptr(GVariant) other = grow("trees=3\ndepth=6", 2, 1);
  ck_assert(g_variant_equal(one, three));
  ck_assert(!g_variant_equal(one, other));
}
END_TEST

/* Walks the stored trees as docs/formats.md describes them. */
static void vote(GVariant *learned, const float *point, double *votes) {
  gsize n_nodes, unused;
  const guint16 *tests = hgm_unpack_array(learned, 0, 2, &n_nodes), *end = tests + n_nodes;
  const float *thresholds = hgm_unpack_array(learned, 1, 4, &unused);
  const guint8 *leaves = hgm_unpack_array(learned, 2, 1, &unused);
  while (tests < end) {
    gsize at = 0, splits = 0, node = 0;
    for (; node < 2 * splits + 1; node++) {
      const gboolean is_leaf = tests[node] == HGM_LEAF;
      for (guint c = 0; c < N_CLASSES && node == at && is_leaf; c++)
        votes[c] += pow(leaves[(node - splits) * N_CLASSES + c], 2);
      if (node == at && !is_leaf)
        at = 2 * splits + 1 + (point[tests[node]] > thresholds[splits]);
      splits += !is_leaf;
    }
    tests += node;
    thresholds += splits;
    leaves += (node - splits) * N_CLASSES;
  }
}

START_TEST(each_kernel_gives_the_mean_of_the_stored_leaves) {
  g_autoptr(GVariant) learned = grow("trees=3\ndepth=9", 1, 1);
  g_auto(HgmPart) forest;
  ck_assert(load(&forest, learned));
  g_autoptr(HgmMatrix) points = random_points(2);
  g_autoptr(HgmMatrix) scores = hgm_matrix_new(101, N_CLASSES);
  hgm_forest_kernels_for(_i)->predict(forest.self, points, 0, scores->n_rows, scores);
  for (guint i = 0; i < scores->n_rows; i++) {
    double votes[N_CLASSES] = {0};
    vote(learned, hgm_matrix_row(points, i), votes);
    for (guint c = 0; c < N_CLASSES; c++)
      ck_assert_double_eq_tol(hgm_matrix_row(scores, i)[c], votes[c] / (3 * 255 * 255), 0.02);
  }
}
END_TEST

static const struct {
  guint16 tests[4];
  guint n_nodes, n_splits, n_leaves;
  float threshold;
  gboolean valid;
} stored[] = {
    {{4, HGM_LEAF, HGM_LEAF}, 3, 1, 2, 0.5F, TRUE},
    {{5, HGM_LEAF, HGM_LEAF}, 3, 1, 2, 0.5F}, /* no such feature */
    {{4, HGM_LEAF, HGM_LEAF}, 3, 1, 2, NAN},
    {{4, HGM_LEAF, HGM_LEAF}, 3, 1, 1, 0.5F}, /* a leaf short */
    {{4, 4, HGM_LEAF}, 3, 1, 2, 0.5F},        /* children beyond the end */
    {{HGM_LEAF, HGM_LEAF}, 2, 1, 1, 0.5F},    /* more trees than leaves */
    {{0}, 0, 0, 0, 0},
};

START_TEST(malformed_trees_are_refused) {
  static const guint8 leaves[2 * N_CLASSES];
  GVariant *fields[] = {hgm_pack_array("q", stored[_i].tests, stored[_i].n_nodes, 2),
                        hgm_pack_floats(&stored[_i].threshold, stored[_i].n_splits),
                        hgm_pack_array("y", leaves, (gsize)stored[_i].n_leaves * N_CLASSES, 1)};
  g_auto(HgmPart) forest;
  ck_assert_int_eq(load(&forest, g_variant_new_tuple(fields, 3)), stored[_i].valid);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, it_learns_quadrants_and_their_soft_labels);
  tcase_add_test(tests, the_seed_decides_the_forest_and_the_threads_do_not);
  tcase_add_loop_test(tests, each_kernel_gives_the_mean_of_the_stored_leaves, 0,
                      (int)hgm_cpu_isa() + 1);
  tcase_add_loop_test(tests, malformed_trees_are_refused, 0, G_N_ELEMENTS(stored));
}
