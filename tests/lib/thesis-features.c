/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "base/random.h"
#include "features/feature-set.h"
#include "features/texture-kernels.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/methods.h"

#define WIDTH 50
#define HEIGHT 32
#define AREA (WIDTH * HEIGHT)
#define SIDE 40.0 /* sqrt(AREA) */

extern const HgmFeatureSet hgm_basic_features, hgm_colour_features, hgm_peucker_features,
    hgm_walsh_features, hgm_sift_features;

static const HgmFeatureSet *const sets[] = {&hgm_basic_features, &hgm_colour_features,
                                            &hgm_peucker_features, &hgm_walsh_features,
                                            &hgm_sift_features};

static HgmMatrix *describe(const HgmFeatureSet *set, const char *settings, const HgmImage *image,
                           const HgmHierarchy *hierarchy, guint n_threads) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(n_threads);
  g_autofree gpointer self = method_configure(&set->method, settings);
  HgmMatrix *features = hgm_matrix_new(hgm_hierarchy_size(hierarchy), set->count(self));
  set->describe(self, image, hierarchy, workspace, features);
  return features;
}

/* Level 0 has the connected pieces of @ids; level 1 joins those of one value. */
static HgmHierarchy *hierarchy_of(const HgmImage *image, const guint32 *ids) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmHierarchy *hierarchy = hgm_hierarchy_new(image, ids, 1, workspace);
  hgm_hierarchy_add_overlaps(hierarchy, ids, 4, workspace);
  return hierarchy;
}

static HgmHierarchy *random_hierarchy(const HgmImage *image, guint64 seed) {
  guint32 ids[AREA];
  HgmRandom random = {seed};
  for (guint i = 0; i < AREA; i++)
    ids[i] = i > 0 && hgm_random_chance(&random, 0.7F) ? ids[i - 1] : hgm_random_below(&random, 4);
  return hierarchy_of(image, ids);
}

static void paint(guint32 *ids, guint left, guint top, guint width, guint height, guint32 id) {
  for (guint y = top; y < top + height; y++)
    for (guint x = left; x < left + width; x++)
      ids[y * WIDTH + x] = id;
}

/* Checks the features of the region of @level that holds the first pixel with id 1. */
static void expect(const HgmFeatureSet *set, const HgmImage *image, const guint32 *ids, guint level,
                   const double *expected, guint n) {
  g_autoptr(HgmHierarchy) hierarchy = hierarchy_of(image, ids);
  g_autoptr(HgmMatrix) features = describe(set, "", image, hierarchy, 1);
  ck_assert_uint_eq(features->n_columns, n);
  guint pixel = 0;
  while (ids[pixel] != 1)
    pixel++;
  const float *row =
      hgm_matrix_row(features, hgm_hierarchy_ancestor(hierarchy, hierarchy->ids[pixel], level));
  for (guint i = 0; i < n; i++)
    ck_assert_msg(fabs(row[i] - expected[i]) <= 1e-4 * fabs(expected[i]) + 1e-7,
                  "%s feature %u is %g, not %g", set->method.name, i, row[i], expected[i]);
}

START_TEST(basic_features_of_a_frame_with_two_panes_and_an_island) {
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, HEIGHT, 0);
  guint32 ids[AREA] = {0};
  paint(ids, 10, 4, 20, 10, 1);
  paint(ids, 12, 6, 4, 6, 2);
  paint(ids, 24, 6, 4, 6, 2);
  paint(ids, 36, 20, 4, 2, 1);
  expect(&hgm_basic_features, image, ids, 0,
         (double[]){1, 2, -1, 152.0 / AREA, 100 / SIDE, 100 * 100 / (4 * G_PI * 152), 10.0 / HEIGHT,
                    20.0 / WIDTH, 152.0 / 200, 9.0 / HEIGHT, 20.0 / WIDTH},
         11);
  expect(&hgm_basic_features, image, ids, 1,
         (double[]){2, 2, 0, 160.0 / AREA, 112 / SIDE, 112 * 112 / (4 * G_PI * 160), 18.0 / HEIGHT,
                    30.0 / WIDTH, 160.0 / 540, 9.6 / HEIGHT, 20.9 / WIDTH},
         11);
}

/* A pixel, a level line, an upright line and a rectangle. */
START_TEST(peucker_features_of_a_rectangle) {
  const double width = (double[]){1, 30, 1, 24}[_i], height = (double[]){1, 1, 20, 6}[_i];
  const double xx = width * width / 12 / AREA, yy = height * height / 12 / AREA;
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, HEIGHT, 0);
  guint32 ids[AREA] = {0};
  paint(ids, 7, 5, (guint)width, (guint)height, 1);
  for (guint level = 0; level < 2; level++)
    expect(&hgm_peucker_features, image, ids, level,
           (double[]){xx, yy, 0, MAX(xx, yy), MIN(xx, yy), MIN(xx, yy) / MAX(xx, yy),
                      height > width ? G_PI_2 : 0, 1, G_PI_2, G_PI_2, G_PI_2, G_PI_2},
           12);
}

/* Two bars far apart span a parallelogram of base 20 and height 12, whose lower side is 12 to the
 * right: x = u + y, with u and y uniform. */
START_TEST(peucker_features_of_a_parallelogram) {
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, HEIGHT, 0);
  guint32 ids[AREA] = {0};
  paint(ids, 2, 3, 20, 1, 1);
  paint(ids, 14, 14, 20, 1, 1);
  const double yy = 12.0 / AREA, xx = 400.0 / 12 / AREA + yy, spread = hypot((xx - yy) / 2, yy);
  const double major = (xx + yy) / 2 + spread, minor = (xx + yy) / 2 - spread;
  expect(&hgm_peucker_features, image, ids, 1,
         (double[]){xx, yy, yy, major, minor, minor / major, atan2(major - xx, yy), 40.0 / 240,
                    G_PI_4, 3 * G_PI_4, G_PI_4, 3 * G_PI_4},
         12);
}

/* Their hues lie either side of red, so the mean is red and not cyan. */
START_TEST(colour_features_of_two_reds) {
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, HEIGHT, 0xff3300);
  memset(image->planes[1], 0, AREA / 2);
  memset(image->planes[2], 0x33, AREA / 2);
  guint32 ids[AREA] = {0};
  paint(ids, 3, 0, 40, 5, 1);
  paint(ids, 3, HEIGHT - 5, 40, 5, 1);
  expect(&hgm_colour_features, image, ids, 1, (double[]){1, 0.1, 0.1, 0, 0.1, 0.1, 0, 1, 1}, 9);
}

START_TEST(colour_features_of_flat_colours) {
  const guint32 colours[] = {0x3333cc, 0x000000, 0x99ff99};
  const double expected[][9] = {{0.2, 0.2, 0.8, 0, 0, 0, 2.0 / 3, 191.0 / 255, 0.8},
                                {0},
                                {0.6, 1, 0.6, 0, 0, 0, 1.0 / 3, 0.4, 1}};
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, HEIGHT, colours[_i]);
  guint32 ids[AREA];
  paint(ids, 0, 0, WIDTH, HEIGHT, 1);
  expect(&hgm_colour_features, image, ids, 0, expected[_i], 9);
}

/* White and black by turns, across or down. Three pixels hold one or two white ones. */
START_TEST(walsh_features_of_stripes) {
  g_autoptr(HgmImage) image = hgm_image_new(WIDTH, HEIGHT);
  for (guint i = 0; i < 3 * AREA; i++)
    image->planes[i % 3][i / 3] = 255 * ((_i == 0 ? i / 3 : i / 3 / WIDTH) % 2);
  guint32 ids[AREA] = {0};
  paint(ids, 2, 2, 40, 20, 1);
  double expected[18] = {[0] = 4.5, [9] = 1.5};
  expected[_i == 0 ? 2 : 6] = 6;
  expect(&hgm_walsh_features, image, ids, 1, expected, 18);
}

static HgmImage *grey_noise(guint64 seed) {
  HgmImage *image = image_of_noise(WIDTH, HEIGHT, seed);
  memcpy(image->planes[1], image->planes[0], AREA);
  memcpy(image->planes[2], image->planes[0], AREA);
  return image;
}

static double grey_at(const HgmImage *image, int x, int y) {
  return image->planes[0][CLAMP(y, 0, HEIGHT - 1) * WIDTH + CLAMP(x, 0, WIDTH - 1)];
}

START_TEST(walsh_responses_are_outer_products) {
  const int kernels[3][3] = {{1, 1, 1}, {-1, 0, 1}, {1, -2, 1}};
  g_autoptr(HgmImage) image = grey_noise(5);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  const HgmGrey grey = hgm_grey(image, workspace);
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++)
    for (int y = 0; y < HEIGHT; y += HEIGHT - 1) {
      guint16 magnitudes[HGM_WALSH_FILTERS * WIDTH];
      hgm_texture_kernels_for(isa)->walsh(&grey, y, magnitudes);
      for (int i = 0; i < HGM_WALSH_FILTERS * WIDTH; i++) {
        const int filter = i / WIDTH, *down = kernels[filter / 3], *across = kernels[filter % 3];
        double response = 0;
        for (int v = 0; v < 3; v++)
          for (int u = 0; u < 3; u++)
            response += down[v] * across[u] * grey_at(image, i % WIDTH + u - 1, y + v - 1);
        ck_assert_double_eq(magnitudes[i], fabs(response));
      }
    }
}

/* Every cell of every descriptor has one direction, and all are alike. */
START_TEST(sift_features_of_a_ramp) {
  g_autoptr(HgmImage) image = hgm_image_new(WIDTH, HEIGHT);
  const int across = (int[]){2, 2, 0, -2}[_i], down = (int[]){0, 2, 2, 2}[_i];
  for (int i = 0; i < 3 * AREA; i++)
    image->planes[i % 3][i / 3] =
        98 * (across < 0) + across * (i / 3 % WIDTH) + down * (i / 3 / WIDTH);
  guint32 ids[AREA] = {0};
  paint(ids, 12, 12, 20, 8, 1);
  g_autoptr(HgmHierarchy) hierarchy = hierarchy_of(image, ids);
  g_autoptr(HgmMatrix) features = describe(&hgm_sift_features, "cell=4", image, hierarchy, 1);
  ck_assert_uint_eq(features->n_columns, 128);
  for (int i = 0; i < 128; i++)
    ck_assert_float_eq_tol(hgm_matrix_row(features, 1)[i], i % 8 == _i ? 1.0 / 16 : 0, 1e-6);
}

static void add_histogram(const HgmImage *image, int cell, int centre_x, int centre_y,
                          double *histogram) {
  for (int y = MAX(centre_y - cell, 0); y < MIN(centre_y + cell, HEIGHT); y++)
    for (int x = MAX(centre_x - cell, 0); x < MIN(centre_x + cell, WIDTH); x++) {
      const double across = grey_at(image, x + 1, y) - grey_at(image, x - 1, y);
      const double down = grey_at(image, x, y + 1) - grey_at(image, x, y - 1);
      const double weight =
          hypot(across, down) * (cell - abs(x - centre_x)) * (cell - abs(y - centre_y));
      const double angle = atan2(down, across) / G_PI_4 + 8, share = angle - floor(angle);
      histogram[(int)angle % 8] += weight * (1 - share);
      histogram[((int)angle + 1) % 8] += weight * share;
    }
}

static void scale_and_clip(double *descriptor, double limit) {
  double squares = 0;
  for (guint i = 0; i < 128; i++)
    squares += descriptor[i] * descriptor[i];
  for (guint i = 0; i < 128; i++)
    descriptor[i] = MIN(descriptor[i] / sqrt(squares), limit);
}

START_TEST(sift_features_are_means_of_descriptors) {
  const int cell = _i, reach = 3 * cell / 2;
  g_autoptr(HgmImage) image = grey_noise(_i);
  g_autoptr(HgmHierarchy) hierarchy = random_hierarchy(image, 2);
  g_autoptr(HgmMatrix) sums = hgm_matrix_new(hgm_hierarchy_size(hierarchy), 128);
  for (int pixel = 0; pixel < AREA; pixel++) {
    double descriptor[128] = {0};
    for (int k = 0; k < 16; k++)
      add_histogram(image, cell, pixel % WIDTH - reach + k % 4 * cell,
                    pixel / WIDTH - reach + k / 4 * cell, descriptor + 8 * k);
    scale_and_clip(descriptor, 0.2);
    scale_and_clip(descriptor, 1);
    for (guint i = 0; i < 2 * 128; i++)
      hgm_matrix_row(sums, hgm_hierarchy_ancestor(hierarchy, hierarchy->ids[pixel],
                                                  i % 2))[i / 2] += (float)descriptor[i / 2];
  }

  g_autofree char *settings = g_strdup_printf("cell=%d", cell);
  g_autoptr(HgmMatrix) features = describe(&hgm_sift_features, settings, image, hierarchy, 1);
  for (guint region = 0; region < features->n_rows; region++) {
    const float *sum = hgm_matrix_row(sums, region);
    double total = 0, error = 0;
    for (guint i = 0; i < 128; i++)
      total += sum[i];
    for (guint i = 0; i < 128; i++)
      error += fabs(hgm_matrix_row(features, region)[i] - sum[i] / total);
    ck_assert_double_lt(error, 0.012);
  }
}

typedef struct {
  gint32 votes[3][WIDTH];
  gint32 across[(WIDTH + 6) * HGM_SIFT_DIRECTIONS];
  float histograms[(WIDTH + 6) * HGM_SIFT_DIRECTIONS], energies[WIDTH + 6];
  guint32 sums[2 * HGM_SIFT_LENGTH];
} SiftRows;

static void run_sift_kernels(const HgmTextureKernels *kernels, const HgmGrey *grey, SiftRows *out) {
  static const gint32 zeros[G_N_ELEMENTS(out->across)];
  gint32 slopes[G_N_ELEMENTS(zeros)] = {0}, totals[G_N_ELEMENTS(zeros)] = {0};
  guint32 scratch[(WIDTH + 8) * HGM_SIFT_DIRECTIONS];
  float scales[2 * WIDTH];
  const HgmVotes votes = {out->votes[0], out->votes[1], out->votes[2]};
  const HgmCells cells = {out->histograms, out->energies};
  kernels->vote(grey, 9, &votes);
  kernels->smooth_across(&votes, WIDTH, 2, scratch, out->across);
  kernels->smooth_down((const gint32 *[]){out->across, zeros, zeros}, WIDTH + 6, slopes, totals,
                       &cells);
  kernels->pool((HgmCells[]){cells, cells, cells, cells}, 2, (HgmRun[]){{0, 7, 1}, {7, WIDTH, 0}},
                WIDTH, scales, out->sums);
}

START_TEST(sift_kernels_match_the_plain_ones) {
  g_autoptr(HgmImage) image = image_of_noise(WIDTH, HEIGHT, 6);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  const HgmGrey grey = hgm_grey(image, workspace);
  static SiftRows rows[HGM_ISA_AVX512 + 1];
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++) {
    run_sift_kernels(hgm_texture_kernels_for(isa), &grey, &rows[isa]);
    ck_assert_uint_gt(rows[isa].sums[0], 0);
    ck_assert_mem_eq(&rows[isa], &rows[0], sizeof rows[0]);
  }
}

START_TEST(features_are_finite_and_the_same_on_any_threads) {
  for (guint seed = 0; seed < 6; seed++) {
    g_autoptr(HgmImage) image =
        seed < 2 ? image_of_colour(WIDTH, HEIGHT, seed * 0xffffff) : grey_noise(seed);
    g_autoptr(HgmHierarchy) hierarchy = random_hierarchy(image, seed);
    const char *settings = sets[_i] == &hgm_sift_features ? "cell=3" : "";
    g_autoptr(HgmMatrix) one = describe(sets[_i], settings, image, hierarchy, 1);
    g_autoptr(HgmMatrix) three = describe(sets[_i], settings, image, hierarchy, 3);
    ck_assert_mem_eq(one->values, three->values, one->n_rows * one->stride * sizeof(float));
    gboolean valid = TRUE;
    for (guint i = 0; i < one->n_rows * one->stride; i++)
      valid &= i % one->stride < one->n_columns ? isfinite(one->values[i]) : one->values[i] == 0;
    ck_assert(valid);
  }
}

void add_tests(TCase *tests) {
  tcase_add_test(tests, basic_features_of_a_frame_with_two_panes_and_an_island);
  tcase_add_loop_test(tests, peucker_features_of_a_rectangle, 0, 4);
  tcase_add_test(tests, peucker_features_of_a_parallelogram);
  tcase_add_test(tests, colour_features_of_two_reds);
  tcase_add_loop_test(tests, colour_features_of_flat_colours, 0, 3);
  tcase_add_loop_test(tests, walsh_features_of_stripes, 0, 2);
  tcase_add_test(tests, walsh_responses_are_outer_products);
  tcase_add_loop_test(tests, sift_features_of_a_ramp, 0, 4);
  tcase_add_loop_test(tests, sift_features_are_means_of_descriptors, 2, 5);
  tcase_add_test(tests, sift_kernels_match_the_plain_ones);
  tcase_add_loop_test(tests, features_are_finite_and_the_same_on_any_threads, 0,
                      G_N_ELEMENTS(sets));
}
