/* SPDX-License-Identifier: MIT */

/* The network in 8 bits against plain references, and its training from end to end. */

#include "network/network.h"

#include <glib/gstdio.h>
#include <string.h>

#include "network/course.h"
#include "network/pooling-kernels.h"
#include "network/quantise.h"
#include "network/tensor-kernels.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/streets.h"

static const char *const layers[] = {"a=input 3x3/2 16", "b=a 3x3/2 32",   "c=b 3x3 32 + b",
                                     "d=c 1x1 16",       "e=a 1x1 16 + d", NULL};

/* The network, quantised on @image alone, and the float one that it came from. */
static GVariant *quantised_on(const HgmImage *image, HgmBackprop *backprop) {
  g_autoptr(HgmOptimiser) start = hgm_optimiser_new(backprop->topology, 1);
  const gsize n = backprop->tensors[0].n_cells * HGM_INPUT_CHANNELS;
  g_autofree guint8 *cells = g_malloc(n);
  hgm_input_pack(image, 0, 1, cells);
  for (gsize i = 0; i < n; i++)
    backprop->tensors[0].y[i] = (float)cells[i] / 255;
  hgm_backprop_forward(backprop, start->parameters);
  g_autofree HgmActivity *activity = g_new0(HgmActivity, 1);
  hgm_activity_add(activity, backprop);
  return g_variant_ref_sink(hgm_quantise(backprop->topology, start->parameters, activity));
}

START_TEST(eight_bits_give_the_log_odds_of_floats) {
  HgmNetwork network;
  HgmTopology topology;
  ck_assert(hgm_topology_parse(&topology, layers, 5, NULL));
  g_autoptr(HgmImage) image = image_of_noise(64, 48, 1);
  g_autoptr(HgmBackprop) backprop = hgm_backprop_new(&topology, 1, 64, 48, TRUE);
  g_autoptr(GVariant) learned = quantised_on(image, backprop);
  ck_assert(hgm_network_load(&network, layers, learned, NULL));

  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  const guint head = hgm_topology_head(&topology);
  const guint8 *last = hgm_network_run(&network, image, workspace)[head - 1];
  double signal = 0, noise = 0;
  for (gsize cell = 0; cell < backprop->tensors[head].n_cells; cell++)
    for (guint c = 0; c < 5; c++) {
      double logit = hgm_matrix_row(&network.head, 16)[c];
      for (guint k = 0; k < 16; k++)
        logit += (double)last[cell * 16 + k] * hgm_matrix_row(&network.head, k)[c];
      const double exact = backprop->tensors[head].y[cell * 16 + c];
      signal += exact * exact;
      noise += (logit - exact) * (logit - exact);
    }
  ck_assert_double_lt(sqrt(noise / signal), 0.08);
}
END_TEST

/* Output @o of a 3x3 convolution of 16 channels, centred on @x, @y. */
static int convolve_at(const HgmConvolutionShape *shape, const guint8 *cells, const gint8 *weights,
                       int x, int y) {
  int sum = 0;
  for (int i = 0; i < 9 * 16; i++) {
    const int column = x + i / 16 % 3 - 1, row = y + i / 48 - 1;
    if (column >= 0 && column < (int)shape->columns && row >= 0 && row < (int)shape->rows)
      sum += weights[i] * cells[(row * shape->columns + column) * 16 + i % 16];
  }
  return sum;
}

START_TEST(a_quantised_convolution_matches_plain_loops_at_any_size) {
  const guint stride = 1 + _i % 2;
  const HgmConvolutionShape shape = {1, 5 + _i / 2, 9 - _i / 4, 16, 16, 3, stride};
  const guint columns = (shape.columns + stride - 1) / stride;
  const guint n = 16 * columns * ((shape.rows + stride - 1) / stride);
  HgmRandom random = hgm_random_stream(_i, 0);
  guint8 x[16 * 81], before[16 * 81], y[16 * 81];
  gint8 weights[16 * 9 * 16];
  float scales[16], biases[16];
  for (guint i = 0; i < sizeof x; i++) {
    x[i] = (guint8)hgm_random_bits(&random);
    y[i] = before[i] = (guint8)hgm_random_bits(&random);
  }
  for (guint i = 0; i < sizeof weights; i++)
    weights[i] = (gint8)((int)hgm_random_below(&random, 127) - HGM_NETWORK_MAX_WEIGHT);
  for (guint c = 0; c < 16; c++) {
    scales[c] = c == 0 ? 0 : hgm_random_uniform(&random, -1e-3F, 1e-3F);
    biases[c] = hgm_random_uniform(&random, 0, 100);
  }
  g_autoptr(HgmConvolution) convolution =
      hgm_convolution_new_quantised(&shape, weights, scales, biases, 0.5F, 1);
  hgm_convolution_run(convolution, x, y);
  for (guint i = 0; i < n; i++) {
    const int sum = convolve_at(&shape, x, weights + (gsize)(i % 16) * 9 * 16,
                                (int)(i / 16 % columns * stride), (int)(i / 16 / columns * stride));
    const float value = scales[i % 16] * (float)sum + biases[i % 16] + 0.5F * (float)before[i];
    ck_assert_float_eq_tol(y[i], CLAMP(value, 0, 255), 0.51F);
  }
}
END_TEST

START_TEST(bytes_are_enlarged_as_floats_are) {
  enum {
    COLUMNS = 5,
    ROWS = 3,
    CHANNELS = 48,
    N = COLUMNS * ROWS * CHANNELS
  };
  HgmRandom random = hgm_random_stream(1, 0);
  guint8 coarse[N], fine[4 * N];
  guint16 line[(COLUMNS + 2) * CHANNELS];
  float values[N], expected[4 * N];
  for (guint i = 0; i < N; i++)
    values[i] = coarse[i] = (guint8)hgm_random_bits(&random);
  hgm_tensor_kernels_for(HGM_ISA_PLAIN)->enlarge(values, COLUMNS, ROWS, CHANNELS, expected);
  ck_assert_float_eq(expected[CHANNELS], 0.75F * values[0] + 0.25F * values[CHANNELS]);
  for (guint odd = 0; odd < 2; odd++) {
    const guint length = (2 * COLUMNS - odd) * CHANNELS;
    hgm_tensor_kernels_for(_i)->enlarge_bytes(coarse, 2 * COLUMNS - odd, 2 * ROWS - odd, CHANNELS,
                                              line, fine);
    for (guint i = 0; i < length * (2 * ROWS - odd); i++)
      ck_assert_float_eq_tol(fine[i], expected[i / length * 2 * COLUMNS * CHANNELS + i % length],
                             0.51F);
  }
}
END_TEST

/* Chains every float kernel, and returns where they end. */
static void run_tensor_kernels(const HgmTensorKernels *kernels, const HgmImage *image, float *y) {
  enum {
    N = 100,
    CHANNELS = 16,
    SIZE = N * CHANNELS
  };
  guint8 cells[SIZE];
  float x[SIZE], fine[4 * SIZE], sum[CHANNELS], dot[CHANNELS];
  kernels->pack_row(image, 0, 7, cells);
  for (guint i = 0; i < SIZE; i++)
    x[i] = (float)cells[i] / 100 - 1;
  kernels->moments(x, x, N, CHANNELS, sum, dot);
  kernels->activate(x, dot, sum, x, 0, N, CHANNELS, y);
  kernels->gate(y, SIZE, x);
  kernels->combine(sum, x, dot, y, sum, N, CHANNELS, y);
  kernels->accumulate(x, SIZE, y);
  kernels->enlarge(y, 10, 10, CHANNELS, fine);
  kernels->shrink(fine, 10, 10, CHANNELS, y);
}

START_TEST(tensor_kernels_match_plain_c) {
  g_autoptr(HgmImage) image = image_of_noise(200, 2, 1);
  float plain[1600], tuned[1600];
  run_tensor_kernels(hgm_tensor_kernels_for(HGM_ISA_PLAIN), image, plain);
  run_tensor_kernels(hgm_tensor_kernels_for(_i), image, tuned);
  ck_assert_mem_eq(plain, tuned, sizeof plain);
}
END_TEST

START_TEST(pooling_averages_the_cell_of_each_pixel) {
  enum {
    WIDTH = 46,
    HEIGHT = 22,
    AREA = WIDTH * HEIGHT,
    CHANNELS = 32
  };
  g_autoptr(HgmImage) image = image_of_noise(WIDTH, HEIGHT, 2);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  guint32 ids[AREA];
  for (guint i = 0; i < AREA; i++)
    ids[i] = image->planes[0][i] > 60;
  g_autoptr(HgmHierarchy) hierarchy =
      hgm_hierarchy_new_banded(image, ids, 1 + _i % 2, 1, workspace);
  hgm_hierarchy_add_overlaps(hierarchy, ids, 2, workspace);
  g_autoptr(HgmImage) noise = image_of_noise(AREA, CHANNELS, 3);
  const guint8 *cells = noise->planes[0];

  for (HgmLayer layer = {.channels = CHANNELS, .scale = 2}; layer.scale <= 32; layer.scale *= 2) {
    const guint columns = hgm_layer_cells(&layer, WIDTH);
    g_autoptr(HgmMatrix) sums = hgm_matrix_new(hgm_hierarchy_size(hierarchy), CHANNELS);
    float *totals = hgm_scratch0(workspace, float, sums->n_rows *CHANNELS);
    hgm_pooling_kernels_for(_i / 2)->pool(
        &layer, cells, hierarchy, hgm_scratch(workspace, float, 2 * (columns + 1) * CHANNELS),
        totals);
    hgm_pooling_kernels_for(_i / 2)->average(hierarchy, totals, sums);
    for (guint i = 0; i < 2 * AREA * CHANNELS; i++) {
      const guint pixel = i / 2 / CHANNELS, channel = i / 2 % CHANNELS;
      const guint cell = pixel / WIDTH / layer.scale * columns + pixel % WIDTH / layer.scale;
      const guint region = hgm_hierarchy_ancestor(hierarchy, hierarchy->ids[pixel], i % 2);
      hgm_matrix_row(sums, region)[channel] -=
          (float)cells[cell * CHANNELS + channel] / (float)hierarchy->regions[region].area;
    }
    for (guint i = 0; i < sums->n_rows * CHANNELS; i++)
      ck_assert_float_eq_tol(sums->values[i], 0, 0.01F);
  }
}
END_TEST

START_TEST(margins_are_leads_over_the_best_other_class) {
  g_autoptr(HgmMatrix) head = hgm_matrix_new(17, 19);
  g_autoptr(HgmMatrix) table = hgm_matrix_new(21, 16);
  g_autoptr(HgmMatrix) result = hgm_matrix_new(21, 19);
  float *channels = hgm_matrix_row(table, 20), *margins = hgm_matrix_row(result, 20);
  channels[3] = 2;
  channels[9] = 1;
  hgm_matrix_row(head, 3)[17] = 3;
  hgm_matrix_row(head, 9)[1] = 5;
  hgm_matrix_row(head, 16)[1] = -1;
  hgm_pooling_kernels_for(_i)->margins(head, table, result);
  for (guint c = 0; c < 19; c++)
    ck_assert_float_eq(margins[c], c == 17 ? 2 : c == 1 ? -2 : -6);
}
END_TEST

START_TEST(a_cell_holds_its_pixels_their_contrast_and_its_height) {
  g_autoptr(HgmImage) image = image_of_noise(22, 16, 1);
  guint8 cells[11 * HGM_INPUT_CHANNELS];
  hgm_tensor_kernels_for(_i)->pack_row(image, 2, 77, cells);
  for (gsize x = 0; x < 11; x++) {
    const guint8 *cell = cells + x * HGM_INPUT_CHANNELS, *green = cell + 4;
    for (gsize i = 0; i < 12; i++)
      ck_assert_uint_eq(cell[i], image->planes[i / 4][(2 + i / 2 % 2) * 22 + 2 * x + i % 2]);
    ck_assert_int_eq(cell[12], MIN(255, 2 * ABS(green[0] + green[2] - green[1] - green[3])));
    ck_assert_int_eq(cell[13], MIN(255, 2 * ABS(green[0] + green[1] - green[2] - green[3])));
    ck_assert(cell[14] == 77 && cell[15] == 128);
  }
}
END_TEST

static GVariant *train(guint steps, const HgmTraining *training, GError **error) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 2);
  HgmCourse course = {.schedule = {steps, 2, 32, 32, 0.01F, 0.1F},
                      .pasting = {{[10] = 1}, {[8] = 1}}};
  ck_assert(hgm_topology_parse(&course.topology, layers, corpus->n_classes, NULL));
  GVariant *learned = hgm_course_take(&course, corpus, training, error);
  return learned ? g_variant_ref_sink(learned) : NULL;
}

typedef struct {
  char *path, *copy;
  guint first_step;
} Watch;

/* Puts aside the checkpoint of step 500, as a run that was killed at step 505 would leave it. */
static void watch_steps(const char *task, guint done, guint total, gpointer data) {
  Watch *watch = data;
  watch->first_step = watch->first_step ? watch->first_step : done;
  if (done == 505 && watch->first_step == 1)
    ck_assert_int_eq(g_rename(watch->path, watch->copy), 0);
}

START_TEST(a_resumed_run_on_other_threads_ends_the_same) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "whole", NULL);
  g_autofree char *copy = g_build_filename(folder, "killed", NULL);
  Watch watch = {path, copy};
  g_autoptr(GVariant) whole = train(510, &(HgmTraining){1, 1, path, watch_steps, &watch}, NULL);
  watch.first_step = 0;
  g_autoptr(GVariant) resumed = train(510, &(HgmTraining){1, 2, copy, watch_steps, &watch}, NULL);
  ck_assert_uint_eq(watch.first_step, 501);
  ck_assert(g_variant_equal(whole, resumed));

  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(train(510, &(HgmTraining){2, 1, path}, &error));
  ck_assert_ptr_nonnull(strstr(error->message, "another seed"));
  ck_assert(g_unlink(path) == 0 && g_unlink(copy) == 0 && g_rmdir(folder) == 0);
}
END_TEST

START_TEST(a_small_network_learns_the_drawn_street) {
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, 8);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 4);
  g_autoptr(HgmModel) model = streets_train(
      "[recipe]\nsegmenter=superpixels\nfeatures=network\nvariations=4\n[forest]\ntrees=4\n"
      "[network]\nsteps=150\nrate=0.03\ncrop-width=64\ncrop-height=64\npooled=b,c\npasted=i\n"
      "[layers]\na=input 3x3/2 16\nb=a 3x3/2 16\nc=a 1x1 16 + b\n",
      corpus, &(HgmTraining){1, 2}, NULL);
  ck_assert_double_gt(streets_accuracy(model, unseen, NULL), 0.75);

  g_autoptr(HgmScene) one = streets_label(model, hgm_corpus_sample(unseen, 0), NULL, 1);
  g_autoptr(HgmScene) three = streets_label(model, hgm_corpus_sample(unseen, 0), NULL, 3);
  ck_assert_uint_eq(one->features->n_columns, 16 + 16 + 13);
  ck_assert_mem_eq(one->features->values, three->features->values,
                   (gsize)one->features->n_rows * one->features->stride * sizeof(float));
}
END_TEST

START_TEST(a_stored_model_of_version_1_still_labels) {
  g_autofree char *path = g_build_filename(g_getenv("HGM_STORED"), "version-1.hgm", NULL);
  g_autoptr(HgmModel) model = hgm_model_open(path, NULL);
  ck_assert_str_eq(hgm_classes_get_name(hgm_model_get_classes(model), 5), "sky");
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 4);
  ck_assert_double_eq_tol(streets_accuracy(model, unseen, NULL), 0.826, 0.01);
}
END_TEST

START_TEST(a_network_that_does_not_fit_its_layers_is_refused) {
  g_autoptr(GVariant) learned = train(1, &(HgmTraining){1, 1}, NULL);
  GVariant *fields[6];
  for (int i = 0; i < 6; i++)
    fields[i] = g_variant_get_child_value(learned, i);
  g_variant_unref(fields[_i]);
  fields[_i] = g_variant_ref_sink(_i == 0   ? g_variant_new_uint32(G_MAXUINT32)
                                  : _i == 1 ? hgm_pack_array("y", "short", 5, 1)
                                            : hgm_pack_floats((const float[5]){NAN}, 5));
  g_autoptr(GVariant) hostile = g_variant_ref_sink(g_variant_new_tuple(fields, 6));
  for (int i = 0; i < 6; i++)
    g_variant_unref(fields[i]);
  HgmNetwork network;
  ck_assert(hgm_network_load(&network, layers, learned, NULL));
  ck_assert(!hgm_network_load(&network, layers, hostile, NULL));
}
END_TEST

void add_tests(TCase *tests) {
  const int n_isas = (int)hgm_cpu_isa() + 1;
  tcase_add_test(tests, eight_bits_give_the_log_odds_of_floats);
  tcase_add_loop_test(tests, a_quantised_convolution_matches_plain_loops_at_any_size, 0, 8);
  tcase_add_loop_test(tests, bytes_are_enlarged_as_floats_are, 0, n_isas);
  tcase_add_loop_test(tests, tensor_kernels_match_plain_c, 0, n_isas);
  tcase_add_loop_test(tests, pooling_averages_the_cell_of_each_pixel, 0, 2 * (n_isas));
  tcase_add_loop_test(tests, margins_are_leads_over_the_best_other_class, 0, n_isas);
  tcase_add_loop_test(tests, a_cell_holds_its_pixels_their_contrast_and_its_height, 0, n_isas);
  tcase_add_test(tests, a_resumed_run_on_other_threads_ends_the_same);
  tcase_add_test(tests, a_stored_model_of_version_1_still_labels);
  tcase_add_test(tests, a_small_network_learns_the_drawn_street);
  tcase_add_loop_test(tests, a_network_that_does_not_fit_its_layers_is_refused, 0, 6);
}
