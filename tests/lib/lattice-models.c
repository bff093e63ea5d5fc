/* SPDX-License-Identifier: MIT */

/* The lattice models, trained on drawn streets. */

#include <string.h>

#include "base/standard.h"
#include "classify/parametric.h"
#include "classify/perceptron.h"
#include "hgm/error.h"
#include "infer/pseudo-likelihood.h"
#include "model/model-file.h"
#include "model/model-private.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/streets.h"
#include "train/examples.h"

enum {
  MRF,
  DRF,
  MCRF,
  N_MODELS
};

#define START "[recipe]\nsegmenter=grid\nfeatures=filters\nanalysis-size=19200\n"
#define GRID "[grid]\nblock=8\n[filters]\nwindows=8,8,8\n[inference]\nstructure=flat\n"

/* Their classifiers see one block only, which leaves much for the potentials to put right. */
static const char *const recipes[N_MODELS] = {
    START "classifier=gaussians\npotentials=auto-model\n[gaussians]\ncomponents=2\n" GRID,
    START "classifier=logistic\npotentials=interaction\n[logistic]\npaired=4\nsteps=100\n" GRID
          "solver=icm\n",
    START "classifier=perceptron\npotentials=patterns\n[perceptron]\nunits=8\nsteps=100\n"
          "[patterns]\ncell=8\nregional-units=8\nsteps=400\n" GRID "solver=gibbs\n",
};

static HgmModel *train(guint which, const HgmCorpus *corpus, guint n_threads) {
  g_autoptr(GError) error = NULL;
  HgmModel *model = streets_train(recipes[which], corpus, &(HgmTraining){1, n_threads}, &error);
  ck_assert_msg(model, "%s", error ? error->message : "");
  return model;
}

START_TEST(the_field_beats_its_classifier) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 12), unseen = streets_corpus(100, 8);
  g_autoptr(HgmModel) trained = train(_i, corpus, 1);
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(trained);
  g_autoptr(HgmModel) model = hgm_model_from_bytes(bytes, NULL);
  const double alone = streets_accuracy(model, unseen, "regions");
  ck_assert_double_gt(alone, 0.6);
  ck_assert_double_gt(streets_accuracy(model, unseen, NULL), alone + 0.005);
}
END_TEST

START_TEST(threads_change_nothing) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 2);
  g_autoptr(HgmModel) one = train(_i, corpus, 1), three = train(_i, corpus, 3);
  g_autoptr(GBytes) a = hgm_model_to_bytes(one), b = hgm_model_to_bytes(three);
  ck_assert(g_bytes_equal(a, b));
}
END_TEST

/* A model, and a picture of which a corner is unlabelled, with its scores. */
typedef struct {
  HgmCorpus *corpus;
  HgmModel *model;
  HgmExamples examples;
} Fixture;

static Fixture fixture_new(guint which) {
  Fixture f = {streets_corpus(1, 1)};
  for (guint y = 0; y < 40; y++)
    memset(hgm_corpus_sample(f.corpus, 0)->truth + 160 * y, HGM_UNLABELLED, 40);
  const HgmTraining training = {1, 1};
  f.model = train(which, f.corpus, 1);
  f.examples = hgm_examples_new(f.model, f.corpus, &training);
  hgm_examples_classify(&f.examples, HGM_NO_FOLD, &f.model->parts.classifier, &training);
  return f;
}

static void fixture_clear(Fixture *f) {
  hgm_examples_clear(&f->examples);
  hgm_model_unref(f->model);
  hgm_corpus_free(f->corpus);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

/* Compares every derivative of @loss with a central difference, at random weights. */
static void check_gradients(HgmObjective loss, gconstpointer data, const guint shapes[2][2],
                            float step) {
  HgmRandom random = hgm_random_stream(5, 0);
  g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)hgm_matrix_unref);
  for (guint i = 0; i < 6; i++)
    g_ptr_array_add(
        owned, hgm_random_weights(shapes[i % 2][0], shapes[i % 2][1], i < 2 ? 0.2F : 0, &random));
  HgmMatrix **weights = (HgmMatrix **)owned->pdata, **gradients = weights + 2,
            **unread = weights + 4;
  loss(data, weights, gradients, &(HgmRandom){9});
  for (guint m = 0; m < 2; m++)
    for (guint i = 0; i < shapes[m][0] * shapes[m][1]; i++) {
      const guint at = i / shapes[m][1] * weights[m]->stride + i % shapes[m][1];
      const float kept = weights[m]->values[at], derivative = gradients[m]->values[at];
      weights[m]->values[at] = kept + step;
      const double above = loss(data, weights, unread, &(HgmRandom){9});
      weights[m]->values[at] = kept - step;
      const double below = loss(data, weights, unread, &(HgmRandom){9});
      weights[m]->values[at] = kept;
      ck_assert_double_eq_tol((above - below) / (2 * step), derivative,
                              0.01 + 0.005 * fabsf(derivative));
    }
}

static HgmMatrix *standard_of(const Fixture *f) {
  return hgm_standard_unpack(f->model->parts.potentials[0].learned, 2, f->model->shape.n_features,
                             NULL);
}

START_TEST(pseudo_likelihood_gradients_match_finite_differences) {
  g_auto(Fixture) f = fixture_new(DRF);
  const HgmShape shape = f.model->shape;
  g_autoptr(HgmMatrix) standard = standard_of(&f);
  check_gradients(hgm_auto_model_loss, &f.examples,
                  (const guint[2][2]){{1, shape.n_classes}, {1, 2}}, 0.01F);
  check_gradients(hgm_interaction_loss, &(HgmInteractionTask){&f.examples, standard},
                  (const guint[2][2]){{1, 2 + 2 * shape.n_features}, {1, 2}}, 0.01F);
}
END_TEST

START_TEST(perceptron_gradients_match_finite_differences) {
  static const float pixels[][3] = {{1, 0, 0}, {0.25F, 0.75F, 0}, {0, 0, 1}};
  HgmRandom random = hgm_random_stream(1, 0);
  g_autoptr(HgmMatrix) features = hgm_random_weights(6, 4, 1, &random);
  HgmLesson lessons[6];
  for (guint i = 0; i < 6; i++)
    lessons[i] = (HgmLesson){hgm_matrix_row(features, i), pixels[i % 3], 1};
  const HgmLessons all = {{3, 4}, 6, lessons};
  g_autoptr(HgmMatrix) standard = hgm_lessons_standard(&all);
  const HgmPerceptron perceptron = {.n_paired = 3, .n_units = 4, .standard = standard};
  check_gradients(hgm_perceptron_loss, &(HgmPerceptronTask){&perceptron, &all},
                  (const guint[2][2]){{4, 5}, {3, 16 + 4 + 6}}, 0.002F);
}
END_TEST

/* Minus the log pseudo-likelihood, straight from its definition. */
static double by_definition(const HgmEnergy *energy, guint8 *labels) {
  const double whole = hgm_energy_evaluate(energy, labels);
  double loss = 0;
  for (guint node = 0; node < energy->n_nodes; node++) {
    const guint8 truth = labels[node];
    double sum = 0;
    for (labels[node] = 0; labels[node] < energy->n_labels; labels[node]++)
      sum += exp(whole - hgm_energy_evaluate(energy, labels));
    labels[node] = truth;
    loss += log(sum);
  }
  return loss;
}

START_TEST(what_is_fitted_is_the_energy_that_is_minimised) {
  g_auto(Fixture) f = fixture_new(_i);
  const HgmExample *example = f.examples.examples;
  const HgmScene *scene = example->scene;
  const HgmPart *part = f.model->parts.potentials;
  const guint n_classes = f.model->shape.n_classes;
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  guint8 labels[300] = {0};
  hgm_energy_reset(energy, G_N_ELEMENTS(labels), n_classes);
  for (guint i = 0; i < energy->n_nodes; i++) {
    hgm_matrix_row(example->targets, i)[0] += 32; /* labels the corner too */
    labels[i] = (guint8)hgm_example_majority(example, i);
    for (guint c = 0; c < n_classes && _i == DRF; c++)
      hgm_matrix_row(&energy->unary, i)[c] = -logf(hgm_matrix_row(scene->scores, i)[c]);
  }
  ((const HgmPotential *)part->method)->add(part->self, scene, 1, 1, workspace, energy);

  const guint n = _i == DRF ? 2 + 2 * f.model->shape.n_features : n_classes;
  g_autoptr(HgmMatrix) first = hgm_unpack_matrix(part->learned, 0, 1, n, HGM_MAX_FITTED, NULL);
  g_autoptr(HgmMatrix) second = hgm_unpack_matrix(part->learned, 1, 1, 2, HGM_MAX_FITTED, NULL);
  g_autoptr(HgmMatrix) unread = hgm_matrix_new(1, n), standard = _i == DRF ? standard_of(&f) : NULL;
  HgmMatrix *weights[] = {first, second}, *gradients[] = {unread, unread};
  const double loss = _i == DRF
                          ? hgm_interaction_loss(&(HgmInteractionTask){&f.examples, standard},
                                                 weights, gradients, &(HgmRandom){0})
                          : hgm_auto_model_loss(&f.examples, weights, gradients, &(HgmRandom){0});
  ck_assert_double_eq_tol(loss, by_definition(energy, labels), 0.01);
}
END_TEST

/* @learned with child @index made of @n floats, which are @value with changing signs. */
static GVariant *tampered(GVariant *learned, gsize index, gsize n, float value) {
  g_autofree float *values = g_new(float, n);
  for (gsize i = 0; i < n; i++)
    values[i] = i % 3 ? value : -value;
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_TUPLE);
  for (gsize i = 0; i < g_variant_n_children(learned); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(learned, i);
    g_variant_builder_add_value(&builder, i == index ? hgm_pack_floats(values, n) : child);
  }
  return g_variant_ref_sink(g_variant_builder_end(&builder));
}

/* Whether the model loads with @learned in @part. If it does, it must label a picture too. */
static gboolean survives(const Fixture *f, HgmPart *part, GVariant *learned) {
  GVariant *kept = part->learned;
  part->learned = learned;
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(f->model);
  part->learned = kept;
  g_variant_unref(learned);
  g_autoptr(GError) error = NULL;
  g_autoptr(HgmModel) model = hgm_model_from_bytes(bytes, &error);
  if (!model) {
    ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_INVALID));
    return FALSE;
  }
  g_autoptr(HgmScene) scene = streets_label(model, hgm_corpus_sample(f->corpus, 0), NULL, 1);
  ck_assert(isfinite(scene->labelling->energy));
  return TRUE;
}

START_TEST(damaged_weights_are_refused_and_extreme_ones_do_no_harm) {
  g_auto(Fixture) f = fixture_new(_i / 2);
  HgmPart *part = _i % 2 ? f.model->parts.potentials : &f.model->parts.classifier;
  f.model->tuning.weights[HGM_STRUCTURE_FLAT].alpha = HGM_MAX_WEIGHT;
  for (gsize child = 0, n; child < g_variant_n_children(part->learned); child++) {
    hgm_unpack_array(part->learned, child, sizeof(float), &n);
    ck_assert(!survives(&f, part, tampered(part->learned, child, n + 1, 1)));
    if (n == 0)
      continue;
    ck_assert(!survives(&f, part, tampered(part->learned, child, n - 1, 1)));
    ck_assert(!survives(&f, part, tampered(part->learned, child, n, NAN)));
    ck_assert(!survives(&f, part, tampered(part->learned, child, n, 1e38F)));
    ck_assert(survives(&f, part, tampered(part->learned, child, n, 0)));
    ck_assert(survives(&f, part, tampered(part->learned, child, n, HGM_MAX_FITTED)));
    survives(&f, part, tampered(part->learned, child, n, 1e6F));
    survives(&f, part, tampered(part->learned, child, n, 1e30F));
  }
}
END_TEST

START_TEST(any_shape_of_picture_is_labelled) {
  g_auto(Fixture) f = fixture_new(_i);
  static const guint sizes[][2] = {{1, 1}, {400, 3}, {5, 300}};
  for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_auto(HgmSample) sample = {image_of_noise(sizes[i][0], sizes[i][1], i)};
    g_autoptr(HgmScene) scene = streets_label(f.model, &sample, NULL, 1);
    ck_assert(isfinite(scene->labelling->energy));
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_field_beats_its_classifier, 0, N_MODELS);
  tcase_add_loop_test(tests, threads_change_nothing, 0, N_MODELS);
  tcase_add_test(tests, pseudo_likelihood_gradients_match_finite_differences);
  tcase_add_test(tests, perceptron_gradients_match_finite_differences);
  tcase_add_loop_test(tests, what_is_fitted_is_the_energy_that_is_minimised, MRF, DRF + 1);
  tcase_add_loop_test(tests, damaged_weights_are_refused_and_extreme_ones_do_no_harm, 0,
                      2 * N_MODELS);
  tcase_add_loop_test(tests, any_shape_of_picture_is_labelled, 0, N_MODELS);
}
