/* SPDX-License-Identifier: MIT */

#include "image/analysis.h"

#include <math.h>

#include "hgm/error.h"
#include "image/image-kernels.h"
#include "image/orient.h"
#include "support/check-main.h"

#define SIZE (96 * 72)

/* Channel @c of the picture, from 0 to 1, at (@u, @v) in the unit square. */
typedef double (*Paint)(guint c, double u, double v);

static double ramps(guint c, double u, double v) {
  return c == 0 ? 0.2 + 0.6 * u : c == 1 ? 0.3 + 0.4 * v : 0.6 - 0.2 * u - 0.1 * v;
}

static void to_yuv(const HgmFrame *frame, double colour[3]) {
  static const double KR[] = {0.299, 0.2126, 0.2627}, KB[] = {0.114, 0.0722, 0.0593};
  const double kr = KR[frame->matrix], kb = KB[frame->matrix];
  const double y = kr * colour[0] + (1 - kr - kb) * colour[1] + kb * colour[2];
  const double u = (colour[2] - y) / (2 - 2 * kb), v = (colour[0] - y) / (2 - 2 * kr);
  colour[0] = frame->full_range ? y : (16 + 219 * y) / 255;
  colour[1] = (128 + (frame->full_range ? 255 : 224) * u) / 255;
  colour[2] = (128 + (frame->full_range ? 255 : 224) * v) / 255;
}

/* Byte orders are spelt out here, so that the test does not lean on the library's table. */
static void put_pixel(const HgmFrame *frame, guint x, guint y, double colour[3]) {
  static const char *const PACKED[] = {
      [HGM_FORMAT_RGB] = "012",   [HGM_FORMAT_BGR] = "210",   [HGM_FORMAT_RGBX] = "012x",
      [HGM_FORMAT_BGRX] = "210x", [HGM_FORMAT_XRGB] = "x012", [HGM_FORMAT_XBGR] = "x210",
      [HGM_FORMAT_GRAY8] = "0"};
  const HgmFormat format = frame->format;
  if (format >= HGM_FORMAT_I420)
    to_yuv(frame, colour);
  for (guint c = 0; c < 3; c++) {
    const gboolean whole = c == 0 || format == HGM_FORMAT_I444;
    guint plane = c, at = whole ? x : x / 2, row = whole || format == HGM_FORMAT_I422 ? y : y / 2;
    if (format <= HGM_FORMAT_GRAY8) {
      const char *order = PACKED[format], *found = strchr(order, (int)('0' + c));
      if (!found)
        continue;
      plane = 0, row = y, at = x * strlen(order) + (found - order);
    } else if (format == HGM_FORMAT_YUY2 || format == HGM_FORMAT_UYVY) {
      plane = 0, row = y, at = (c ? 4 * at + 2 * c - 1 : 2 * at) ^ (format == HGM_FORMAT_UYVY);
    } else if (c && (format == HGM_FORMAT_NV12 || format == HGM_FORMAT_P010)) {
      plane = 1, at = 2 * at + c - 1;
    } else if (c && format == HGM_FORMAT_NV21) {
      plane = 1, at = 2 * at + 2 - c;
    }
    guint8 *line = frame->planes[plane] + (gssize)row * frame->strides[plane];
    if (format >= HGM_FORMAT_I010)
      ((guint16 *)line)[at] = lround(1020 * colour[c]) << (format == HGM_FORMAT_P010 ? 6 : 0);
    else
      line[at] = lround(255 * colour[c]);
  }
}

/* Gives @frame padded planes that show @paint once upright, and returns their memory. */
static guint8 *paint_frame(HgmFrame *frame, Paint paint) {
  const gsize stride = 4 * frame->width + 14, plane_size = stride * frame->height;
  guint8 *memory = g_malloc0(3 * plane_size);
  for (guint p = 0; p < 3; p++)
    frame->planes[p] = memory + p * plane_size, frame->strides[p] = (gint)stride;
  for (guint y = 0; y < frame->height; y++)
    for (guint x = 0; x < frame->width; x++) {
      double u = (x + 0.5) / frame->width, v = (y + 0.5) / frame->height;
      hgm_orient_point(frame->orientation, 1, 1, &u, &v);
      put_pixel(frame, x, y, (double[]){paint(0, u, v), paint(1, u, v), paint(2, u, v)});
    }
  return memory;
}

static HgmImage *analyse(const HgmFrame *frame) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmGeometry geometry;
  ck_assert(hgm_analysis_geometry(frame, SIZE, &geometry, NULL));
  return hgm_analysis_image(frame, &geometry, workspace);
}

/* The largest difference, in grey levels, between the analysis of @stored and @expected. */
static double worst_error(HgmFrame frame, Paint stored, Paint expected) {
  g_autofree guint8 *memory = paint_frame(&frame, stored);
  g_autoptr(HgmImage) image = analyse(&frame);
  double worst = 0;
  for (guint c = 0; c < 3; c++)
    for (guint y = 0; y < image->height; y++)
      for (guint x = 0; x < image->width; x++) {
        const double value = expected(frame.format == HGM_FORMAT_GRAY8 ? 0 : c,
                                      (x + 0.5) / image->width, (y + 0.5) / image->height);
        worst = fmax(worst, fabs(image->planes[c][y * image->width + x] - 255 * value));
      }
  return worst;
}

START_TEST(every_format_size_and_orientation_gives_the_picture) {
  static const guint SIZES[][2] = {{96, 72}, {192, 144}, {321, 181}, {61, 83}};
  for (guint s = 0; s < G_N_ELEMENTS(SIZES); s++)
    for (guint turn = 0; turn < 8; turn += s == 2 ? 7 : 1) {
      const HgmFrame frame = {_i, SIZES[s][0], SIZES[s][1], .orientation = turn};
      ck_assert_double_le(worst_error(frame, ramps, ramps), _i < HGM_FORMAT_I420 ? 1.6 : 5);
    }
}
END_TEST

START_TEST(matrices_and_ranges_are_honoured) {
  const HgmFrame frame = {HGM_FORMAT_I444, 96, 72, .matrix = _i / 2, .full_range = _i % 2};
  ck_assert_double_le(worst_error(frame, ramps, ramps), 2.2);
}
END_TEST

static double fine_stripes(guint c, double u, double v) {
  return ((guint)(u * 1000) + (c == 1 ? (guint)(v * 750) : 0)) % 2;
}

static double mid_grey(guint c, double u, double v) {
  return 0.5;
}

START_TEST(fine_detail_does_not_alias) {
  const HgmFrame frame = {HGM_FORMAT_BGRX, 1000, 750};
  ck_assert_double_le(worst_error(frame, fine_stripes, mid_grey), 13);
}
END_TEST

static double ramps_in_top_field(guint c, double u, double v) {
  return (guint)(v * 144) % 2 ? 0 : ramps(c, u, v);
}

START_TEST(interlaced_frames_give_one_field) {
  const HgmFrame frame = {HGM_FORMAT_RGB, 192, 144, .interlaced = TRUE};
  ck_assert_double_le(worst_error(frame, ramps_in_top_field, ramps), 1.6);
}
END_TEST

/* The ramps as light, in units of 1000 cd/m² with BT.2020 primaries (BT.2087, BT.2408). */
static double wide_light(guint c, double u, double v) {
  static const double M[3][3] = {
      {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
  double light = 0;
  for (guint k = 0; k < 3; k++)
    light += M[c][k] * 0.203 * pow(ramps(k, u, v), 2.4);
  return light;
}

static double hlg_ramps(guint c, double u, double v) {
  const double luminance =
      0.2627 * wide_light(0, u, v) + 0.678 * wide_light(1, u, v) + 0.0593 * wide_light(2, u, v);
  const double scene = wide_light(c, u, v) * pow(luminance, -0.2 / 1.2);
  return scene <= 1.0 / 12 ? sqrt(3 * scene)
                           : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
}

static double pq_ramps(guint c, double u, double v) {
  const double power = pow(wide_light(c, u, v) / 10, 2610.0 / 16384);
  return pow((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power), 2523.0 / 32);
}

/* The bounds are those of 8-bit rounding in the darkest channel of a saturated colour. */
START_TEST(high_dynamic_range_is_tone_mapped) {
  HgmFrame frame = {HGM_FORMAT_P010, 192, 144, .matrix = HGM_COLOUR_MATRIX_BT2020};
  ck_assert_double_gt(worst_error(frame, hlg_ramps, ramps), 30);
  frame.transfer = HGM_TRANSFER_HLG;
  ck_assert_double_le(worst_error(frame, hlg_ramps, ramps), 10);
  frame.transfer = HGM_TRANSFER_PQ;
  ck_assert_double_le(worst_error(frame, pq_ramps, ramps), 18);
}
END_TEST

START_TEST(extreme_shapes_keep_a_flat_colour) {
  static const guint SIZES[][2] = {{1, 1}, {2, 3}, {32768, 1}, {1, 32768}, {16, 16}};
  const HgmFrame frame = {HGM_FORMAT_NV12, SIZES[_i][0], SIZES[_i][1], .interlaced = _i % 2};
  ck_assert_double_le(worst_error(frame, mid_grey, mid_grey), 1.5);
}
END_TEST

START_TEST(geometry_keeps_the_display_aspect) {
  guint8 pixel;
  HgmFrame frame = {HGM_FORMAT_GRAY8, 720, 576, {&pixel}, {720}, .pixel_aspect = 16.0 / 15};
  HgmGeometry geometry;
  ck_assert(hgm_analysis_geometry(&frame, 480 * 360, &geometry, NULL));
  ck_assert(geometry.width == 480 && geometry.height == 360);
  frame.orientation = HGM_ORIENTATION_ROTATE_90;
  ck_assert(hgm_analysis_geometry(&frame, 480 * 360, &geometry, NULL));
  ck_assert(geometry.width == 360 && geometry.height == 480 && geometry.frame_width == 720);
}
END_TEST

START_TEST(malformed_frames_are_refused) {
  guint8 pixel;
  const HgmFrame frames[] = {
      {HGM_FORMAT_GRAY8, 0, 4, {&pixel}, {4}},
      {HGM_FORMAT_GRAY8, 4, 32769, {&pixel}, {4}},
      {HGM_FORMAT_RGB, 4, 4, {&pixel}, {11}},
      {HGM_FORMAT_NV12, 4, 4, {&pixel}, {4, 4}},
      {99, 4, 4, {&pixel}, {4}},
      {HGM_FORMAT_GRAY8, 4, 4, {&pixel}, {4}, .pixel_aspect = NAN},
  };
  for (guint i = 0; i < G_N_ELEMENTS(frames); i++) {
    g_autoptr(GError) error = NULL;
    HgmGeometry geometry;
    ck_assert(!hgm_analysis_geometry(&frames[i], SIZE, &geometry, &error));
    ck_assert(g_error_matches(error, HGM_ERROR, i == 1 ? HGM_ERROR_LIMIT : HGM_ERROR_INVALID));
  }
}
END_TEST

START_TEST(turns_are_those_of_exif) {
  static const char *const TURNED[] = {"abcdef", "cbafed", "fedcba", "defabc",
                                       "adbecf", "daebfc", "fcebda", "cfbead"};
  guint width = 3, height = 2;
  hgm_orient_size(_i, &width, &height);
  guint8 turned[7] = {0};
  hgm_orient_plane(_i, (const guint8 *)"abcdef", 3, 3, 2, turned, (gint)width);
  ck_assert_str_eq((char *)turned, TURNED[_i]);

  const HgmBox b = hgm_orient_box(_i, 3, 2, (HgmBox){1, 0, 2, 1});
  ck_assert(turned[(guint)b.top * width + (guint)b.left] == 'b' && b.right == b.left + 1);
  ck_assert_int_eq(hgm_orientation_compose(_i, hgm_orientation_inverse(_i)), 0);

  for (guint next = 0; next < 8; next++) {
    const gint stride = (gint)(hgm_orientation_transposes(next) ? height : width);
    guint8 twice[7] = {0};
    hgm_orient_plane(next, turned, (gint)width, width, height, twice, stride);
    ck_assert_str_eq((char *)twice, TURNED[hgm_orientation_compose(_i, next)]);
  }
}
END_TEST

START_TEST(instruction_sets_agree) {
  enum {
    N = 203
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint16 rows[3][N];
  for (guint i = 0; i < 3 * N; i++)
    rows[i / N][i % N] = g_rand_int(random);
  HgmToneCurves curves;
  for (guint i = 0; i <= HGM_TONE_STEPS; i++)
    curves.light[i % 256] = curves.gain[i] = g_rand_double(random), curves.code[i] = i;
  const HgmTaps taps = {0, 3, (guint16[]){10000, 40000, 15535}};

  guint8 results[HGM_ISA_AVX512 + 1][5][N];
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++) {
    const HgmImageKernels *kernels = hgm_image_kernels_for(isa);
    guint8(*result)[N] = results[isa];
    memcpy(result, rows, sizeof(guint8[3][N]));
    kernels->yuv_to_rgb((HgmYuvWeights){16, 9539, 14686, -1747, -4366, 17305},
                        (guint8 *[]){result[0], result[1], result[2]}, N);
    kernels->tone_map(&curves, (guint8 *[]){result[0], result[1], result[2]}, N);
    kernels->sum_bytes((guint8 *)rows, sizeof rows[0], &taps, N, result[3]);
    kernels->sum_words((guint8 *)rows, sizeof rows[0], 0, &taps, N, result[4]);
    ck_assert_mem_eq(result, results[HGM_ISA_PLAIN], sizeof results[0]);
  }
}
END_TEST

START_TEST(every_instruction_set_transposes) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  const guint width = g_rand_int_range(random, 1, 200), height = g_rand_int_range(random, 1, 70);
  g_autofree guint8 *from = g_malloc_n(width, height), *to = g_malloc_n(width, height);
  for (HgmIsa isa = HGM_ISA_PLAIN; isa <= hgm_cpu_isa(); isa++) {
    for (guint i = 0; i < width * height; i++)
      from[i] = g_rand_int(random);
    hgm_image_kernels_for(isa)->transpose(from, width, width, height, to, height);
    guint n_wrong = 0;
    for (guint i = 0; i < width * height; i++)
      n_wrong += to[i % width * height + i / width] != from[i];
    ck_assert_uint_eq(n_wrong, 0);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_format_size_and_orientation_gives_the_picture, 0,
                      HGM_FORMAT_P010 + 1);
  tcase_add_loop_test(tests, matrices_and_ranges_are_honoured, 0, 6);
  tcase_add_test(tests, fine_detail_does_not_alias);
  tcase_add_test(tests, interlaced_frames_give_one_field);
  tcase_add_test(tests, high_dynamic_range_is_tone_mapped);
  tcase_add_loop_test(tests, extreme_shapes_keep_a_flat_colour, 0, 5);
  tcase_add_test(tests, geometry_keeps_the_display_aspect);
  tcase_add_test(tests, malformed_frames_are_refused);
  tcase_add_loop_test(tests, turns_are_those_of_exif, 0, 8);
  tcase_add_test(tests, instruction_sets_agree);
  tcase_add_loop_test(tests, every_instruction_set_transposes, 0, 20);
}
