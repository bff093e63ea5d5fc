/* SPDX-License-Identifier: MIT */

/* The lattice models' grid, features and classifiers, each on its own. */

#include "base/dense-kernels.h"
#include "base/descent.h"
#include "classify/classifier.h"
#include "features/feature-set.h"
#include "features/windows.h"
#include "segment/segmenter.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/methods.h"

extern const HgmSegmenter hgm_grid;
extern const HgmFeatureSet hgm_filter_features, hgm_orientation_features;
extern const HgmClassifier hgm_gaussians, hgm_logistic, hgm_perceptron;

static HgmHierarchy *grid_of(const HgmImage *image, const char *settings) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autofree gpointer self = method_configure(&hgm_grid.method, settings);
  return hgm_grid.segment(self, image, workspace);
}

START_TEST(the_grid_is_a_lattice_of_even_blocks) {
  static const struct {
    guint width, height;
    const char *settings;
    guint across, down;
  } cases[] = {
      {64, 48, "", 4, 3},
      {67, 41, "", 4, 3},
      {1, 1, "", 1, 1},
      {3, 90, "block=10", 1, 9},
      {600, 600, "block=2", 200, 200},
  };
  const guint width = cases[_i].width, height = cases[_i].height;
  const guint across = cases[_i].across, down = cases[_i].down;
  g_autoptr(HgmImage) image = image_of_colour(width, height, 0x808080);
  g_autoptr(HgmHierarchy) h = grid_of(image, cases[_i].settings);
  ck_assert_uint_eq(hgm_hierarchy_size(h), across * down);
  ck_assert_uint_eq(h->first_border[1], 2 * across * down - across - down);
  for (const HgmRegion *block = h->regions; block < h->regions + across * down; block++) {
    const guint wide = block->right - block->left, high = block->bottom - block->top;
    ck_assert(block->area == wide * high && wide - width / across <= 1 &&
              high - height / down <= 1);
  }
}
END_TEST

static void red_channel(gconstpointer source, guint y, guint16 *values) {
  const HgmImage *image = source;
  for (guint x = 0; x < image->width; x++)
    values[x] = image->planes[0][y * image->width + x];
}

START_TEST(a_window_is_the_mean_of_its_pixels) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmImage) image = image_of_noise(37, 26, 1);
  const HgmWindows windows = hgm_windows_of(image, red_channel, image, 1, workspace);
  for (int i = 0; i < 10 * 7 * 6; i++) {
    const int x = i % 10 * 4, y = i / 10 % 7 * 4, half = 4 + i / 70 * 8;
    double sum = 0, n = 0;
    for (int v = MAX(y - half, 0); v < MIN(y + half, 26); v++)
      for (int u = MAX(x - half, 0); u < MIN(x + half, 37); u++, n++)
        sum += image->planes[0][v * 37 + u];
    float mean;
    hgm_windows_mean(&windows, &(HgmRegion){.x = (float)x, .y = (float)y}, 2 * half, &mean);
    ck_assert_double_eq_tol(mean, sum / n, 1e-3);
  }
}
END_TEST

static HgmMatrix *describe(const HgmFeatureSet *set, const HgmImage *image) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmHierarchy) h = grid_of(image, "");
  g_autofree gpointer self = method_configure(&set->method, "");
  HgmMatrix *features = hgm_matrix_new(hgm_hierarchy_size(h), set->count(self));
  set->describe(self, image, h, workspace, features);
  for (gsize i = 0; i < (gsize)features->n_rows * features->stride; i++)
    ck_assert(isfinite(features->values[i]));
  return features;
}

/* Of 48x48, so that block 4 lies in the middle. The grey changes along the direction @degrees. */
static HgmImage *stripes(float degrees) {
  HgmImage *image = hgm_image_new(48, 48);
  const float angle = degrees * (float)G_PI / 180;
  for (guint y = 0; y < 48; y++)
    for (guint x = 0; x < 48; x++)
      for (guint plane = 0; plane < 3; plane++)
        image->planes[plane][y * 48 + x] =
            (guint8)(128 + 100 * sinf(((float)x * cosf(angle) + (float)y * sinf(angle)) / 2));
  return image;
}

START_TEST(straight_edges_fill_one_orientation) {
  enum {
    PEAKS = 1,
    UPRIGHT = 4,
    LEVEL
  };
  g_autoptr(HgmImage) image = stripes(11.25F * (float)_i);
  g_autoptr(HgmImage) noise = image_of_noise(48, 48, _i);
  g_autoptr(HgmMatrix) straight = describe(&hgm_orientation_features, image);
  g_autoptr(HgmMatrix) rough = describe(&hgm_orientation_features, noise);
  /* One bin of 16 holds everything, so it is 16 times the mean. */
  const float *row = hgm_matrix_row(straight, 4);
  ck_assert_float_eq_tol(row[PEAKS], logf(1 + 15), 0.03);
  ck_assert_float_eq_tol(row[UPRIGHT], _i == 0 ? logf(1 + 16) : 0, 0.03);
  ck_assert_float_eq_tol(row[LEVEL], _i == 8 ? logf(1 + 16) : 0, 0.03);
  ck_assert_float_lt(hgm_matrix_row(rough, 4)[PEAKS], 1.5);
}
END_TEST

START_TEST(filters_give_colour_and_the_direction_of_edges) {
  enum {
    BRIGHTNESS,
    RED_GREEN,
    YELLOW_BLUE,
    CHROMA,
    ACROSS,
    DOWN
  };
  g_autoptr(HgmImage) dot = image_of_colour(1, 1, 200 << 16 | 100 << 8 | 180);
  g_autoptr(HgmMatrix) flat = describe(&hgm_filter_features, dot);
  const float *row = flat->values;
  ck_assert_float_eq_tol(row[RED_GREEN] * (row[BRIGHTNESS] + 32), 100, 1e-3);
  ck_assert_float_eq_tol(row[YELLOW_BLUE] * (row[BRIGHTNESS] + 32), -30, 1e-3);
  ck_assert_float_eq_tol(row[CHROMA], logf(131), 1e-5);
  ck_assert_float_eq(row[ACROSS], 0);

  g_autoptr(HgmImage) image = stripes(0);
  g_autoptr(HgmMatrix) striped = describe(&hgm_filter_features, image);
  row = hgm_matrix_row(striped, 4);
  ck_assert_float_eq_tol(row[ACROSS], log(1 + 200 * sin(0.5) * 2 / G_PI), 0.15);
  ck_assert_float_eq(row[DOWN], 0);
}
END_TEST

START_TEST(dense_products_are_right_and_alike_on_every_instruction_set) {
  HgmRandom random = hgm_random_stream(_i, 0);
  const guint n_rows = 5, n_columns = 1 + 23 * _i;
  g_autoptr(HgmMatrix) m = hgm_random_weights(n_rows, n_columns, 1, &random);
  g_autoptr(HgmMatrix) x = hgm_random_weights(1, n_columns, 1, &random);
  float plain[5];
  hgm_dense_kernels_for(HGM_ISA_PLAIN)->multiply(m, x->values, plain);
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++) {
    g_autoptr(HgmMatrix) outer = hgm_matrix_new(n_rows, n_columns);
    float y[5], back[80];
    hgm_dense_kernels_for(isa)->multiply(m, x->values, y);
    hgm_dense_kernels_for(isa)->multiply_back(m, y, back);
    hgm_dense_kernels_for(isa)->add_outer(outer, y, x->values);
    for (guint column = 0; column < n_columns; column++) {
      for (guint row = 0; row < n_rows; row++) {
        ck_assert_float_eq(hgm_matrix_row(outer, row)[column], plain[row] * x->values[column]);
        back[column] -= hgm_matrix_row(m, row)[column] * plain[row];
        y[row] -= hgm_matrix_row(m, row)[column] * x->values[column];
      }
      ck_assert_float_eq_tol(back[column], 0, 1e-4);
    }
    for (guint row = 0; row < n_rows; row++)
      ck_assert_float_eq_tol(y[row], 0, 1e-4);
  }
}
END_TEST

#define N_LESSONS 6000

/* Two classes of equal size, with a correlation of 0.6 in one and -0.6 in the other, so that the
 * log-odds are 2 * 0.6 x y / (1 - 0.6^2). A third class has no lessons, and a third feature is
 * constant. */
START_TEST(classifiers_find_the_true_odds) {
  static const struct {
    const HgmClassifier *classifier;
    const char *settings;
  } cases[] = {{&hgm_gaussians, "components=1\nridge=0.001"},
               {&hgm_gaussians, "components=3"},
               {&hgm_logistic, "steps=4000\ndecay=0"},
               {&hgm_perceptron, "units=16\nsteps=1500"}};
  static const float pixels[2][3] = {{1, 0, 0}, {0, 1, 0}};
  const HgmClassifier *classifier = cases[_i].classifier;
  HgmRandom random = hgm_random_stream(1, 0);
  g_autoptr(HgmMatrix) features = hgm_random_weights(N_LESSONS, 3, 1, &random);
  g_autofree HgmLesson *lessons = g_new(HgmLesson, N_LESSONS);
  for (guint i = 0; i < N_LESSONS; i++) {
    float *row = hgm_matrix_row(features, i);
    row[1] = 500 + 10 * ((i % 2 ? -0.6F : 0.6F) * row[0] + 0.8F * row[1]);
    row[2] = 7;
    lessons[i] = (HgmLesson){row, pixels[i % 2], 1, .majority = i % 2};
  }

  const HgmLessons all = {{3, 3}, N_LESSONS, lessons};
  g_autofree gpointer self = method_configure(&classifier->method, cases[_i].settings);
  g_autoptr(GVariant) learned =
      g_variant_ref_sink(classifier->learn(self, &all, &(HgmTraining){1, 1}));
  ck_assert(classifier->method.load(self, learned, &all.shape, NULL));
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmMatrix) scores =
      hgm_classify(&(HgmPart){&classifier->method, self}, features, 3, workspace);
  classifier->method.clear(self);

  double error = 0;
  for (guint i = 0; i < N_LESSONS; i++) {
    const float *row = hgm_matrix_row(features, i), *score = hgm_matrix_row(scores, i);
    error += fabsf(score[0] - hgm_sigmoid(1.875F * row[0] * (row[1] - 500) / 10));
    ck_assert(score[2] > 0 && score[2] < 0.02 && fabsf(score[0] + score[1] + score[2] - 1) < 1e-5);
  }
  ck_assert_double_lt(error / N_LESSONS, 0.03);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_grid_is_a_lattice_of_even_blocks, 0, 5);
  tcase_add_test(tests, a_window_is_the_mean_of_its_pixels);
  tcase_add_loop_test(tests, straight_edges_fill_one_orientation, 0, 16);
  tcase_add_test(tests, filters_give_colour_and_the_direction_of_edges);
  tcase_add_loop_test(tests, dense_products_are_right_and_alike_on_every_instruction_set, 0, 4);
  tcase_add_loop_test(tests, classifiers_find_the_true_odds, 0, 4);
}
