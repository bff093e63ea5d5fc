/* SPDX-License-Identifier: MIT */

#include "classify/perceptron.h"

#include "base/dense-kernels.h"
#include "base/standard.h"
#include "classify/parametric.h"

#define BATCH 128

static const HgmParam logistic_params[] = {
    {"paired", HGM_PARAM_UINT, offsetof(HgmPerceptron, n_paired), "64", 0, 128},
    {"steps", HGM_PARAM_UINT, offsetof(HgmPerceptron, n_steps), "6000", 1, 1e7},
    {"decay", HGM_PARAM_FLOAT, offsetof(HgmPerceptron, decay), "0.1", 0, 100},
    {NULL},
};

static const HgmParam perceptron_params[] = {
    {"units", HGM_PARAM_UINT, offsetof(HgmPerceptron, n_units), "64", 1, 1024},
    {"steps", HGM_PARAM_UINT, offsetof(HgmPerceptron, n_steps), "6000", 1, 1e7},
    {"decay", HGM_PARAM_FLOAT, offsetof(HgmPerceptron, decay), "0.1", 0, 100},
    {NULL},
};

/* Products are scaled down, so that their many weights do not outrun the others. */
#define PRODUCT_SCALE 0.1F
#define RATE 0.01F

/* The layout of phi: 1 and x, padded; the units; the products. */
static guint first_unit(const HgmPerceptron *self) {
  return hgm_padded(1 + self->standard->n_columns);
}

static guint n_paired(const HgmPerceptron *self) {
  return MIN(self->n_paired, self->standard->n_columns);
}

static guint phi_size(const HgmPerceptron *self) {
  return first_unit(self) + self->n_units + n_paired(self) * (n_paired(self) + 1) / 2;
}

/* @phi starts as zeros, or as the last call left it. */
static void forward(const HgmPerceptron *self, HgmMatrix *const *layers, const float *features,
                    float *phi, float *log_odds) {
  const HgmDenseKernels *kernels = hgm_dense_kernels();
  float *units = phi + first_unit(self), *products = units + self->n_units;
  hgm_standardise(self->standard, features, phi);
  kernels->multiply(layers[HGM_PERCEPTRON_HIDDEN], phi, units);
  for (guint i = 0; i < self->n_units; i++)
    units[i] = MAX(units[i], 0);
  for (gsize i = 1, n = n_paired(self); i <= n; products += i++) {
    const float factor = PRODUCT_SCALE * phi[i];
#pragma omp simd
    for (gsize j = 0; j < i; j++)
      products[j] = factor * phi[j + 1];
  }
  kernels->multiply(layers[HGM_PERCEPTRON_OUTPUT], phi, log_odds);
}

static void predict(gconstpointer data, const HgmMatrix *features, HgmWorkspace *workspace,
                    const HgmMatrix *scores) {
  const HgmPerceptron *self = data;
  float *phi = hgm_scratch0(workspace, float, hgm_padded(phi_size(self)));
  for (guint i = 0; i < scores->n_rows; i++) {
    forward(self, self->layers, hgm_matrix_row(features, i), phi, hgm_matrix_row(scores, i));
    hgm_scores_from_log_odds(hgm_matrix_row(scores, i), scores->n_columns);
  }
}

double hgm_perceptron_loss(gconstpointer data, HgmMatrix *const *layers,
                           HgmMatrix *const *gradients, HgmRandom *random) {
  const HgmPerceptron *self = ((const HgmPerceptronTask *)data)->perceptron;
  const HgmLessons *lessons = ((const HgmPerceptronTask *)data)->lessons;
  const HgmDenseKernels *kernels = hgm_dense_kernels();
  const guint n_classes = lessons->shape.n_classes, first = first_unit(self);
  g_autoptr(HgmMatrix) vectors = hgm_matrix_new(2, phi_size(self));
  float *phi = hgm_matrix_row(vectors, 0), *blame = hgm_matrix_row(vectors, 1);

  double loss = 0;
  for (guint n = 0; n < BATCH; n++) {
    const HgmLesson *lesson = &lessons->lessons[hgm_random_below(random, lessons->n_lessons)];
    float errors[HGM_MAX_CLASSES];
    forward(self, layers, lesson->features, phi, errors);
    hgm_scores_from_log_odds(errors, n_classes);
    for (guint c = 0; c < n_classes; c++) {
      loss -= lesson->pixels[c] > 0 ? lesson->pixels[c] * logf(errors[c]) : 0;
      errors[c] = errors[c] * lesson->area - lesson->pixels[c];
    }
    kernels->add_outer(gradients[HGM_PERCEPTRON_OUTPUT], errors, phi);
    if (self->n_units == 0)
      continue;
    kernels->multiply_back(layers[HGM_PERCEPTRON_OUTPUT], errors, blame);
    for (guint i = first; i < first + self->n_units; i++)
      blame[i] = phi[i] > 0 ? blame[i] : 0;
    kernels->add_outer(gradients[HGM_PERCEPTRON_HIDDEN], blame + first, phi);
  }
  return loss;
}

static GVariant *learn(gconstpointer data, const HgmLessons *lessons, const HgmTraining *training) {
  HgmRandom random = hgm_random_stream(training->seed, 0);
  HgmPerceptron self = *(const HgmPerceptron *)data;
  g_autoptr(HgmMatrix) standard = self.standard = hgm_lessons_standard(lessons);
  const guint n_inputs = 1 + standard->n_columns;
  g_autoptr(HgmMatrix) hidden =
      hgm_random_weights(self.n_units, n_inputs, 1 / sqrtf((float)n_inputs), &random);
  g_autoptr(HgmMatrix) output = hgm_matrix_new(lessons->shape.n_classes, phi_size(&self));

  const HgmPerceptronTask task = {&self, lessons};
  const guint n_steps = lessons->rough ? (self.n_steps + 1) / 2 : self.n_steps;
  const HgmDescent descent = {hgm_perceptron_loss, &task, n_steps, RATE, self.decay};
  hgm_descend(&descent, (HgmMatrix *[]){hidden, output}, HGM_PERCEPTRON_LAYERS, &random);
  return g_variant_new("(@au@au@au)", hgm_pack_matrix(standard), hgm_pack_matrix(hidden),
                       hgm_pack_matrix(output));
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  HgmPerceptron *self = data;
  self->standard = hgm_standard_unpack(learned, 0, shape->n_features, error);
  if (!self->standard)
    return FALSE;
  self->layers[HGM_PERCEPTRON_HIDDEN] =
      hgm_unpack_matrix(learned, 1, self->n_units, 1 + shape->n_features, HGM_MAX_FITTED, error);
  if (!self->layers[HGM_PERCEPTRON_HIDDEN])
    return FALSE;
  self->layers[HGM_PERCEPTRON_OUTPUT] =
      hgm_unpack_matrix(learned, 2, shape->n_classes, phi_size(self), HGM_MAX_FITTED, error);
  return self->layers[HGM_PERCEPTRON_OUTPUT] != NULL;
}

static void clear(gpointer data) {
  HgmPerceptron *self = data;
  g_clear_pointer(&self->standard, hgm_matrix_unref);
  for (guint i = 0; i < HGM_PERCEPTRON_LAYERS; i++)
    g_clear_pointer(&self->layers[i], hgm_matrix_unref);
}

const HgmClassifier hgm_logistic = {
    {"logistic", sizeof(HgmPerceptron), logistic_params, "(auauau)", load, clear}, predict, learn};
const HgmClassifier hgm_perceptron = {
    {"perceptron", sizeof(HgmPerceptron), perceptron_params, "(auauau)", load, clear},
    predict,
    learn};
