/* SPDX-License-Identifier: MIT */

/* The network's training against finite differences and closed forms. */

#include "network/backprop.h"

#include <string.h>

#include "base/random.h"
#include "hgm/error.h"
#include "network/loss.h"
#include "network/optimiser.h"
#include "support/check-main.h"
#include "support/images.h"

/* Every kind of layer: strided, residual, added from half the resolution, and read twice. */
static const char *const layers[] = {"a=input 3x3/2 16", "b=a 3x3/2 32",   "c=b 3x3 32 + b",
                                     "d=c 1x1 16",       "e=a 1x1 16 + d", NULL};

static double weighted_output(HgmBackprop *backprop, const float *parameters, const float *weights,
                              gsize n) {
  hgm_backprop_forward(backprop, parameters);
  double sum = 0;
  for (gsize i = 0; i < n; i++)
    sum += (double)weights[i] * backprop->tensors[hgm_topology_head(backprop->topology)].y[i];
  return sum;
}

static float *normals_new(gsize n, HgmRandom *random) {
  float *values = g_new(float, n);
  for (gsize i = 0; i < n; i++)
    values[i] = hgm_random_normal(random);
  return values;
}

/* Along the gradient's own direction within one block of parameters, the slope is its length. A
 * gradient that is too long or too short, or points the wrong way, fails this. */
START_TEST(gradients_match_finite_differences) {
  HgmTopology topology;
  ck_assert(hgm_topology_parse(&topology, layers, 5, NULL));
  g_autoptr(HgmOptimiser) start = hgm_optimiser_new(&topology, _i);
  g_autoptr(HgmBackprop) backprop = hgm_backprop_new(&topology, 2, 32, 24, TRUE);
  HgmRandom random = hgm_random_stream(_i, 0);
  for (gsize i = 0; i < backprop->tensors[0].n_cells * topology.layers[0].channels; i++)
    backprop->tensors[0].y[i] = hgm_random_uniform(&random, 0, 1);
  const HgmTensor *head = &backprop->tensors[hgm_topology_head(&topology)];
  const gsize n = head->n_cells * topology.layers[hgm_topology_head(&topology)].channels;
  g_autofree float *weights = normals_new(n, &random);
  g_autofree float *gradient = g_new(float, start->n_parameters);
  hgm_backprop_forward(backprop, start->parameters);
  memcpy(head->d_y, weights, n * sizeof *weights);
  hgm_backprop_backward(backprop, start->parameters, gradient);

  g_autofree float *moved = g_new(float, start->n_parameters);
  for (guint block = 3; block < 3 * topology.n_layers; block++) {
    const HgmLayerOffsets at = hgm_layer_offsets(&topology, block / 3);
    const gsize ends[] = {at.weights, at.gains, at.shifts, 2 * at.shifts - at.gains};
    double squares = 0, difference = 0;
    for (gsize i = ends[block % 3]; i < ends[block % 3 + 1]; i++)
      squares += (double)gradient[i] * gradient[i];
    const double length = sqrt(squares), step = 1e-3;
    ck_assert_double_gt(length, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
      memcpy(moved, start->parameters, start->n_parameters * sizeof *moved);
      for (gsize i = ends[block % 3]; i < ends[block % 3 + 1]; i++)
        moved[i] += (float)(sign * step * gradient[i] / length);
      difference += sign * weighted_output(backprop, moved, weights, n);
    }
    ck_assert_double_eq_tol(difference / (2 * step) / length, 1, 0.04);
  }
}
END_TEST

START_TEST(rounded_convolutions_stay_near_exact_ones) {
  const HgmConvolutionShape shape = {2, 12, 10, 16, 32, 3, 2};
  enum {
    N_X = 2 * 12 * 10 * 16,
    N_Y = 2 * 6 * 5 * 32,
    N_W = 32 * 9 * 16
  };
  HgmRandom random = hgm_random_stream(1, 0);
  g_autofree float *given = normals_new(N_X + N_Y + N_W, &random);
  static float results[2][N_X + N_Y + N_W];
  for (int exact = 0; exact < 2; exact++) {
    g_autoptr(HgmConvolution) convolution = hgm_convolution_new(&shape, exact);
    hgm_convolution_forward(convolution, given + N_X + N_Y, given, results[exact] + N_X);
    hgm_convolution_backward(convolution, given + N_X + N_Y, given + N_X,
                             results[exact] + N_X + N_Y, results[exact]);
  }
  for (guint i = 0; i < N_X + N_Y + N_W; i++) /* the sums are about 10 in size */
    ck_assert_float_eq_tol(results[0][i], results[1][i], 0.2F);
}
END_TEST

START_TEST(the_loss_of_a_set_is_that_of_its_summed_probability) {
  g_autoptr(HgmCorpus) corpus = hgm_corpus_new(4);
  const guint set = hgm_corpus_label(corpus, (const guint8[]){1, 1, 0, 0});
  g_autofree HgmLoss *loss = g_new(HgmLoss, 1);
  hgm_loss_init(loss, corpus, (const float[]){0, 0, 0.5F, 0, 0.5F}, (const guint8[]){0, 0, 0, 1});
  g_auto(HgmSample) sample = {image_of_colour(2, 2, 0), g_malloc(4)};
  memcpy(sample.truth, (const guint8[]){set, set, 2, HGM_UNLABELLED}, 4);

  /* Class 3 is excused, so the 0.8 that it takes counts for only 15% of its logarithm. */
  float logits[16] = {logf(0.02F), logf(0.06F), logf(0.12F), logf(0.8F)}, gradient[16], unused[16];
  const double value = hgm_loss_evaluate(loss, &sample, 2, 16, logits, gradient);
  ck_assert_double_eq_tol(value, -(2 * log(0.4) + log(0.6) + 3 * 0.15 * log(0.2)) / 4, 1e-5);
  for (guint c = 0; c < 4; c++) {
    logits[c] += 1e-3F;
    const double slope = (hgm_loss_evaluate(loss, &sample, 2, 16, logits, unused) - value) / 1e-3;
    ck_assert_double_eq_tol(gradient[c], slope, 1e-3);
    logits[c] -= 1e-3F;
  }
}
END_TEST

START_TEST(orthogonalised_rows_have_nearly_unit_gain) {
  enum {
    ROWS = 16,
    COLUMNS = 72
  };
  HgmRandom random = hgm_random_stream(_i, 0);
  g_autofree float *matrix = normals_new((gsize)ROWS * COLUMNS, &random);
  for (guint i = 0; i < 4 * COLUMNS; i++)
    matrix[i] *= 10;
  hgm_orthogonalise(matrix, ROWS, COLUMNS);
  for (guint trial = 0; trial < 50; trial++) {
    g_autofree float *mix = normals_new(ROWS, &random);
    double before = 0, after = 0;
    for (guint row = 0; row < ROWS; row++)
      before += mix[row] * mix[row];
    for (guint column = 0; column < COLUMNS; column++) {
      double sum = 0;
      for (guint row = 0; row < ROWS; row++)
        sum += mix[row] * matrix[row * COLUMNS + column];
      after += sum * sum;
    }
    ck_assert_double_eq_tol(sqrt(after / before), 0.93, 0.33);
  }
}
END_TEST

static const struct {
  const char *line, *cause;
} wrong_layers[] = {
    {"b=a 5x5 16", "expected a line like"}, {"b=c 3x3 16", "no earlier layer is called c"},
    {"b=a 3x3 20", "multiple of 16"},       {"b=a 3x3 32 + a", "as many channels"},
    {"A=a 3x3 16", "another layer"},        {"b=input 3x3 512 + b", "no earlier layer"},
};

START_TEST(wrong_layers_are_named) {
  g_autoptr(GError) error = NULL;
  HgmTopology topology;
  ck_assert(!hgm_topology_parse(
      &topology, (const char *const[]){layers[0], wrong_layers[_i].line, NULL}, 2, &error));
  ck_assert_ptr_nonnull(strstr(error->message, wrong_layers[_i].line));
  ck_assert_ptr_nonnull(strstr(error->message, wrong_layers[_i].cause));
}
END_TEST

START_TEST(a_huge_network_is_refused) {
  g_autoptr(GError) error = NULL;
  HgmTopology topology;
  ck_assert(!hgm_topology_parse(
      &topology, (const char *const[]){"a=input 3x3 512", "b=a 3x3 512", NULL}, 2, &error));
  ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_LIMIT));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, gradients_match_finite_differences, 0, 3);
  tcase_add_test(tests, rounded_convolutions_stay_near_exact_ones);
  tcase_add_test(tests, the_loss_of_a_set_is_that_of_its_summed_probability);
  tcase_add_loop_test(tests, orthogonalised_rows_have_nearly_unit_gain, 0, 3);
  tcase_add_loop_test(tests, wrong_layers_are_named, 0, G_N_ELEMENTS(wrong_layers));
  tcase_add_test(tests, a_huge_network_is_refused);
}
