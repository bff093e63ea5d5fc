/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "base/random.h"
#include "segment/meanshift-filter.h"
#include "segment/segmenter.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/methods.h"

extern const HgmSegmenter hgm_watershed, hgm_meanshift;

static const HgmSegmenter *const segmenters[] = {&hgm_watershed, &hgm_meanshift};
static const guint finest_counts[] = {900, 500};

static HgmHierarchy *segment(const HgmSegmenter *segmenter, const char *settings,
                             const HgmImage *image, guint n_threads) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(n_threads);
  g_autofree gpointer self = method_configure(&segmenter->method, settings);
  return segmenter->segment(self, image, workspace);
}

static guint level_size(const HgmHierarchy *hierarchy, guint level) {
  return hierarchy->first_region[level + 1] - hierarchy->first_region[level];
}

/* Squares of @side in strong colours, no two neighbours alike, with a little noise. */
static HgmImage *patchwork(guint width, guint height, guint side) {
  HgmImage *image = hgm_image_new(width, height);
  HgmRandom random = {1};
  for (guint c = 0; c < 3; c++)
    for (guint y = 0; y < height; y++)
      for (guint x = 0; x < width; x++) {
        const guint colour = (x / side + 3 * (y / side)) % 8;
        image->planes[c][y * width + x] =
            50 + 150 * (colour >> c & 1) + hgm_random_below(&random, 6);
      }
  return image;
}

START_TEST(each_scale_of_a_step_is_a_gaussian_edge) {
  g_autoptr(HgmImage) image = image_of_colour(128, 64, 0);
  for (guint y = 0; y < 64; y++)
    memset(image->planes[1] + y * 128 + 64, 200, 64);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  const float sigmas[] = {1.5F, 3, 7};
  HgmScale scales[HGM_MAX_LEVELS];
  hgm_scale_space(image, sigmas, workspace, scales);

  for (guint level = 0; level < HGM_MAX_LEVELS; level++) {
    ck_assert_uint_eq(scales[level].octave, level);
    for (guint x = 0; x < scales[level].width; x++) {
      const double distance = (x + 0.5) * (1 << level) - 64;
      ck_assert_double_eq_tol((double)scales[level].planes[1][x] / HGM_SCALE_UNIT,
                              100 + 100 * erf(distance / sigmas[level] / G_SQRT2), 2);
    }
  }
}

START_TEST(the_gradient_is_the_length_of_the_central_differences) {
  g_autoptr(HgmImage) image = image_of_noise(70, 20, 3);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmScale scales[HGM_MAX_LEVELS];
  hgm_scale_space(image, (float[]){0, 0, 0}, workspace, scales);
  const guint16 *gradient = hgm_scale_gradient(scales, workspace);
  for (guint y = 1; y < 19; y++)
    for (guint i = y * 70 + 1; i < y * 70 + 69; i++) {
      double squares = 0;
      for (guint c = 0; c < 3; c++) {
        const guint8 *pixel = image->planes[c] + i;
        squares += pow(pixel[1] - pixel[-1], 2) + pow(pixel[70] - pixel[-70], 2);
      }
      ck_assert_double_eq_tol(gradient[i], HGM_GRADIENT_UNIT * sqrt(squares), 0.51);
    }
}

/* Asked for as many regions as there are squares, each finds the squares, to within a pixel. */
START_TEST(the_regions_of_a_patchwork_are_its_squares) {
  g_autoptr(HgmImage) image = patchwork(128, 96, 32);
  g_autoptr(HgmHierarchy) hierarchy = segment(segmenters[_i], "regions=12, 12, 3", image, 1);
  ck_assert_uint_eq(level_size(hierarchy, 0), 12);
  ck_assert_uint_eq(level_size(hierarchy, 1), 12);
  ck_assert_uint_le(level_size(hierarchy, 2), 3);
  for (guint y = 0; y < 96; y++)
    for (guint x = 0; x < 128; x++)
      if ((x + 2) % 32 >= 4 && (y + 2) % 32 >= 4)
        ck_assert_uint_eq(hierarchy->ids[y * 128 + x],
                          hierarchy->ids[((y & ~31U) + 16) * 128 + (x & ~31U) + 16]);
  for (guint region = 0; region < 12; region++)
    ck_assert_float_eq_tol(hierarchy->regions[region].area, 32 * 32, 100);
}

START_TEST(the_count_is_the_same_at_any_size) {
  for (guint scale = 1; scale <= 2; scale++) {
    g_autoptr(HgmImage) image = image_of_noise(242 * scale, 182 * scale, scale);
    g_autoptr(HgmHierarchy) hierarchy = segment(segmenters[_i], "scales=0.5, 2, 4", image, 1);
    ck_assert_uint_eq(hierarchy->n_levels, 3);
    ck_assert_uint_eq(level_size(hierarchy, 0), finest_counts[_i]);
    ck_assert_uint_lt(level_size(hierarchy, 2), level_size(hierarchy, 0));
    ck_assert_uint_gt(level_size(hierarchy, 2), 4);
  }
}

START_TEST(a_blank_frame_is_one_region) {
  const guint sizes[][2] = {{16, 16}, {16, 302}, {302, 16}, {130, 98}};
  for (guint i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
    g_autoptr(HgmImage) image = image_of_colour(sizes[i / 2][0], sizes[i / 2][1], i % 2 * 0xffffff);
    g_autoptr(HgmHierarchy) hierarchy = segment(segmenters[_i], "", image, 1);
    ck_assert_uint_eq(hgm_hierarchy_size(hierarchy), 3);
  }
}

START_TEST(extreme_settings_keep_to_the_counts) {
  const char *const settings[] = {"scales=0, 0, 0\nregions=5, 3, 1",
                                  "scales=16, 1, 16\nregions=5, 65535, 1"};
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
    g_autoptr(HgmImage) image = image_of_noise(16, 50, i);
    g_autoptr(HgmHierarchy) hierarchy = segment(segmenters[_i], settings[i], image, 1);
    ck_assert_uint_le(level_size(hierarchy, 0), 5);
    ck_assert_uint_eq(level_size(hierarchy, 2), 1);
  }
}

START_TEST(threads_change_nothing) {
  g_autoptr(HgmImage) image = patchwork(150, 110, 7);
  g_autoptr(HgmHierarchy) one = segment(segmenters[_i], "", image, 1);
  g_autoptr(HgmHierarchy) three = segment(segmenters[_i], "", image, 3);
  ck_assert_mem_eq(one->ids, three->ids, 150 * 110 * sizeof *one->ids);
  ck_assert_mem_eq(one->first_region, three->first_region, sizeof one->first_region);
}

START_TEST(no_region_is_under_the_minimum_size) {
  g_autoptr(HgmImage) image = image_of_noise(90, 70, 4);
  g_autoptr(HgmHierarchy) hierarchy = segment(&hgm_meanshift, "min-area=77", image, 1);
  ck_assert_uint_gt(level_size(hierarchy, 0), 10);
  for (guint region = 0; region < level_size(hierarchy, 0); region++)
    ck_assert_uint_ge(hierarchy->regions[region].area, 77);
}

START_TEST(a_flat_colour_is_its_own_mode_in_cielab) {
  const struct {
    guint32 rgb;
    double lab[3];
  } colours[] = {{0xff0000, {53.24, 80.09, 67.20}},
                 {0x0000ff, {32.30, 79.19, -107.86}},
                 {0x808080, {53.59, 0, 0}},
                 {0xffffff, {100, 0, 0}}};
  for (guint i = 0; i < G_N_ELEMENTS(colours); i++) {
    g_autoptr(HgmImage) image = image_of_colour(16, 16, colours[i].rgb);
    g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
    HgmScale scales[HGM_MAX_LEVELS];
    hgm_scale_space(image, (float[]){0, 0, 0}, workspace, scales);
    const HgmMode mode =
        hgm_meanshift_filter(scales, &(HgmShiftParams){3, 6, 5}, workspace)[7 * 16 + 8];
    ck_assert(mode.x == 8 && mode.y == 7);
    for (guint c = 0; c < 3; c++)
      ck_assert_double_eq_tol((double)mode.colour[c] / HGM_LAB_UNIT, colours[i].lab[c], 0.5);
  }
}

/* The mean of the window round @mode: x, y and colour. */
static void window_mean(const HgmShiftField *field, const HgmMode *mode, double mean[5]) {
  double count = 0;
  for (int y = mode->y - field->radius; y <= mode->y + field->radius; y++)
    for (int x = mode->x - field->radius; x <= mode->x + field->radius; x++) {
      double point[5] = {x, y}, squares = 0;
      for (guint c = 0; c < 3; c++) {
        point[2 + c] = field->planes[c][y * field->stride + x];
        squares += pow(point[2 + c] - mode->colour[c], 2);
      }
      count += sqrt(squares) < field->range;
      for (guint k = 0; k < 5 && sqrt(squares) < field->range; k++)
        mean[k] += (point[k] - mean[k]) / count;
    }
}

START_TEST(every_instruction_set_steps_to_the_mean_of_the_window) {
  static float planes[3][64 * 32];
  HgmRandom random = {_i};
  for (guint i = 0; i < 3 * 64 * 32; i++)
    planes[i % 3][i / 3] = (float)hgm_random_below(&random, 60);
  const HgmShiftField field = {{planes[0], planes[1], planes[2]}, 64, _i, 30};
  const guint centre = 15 * 64 + 20;
  const HgmMode start = {20, 15, {planes[0][centre], planes[1][centre], planes[2][centre]}};
  double mean[5] = {0};
  window_mean(&field, &start, mean);

  HgmMode modes[HGM_ISA_AVX512 + 1];
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++) {
    modes[isa] = start;
    hgm_shift_kernels_for(isa)->shift(&field, &modes[isa], (guint16[]){0}, 1);
    ck_assert_mem_eq(&modes[isa], &modes[0], sizeof start);
  }
  ck_assert_double_eq_tol(modes[0].x, mean[0], 0.501);
  ck_assert_double_eq_tol(modes[0].y, mean[1], 0.501);
  for (guint c = 0; c < 3; c++)
    ck_assert_double_eq_tol(modes[0].colour[c], mean[2 + c], 0.501);
}

void add_tests(TCase *tests) {
  const int n = G_N_ELEMENTS(segmenters);
  tcase_add_test(tests, each_scale_of_a_step_is_a_gaussian_edge);
  tcase_add_test(tests, the_gradient_is_the_length_of_the_central_differences);
  tcase_add_loop_test(tests, the_regions_of_a_patchwork_are_its_squares, 0, n);
  tcase_add_loop_test(tests, the_count_is_the_same_at_any_size, 0, n);
  tcase_add_loop_test(tests, a_blank_frame_is_one_region, 0, n);
  tcase_add_loop_test(tests, extreme_settings_keep_to_the_counts, 0, n);
  tcase_add_loop_test(tests, threads_change_nothing, 0, n);
  tcase_add_test(tests, no_region_is_under_the_minimum_size);
  tcase_add_test(tests, a_flat_colour_is_its_own_mode_in_cielab);
  tcase_add_loop_test(tests, every_instruction_set_steps_to_the_mean_of_the_window, 1,
                      HGM_MAX_SHIFT_RADIUS + 1);
}
