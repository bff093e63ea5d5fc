/* SPDX-License-Identifier: MIT */

/* The generative classifier of the MRF: each class's likelihood is a mixture of Gaussians with full
 * covariances, fitted by expectation-maximisation. Scores are in proportion to the likelihoods; the
 * prior is the potential's job.
 *
 * With v = (1, x) and L L' the mean of v v' over a component, |L^-1 v|^2 is one more than the
 * squared Mahalanobis distance, and det L is the root of the covariance's determinant. So a
 * component is one matrix, L^-1, and one offset: the log of its weight over det L. */

#include "base/dense-kernels.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/standard.h"
#include "classify/parametric.h"

#define MAX_COMPONENTS 32
#define MAX_SAMPLES 30000 /* of one class */
#define N_ROUNDS 12
#define MAX_STORED 1e6F
#define NEVER (-MAX_STORED) /* the offset of a component that has no samples */

typedef struct {
  guint n_components;
  float ridge; /* added to each variance */

  HgmMatrix *standard;
  HgmMatrix *whiteners; /* the matrices, one under another, class by class */
  HgmMatrix *offsets;   /* classes x components */
} Gaussians;

static const HgmParam params[] = {
    {"components", HGM_PARAM_UINT, offsetof(Gaussians, n_components), "8", 1, MAX_COMPONENTS},
    {"ridge", HGM_PARAM_FLOAT, offsetof(Gaussians, ridge), "0.02", 0.001, 100},
    {NULL},
};

static HgmMatrix whitener_of(const Gaussians *self, guint label, guint component) {
  HgmMatrix whitener = *self->whiteners;
  whitener.n_rows = whitener.n_columns;
  whitener.values =
      hgm_matrix_row(&whitener, (label * self->n_components + component) * whitener.n_rows);
  return whitener;
}

/* Returns the log-likelihood of @v, but for a constant, and fills the components' @shares in it.
 * @spare is as long as @v. */
static float explain(const Gaussians *self, guint label, const float *v, float *spare,
                     float *shares) {
  for (guint k = 0; k < self->n_components; k++) {
    const HgmMatrix whitener = whitener_of(self, label, k);
    hgm_dense_kernels()->multiply(&whitener, v, spare);
    float distance;
    hgm_dense_kernels()->multiply(&(HgmMatrix){1, whitener.n_columns, whitener.stride, spare},
                                  spare, &distance);
    shares[k] = hgm_matrix_row(self->offsets, label)[k] - distance / 2;
  }
  const guint best = hgm_argmax(shares, self->n_components);
  const float largest = shares[best];
  hgm_softmax(shares, self->n_components);
  return largest - logf(shares[best]);
}

static void predict(gconstpointer data, const HgmMatrix *features, HgmWorkspace *workspace,
                    const HgmMatrix *scores) {
  const Gaussians *self = data;
  float *v = hgm_scratch0(workspace, float, self->whiteners->stride);
  float *spare = hgm_scratch0(workspace, float, self->whiteners->stride);
  for (guint i = 0; i < scores->n_rows; i++) {
    float *row = hgm_matrix_row(scores, i), shares[MAX_COMPONENTS];
    hgm_standardise(self->standard, hgm_matrix_row(features, i), v);
    for (guint label = 0; label < scores->n_columns; label++)
      row[label] = explain(self, label, v, spare, shares);
    hgm_scores_from_log_odds(row, scores->n_columns);
  }
}

/* Fills @whitener with L^-1, from the sums of v v'. Returns log det L^-1. Each row is found from
 * those above it, as by Gram and Schmidt. */
static float whiten(const HgmMatrix *sums, float ridge, const HgmMatrix *whitener) {
  const guint n = whitener->n_rows;
  const double total = sums->values[0];
  g_autofree double *inverse = g_malloc0_n(n, n * sizeof(double));
  double log_determinant = 0;
  for (gsize i = 0; i < n; i++) {
    const float *moments = hgm_matrix_row(sums, i);
    double *row = inverse + i * n, variance = moments[i] / total;
    for (gsize k = 0; k < i; k++) {
      double l = 0;
      for (gsize j = 0; j <= k; j++)
        l += inverse[k * n + j] * moments[j] / total;
      for (gsize j = 0; j <= k; j++)
        row[j] -= l * inverse[k * n + j];
      variance -= l * l;
    }
    const double scale = i == 0 ? 1 : 1 / sqrt(MAX(variance, 0) + ridge);
    row[i] = 1;
    for (gsize j = 0; j <= i; j++)
      hgm_matrix_row(whitener, i)[j] = (float)(row[j] *= scale);
    log_determinant += log(scale);
  }
  return (float)log_determinant;
}

/* The maximisation step. @shares has a row for each of the @samples. */
static void refit(const Gaussians *self, guint label, const HgmMatrix *samples,
                  const HgmMatrix *shares) {
  const guint n = samples->n_columns;
  g_autofree float *scaled = g_new(float, n);
  for (guint k = 0; k < self->n_components; k++) {
    g_autoptr(HgmMatrix) sums = hgm_matrix_new(n, n);
    for (guint i = 0; i < samples->n_rows; i++) {
      const float *v = hgm_matrix_row(samples, i), share = hgm_matrix_row(shares, i)[k];
      if (share < 0.01F)
        continue;
      for (guint j = 0; j < n; j++)
        scaled[j] = share * v[j];
      hgm_dense_kernels()->add_outer(sums, scaled, v);
    }
    const HgmMatrix whitener = whitener_of(self, label, k);
    const float total = sums->values[0];
    hgm_matrix_row(self->offsets, label)[k] =
        total > 0 ? logf(total / (float)samples->n_rows) + whiten(sums, self->ridge, &whitener)
                  : NEVER;
  }
}

typedef struct {
  Gaussians gaussians;
  const HgmLessons *lessons;
  guint64 seed;
} Task;

/* The vectors v of the class's lessons, evenly thinned. */
static HgmMatrix *samples_of(const Task *task, guint label) {
  const HgmLessons *lessons = task->lessons;
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (guint i = 0; i < lessons->n_lessons; i++)
    if (lessons->lessons[i].majority == label)
      g_ptr_array_add(rows, (gpointer)lessons->lessons[i].features);
  HgmMatrix *samples = hgm_matrix_new(MIN(rows->len, MAX_SAMPLES), 1 + lessons->shape.n_features);
  for (guint i = 0; i < samples->n_rows; i++)
    hgm_standardise(task->gaussians.standard, rows->pdata[(guint64)i * rows->len / samples->n_rows],
                    hgm_matrix_row(samples, i));
  return samples;
}

static void fit_class(guint label, guint worker, gpointer data) {
  const Task *task = data;
  const Gaussians *self = &task->gaussians;
  g_autoptr(HgmMatrix) samples = samples_of(task, label);
  g_autoptr(HgmMatrix) shares = hgm_matrix_new(samples->n_rows, self->n_components);
  g_autofree float *spare = g_new0(float, samples->stride);

  /* A rare class gets fewer components, so that each has many more samples than dimensions. */
  const guint n_used = CLAMP(samples->n_rows / (10 * samples->n_columns), 1, self->n_components);
  HgmRandom random = hgm_random_stream(task->seed, label);
  for (guint i = 0; i < samples->n_rows; i++)
    hgm_matrix_row(shares, i)[hgm_random_below(&random, n_used)] = 1;
  refit(self, label, samples, shares);
  for (guint round = 0; round < N_ROUNDS && n_used > 1; round++) {
    for (guint i = 0; i < samples->n_rows; i++)
      explain(self, label, hgm_matrix_row(samples, i), spare, hgm_matrix_row(shares, i));
    refit(self, label, samples, shares);
  }
}

static void clear(gpointer data) {
  Gaussians *self = data;
  g_clear_pointer(&self->standard, hgm_matrix_unref);
  g_clear_pointer(&self->whiteners, hgm_matrix_unref);
  g_clear_pointer(&self->offsets, hgm_matrix_unref);
}

static GVariant *learn(gconstpointer data, const HgmLessons *lessons, const HgmTraining *training) {
  Task task = {*(const Gaussians *)data, lessons, training->seed};
  Gaussians *self = &task.gaussians;
  const guint n_classes = lessons->shape.n_classes, n = 1 + lessons->shape.n_features;
  self->standard = hgm_lessons_standard(lessons);
  self->whiteners = hgm_matrix_new(n_classes * self->n_components * n, n);
  self->offsets = hgm_matrix_new(n_classes, self->n_components);
  hgm_parallel_for(training->n_threads, n_classes, fit_class, &task);
  GVariant *learned =
      g_variant_new("(@au@au@au)", hgm_pack_matrix(self->standard),
                    hgm_pack_matrix(self->whiteners), hgm_pack_matrix(self->offsets));
  clear(self);
  return learned;
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  Gaussians *self = data;
  const guint n_classes = shape->n_classes, n = 1 + shape->n_features;
  self->standard = hgm_standard_unpack(learned, 0, shape->n_features, error);
  if (!self->standard)
    return FALSE;
  self->whiteners =
      hgm_unpack_matrix(learned, 1, n_classes * self->n_components * n, n, MAX_STORED, error);
  if (!self->whiteners)
    return FALSE;
  self->offsets = hgm_unpack_matrix(learned, 2, n_classes, self->n_components, MAX_STORED, error);
  return self->offsets != NULL;
}

const HgmClassifier hgm_gaussians = {
    {"gaussians", sizeof(Gaussians), params, "(auauau)", load, clear}, predict, learn};
