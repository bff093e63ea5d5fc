/* SPDX-License-Identifier: MIT */

/* Whole models: training, the structures, and the file. */

#include <string.h>

#include "base/sealed.h"
#include "hgm/error.h"
#include "infer/score-kernels.h"
#include "model/model-file.h"
#include "model/model-private.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/streets.h"

#define RECIPE                                                                                     \
  "[recipe]\nsegmenter=superpixels\nfeatures=summary\n"                                            \
  "potentials=location,boundary,parent-contrast,parent-table\n"                                    \
  "[forest]\ntrees=3\ndepth=10\n[location]\ncells=8\n"

static HgmModel *train(const char *recipe, guint n_pictures, guint64 seed, guint n_threads) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, n_pictures);
  g_autoptr(GError) error = NULL;
  HgmModel *model = streets_train(recipe, corpus, &(HgmTraining){seed, n_threads}, &error);
  ck_assert_msg(model, "%s", error->message);
  return model;
}

START_TEST(context_improves_on_regions_and_confidences_are_true) {
  g_autoptr(HgmModel) model = train(RECIPE, 15, 1, 2);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 15);
  const double alone = streets_accuracy(model, unseen, "regions");
  ck_assert_double_gt(alone, 0.7);
  for (HgmStructure s = HGM_STRUCTURE_FLAT; s < HGM_N_STRUCTURES; s++)
    ck_assert_double_gt(streets_accuracy(model, unseen, hgm_structures[s].name), alone);

  double confidence = 0;
  for (guint s = 0; s < 15; s++) {
    g_autoptr(HgmScene) scene = streets_label(model, hgm_corpus_sample(unseen, s), NULL, 1);
    for (guint i = 0; i < 160 * 120; i++)
      confidence += scene->labelling->confidences[scene->hierarchy->ids[i]];
  }
  ck_assert_double_eq_tol(confidence / (15 * 160 * 120), streets_accuracy(model, unseen, NULL),
                          0.05);
}
END_TEST

START_TEST(the_same_seed_gives_the_same_file_and_it_opens_whole) {
  g_autoptr(HgmModel) one = train(RECIPE "[inference]\nobjective=iou\n", 3, 7, 1);
  g_autoptr(HgmModel) three = train(RECIPE "[inference]\nobjective=iou\n", 3, 7, 3);
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(one);
  g_autoptr(GBytes) again = hgm_model_to_bytes(three);
  ck_assert(g_bytes_equal(bytes, again));

  g_autoptr(HgmModel) opened = hgm_model_from_bytes(bytes, NULL);
  g_autoptr(HgmModel) shared = hgm_model_from_bytes(again, NULL);
  ck_assert_ptr_eq(opened, shared);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 1);
  g_autoptr(HgmScene) before = streets_label(one, hgm_corpus_sample(unseen, 0), NULL, 1);
  g_autoptr(HgmScene) after = streets_label(opened, hgm_corpus_sample(unseen, 0), NULL, 4);
  ck_assert_mem_eq(before->labelling->map, after->labelling->map, (gsize)160 * 120);
  ck_assert_double_eq(before->labelling->energy, after->labelling->energy);
}
END_TEST

START_TEST(a_fixed_weight_is_kept_and_one_picture_is_enough) {
  g_autoptr(HgmModel) model = train(RECIPE "[inference]\nalpha=0.7\n", 1, 1, 1);
  ck_assert_float_eq(model->tuning.weights[HGM_STRUCTURE_HMGM].alpha, 0.7F);
  ck_assert_float_eq(model->tuning.weights[HGM_STRUCTURE_TREE].alpha, 0);
  g_autoptr(HgmCorpus) seen = streets_corpus(1, 1);
  ck_assert_double_gt(streets_accuracy(model, seen, NULL), 0.75);
}
END_TEST

/* Most pictures only say "road or sky". Taking that for either class, or for both alike, would
 * outvote the few that tell them apart. */
START_TEST(a_set_is_shared_out_as_other_pictures_teach) {
  enum {
    ROAD = 3,
    SKY = 5
  };
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 2);
  streets_add(corpus, 3, 8, 1);
  const guint set = hgm_corpus_label(corpus, (const guint8[13]){[ROAD] = 1, [SKY] = 1});
  for (guint s = 2; s < 10; s++)
    for (guint8 *t = hgm_corpus_sample(corpus, s)->truth, *end = t + 19200; t < end; t++)
      *t = *t == ROAD || *t == SKY ? set : *t;
  g_autoptr(HgmModel) model = streets_train(RECIPE, corpus, &(HgmTraining){1, 1}, NULL);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 1);
  g_autoptr(HgmScene) scene = streets_label(model, hgm_corpus_sample(unseen, 0), NULL, 1);
  const float *top = hgm_matrix_row(scene->scores, scene->hierarchy->ids[80]);
  const float *bottom = hgm_matrix_row(scene->scores, scene->hierarchy->ids[119 * 160 + 80]);
  ck_assert_float_gt(top[SKY], 10 * top[ROAD]);
  ck_assert_float_gt(bottom[ROAD], 10 * bottom[SKY]);
}
END_TEST

START_TEST(pictures_without_labels_are_refused) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 1);
  memset(hgm_corpus_sample(corpus, 0)->truth, HGM_UNLABELLED, (gsize)160 * 120);
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(streets_train(RECIPE, corpus, &(HgmTraining){1, 1}, &error));
  ck_assert_ptr_nonnull(strstr(error->message, "no pixel is labelled"));
}
END_TEST

/* Three stripes of one colour, which the scores leave undecided: E1 is 3 log 2, and each of the two
 * borders costs alpha (1 + 4) / ((1 + 2) / 2) where the labels differ. */
START_TEST(the_contrast_energy_is_that_of_the_thesis) {
  extern const HgmPotential hgm_contrast_potential;
  g_autoptr(HgmImage) image = image_of_colour(18, 16, 0x336699);
  guint32 ids[18 * 16];
  for (guint i = 0; i < G_N_ELEMENTS(ids); i++)
    ids[i] = i % 18 / 6;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmHierarchy) hierarchy = hgm_hierarchy_new(image, ids, 1, workspace);
  g_autoptr(HgmMatrix) scores = hgm_matrix_new(3, 2);
  for (guint i = 0; i < 6; i++)
    hgm_matrix_row(scores, i / 2)[i % 2] = 0.5F;
  const HgmGraphicalModel model = {HGM_STRUCTURE_FLAT,
                                   (const HgmPart[]){{&hgm_contrast_potential.method}, {NULL}},
                                   {0.6F},
                                   (const float[16]){0}};
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  HgmSolution solution;
  ck_assert(hgm_minimise(&model, &(HgmScene){.hierarchy = hierarchy}, scores, energy, workspace,
                         (guint8[3]){0}, &solution, NULL));
  ck_assert_double_eq_tol(solution.energy, 3 * G_LN2, 1e-4);
  ck_assert_double_eq_tol(hgm_energy_evaluate(energy, (const guint8[]){0, 1, 0}), 3 * G_LN2 + 4,
                          1e-4);
}
END_TEST

START_TEST(each_kernel_takes_logarithms) {
  g_autoptr(HgmMatrix) scores = hgm_matrix_new(40, 19);
  g_autoptr(HgmMatrix) costs = hgm_matrix_new(40, 19);
  for (guint i = 0; i < 40 * 19; i++)
    hgm_matrix_row(scores, i / 19)[i % 19] = powf(0.985F, (float)i);
  const float biases[32] = {[18] = 1};
  hgm_score_kernels_for(_i)->costs(scores, biases, costs);
  for (guint i = 0; i < 40 * 32; i++)
    ck_assert_float_eq_tol(costs->values[i],
                           i % 32 < 19 ? -logf(scores->values[i]) - biases[i % 32] : 0, 1e-4F);
}
END_TEST

START_TEST(a_damaged_file_is_named_as_such) {
  static const struct {
    gsize changed, cut;
    const char *cause;
  } faults[] = {
      {0, 0, "not an hgm model"}, {8, 0, "Upgrade hgm"}, {200, 0, "checksum"}, {0, 1, "cut short"}};
  g_autoptr(HgmModel) model = train(RECIPE, 1, 1, 1);
  gsize size;
  g_autofree guint8 *file = g_bytes_unref_to_data(hgm_model_to_bytes(model), &size);
  file[faults[_i].changed] += !faults[_i].cut;
  g_autoptr(GBytes) bytes = g_bytes_new(file, size - faults[_i].cut);
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(hgm_model_from_bytes(bytes, &error));
  ck_assert_ptr_nonnull(strstr(error->message, faults[_i].cause));
}
END_TEST

/* Overwrites a few bytes and seals the file again. It must be refused, or else label a picture. */
START_TEST(hostile_contents_under_a_valid_checksum_do_no_harm) {
  g_autoptr(HgmModel) model = train(RECIPE, 1, 1, 1);
  g_autoptr(HgmCorpus) corpus = streets_corpus(9, 1);
  g_autoptr(GBytes) file = hgm_model_to_bytes(model);
  const gsize size = g_bytes_get_size(file) - HGM_SEAL_HEADER_SIZE;
  guint n_refused = 0;
  for (gsize at = 0; at + 4 <= size; at += size / 150) {
    g_autofree guint8 *payload =
        g_memdup2((const guint8 *)g_bytes_get_data(file, NULL) + HGM_SEAL_HEADER_SIZE, size);
    memset(payload + at, at % 2 ? 0xff : 0x7f, 4);
    g_autoptr(GBytes) hostile =
        hgm_seal(&(HgmSeal){"HGMMODEL", 1}, hgm_pack_array("y", payload, size, 1));
    g_autoptr(HgmModel) opened = hgm_model_from_bytes(hostile, NULL);
    n_refused += !opened;
    g_autoptr(HgmScene) scene =
        opened ? streets_label(opened, hgm_corpus_sample(corpus, 0), NULL, 1) : NULL;
    ck_assert(!scene || isfinite(scene->labelling->energy));
  }
  ck_assert_uint_gt(n_refused, 50);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, context_improves_on_regions_and_confidences_are_true);
  tcase_add_test(tests, the_same_seed_gives_the_same_file_and_it_opens_whole);
  tcase_add_test(tests, a_fixed_weight_is_kept_and_one_picture_is_enough);
  tcase_add_test(tests, a_set_is_shared_out_as_other_pictures_teach);
  tcase_add_test(tests, pictures_without_labels_are_refused);
  tcase_add_test(tests, the_contrast_energy_is_that_of_the_thesis);
  tcase_add_loop_test(tests, each_kernel_takes_logarithms, 0, (int)hgm_cpu_isa() + 1);
  tcase_add_loop_test(tests, a_damaged_file_is_named_as_such, 0, 4);
  tcase_add_test(tests, hostile_contents_under_a_valid_checksum_do_no_harm);
}
