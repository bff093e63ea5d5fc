/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "base/random.h"
#include "image/layout.h"
#include "image/orient.h"
#include "render/mask.h"
#include "render/overlay.h"
#include "support/check-main.h"
#include "support/scenes.h"

static guint8 *draw_mask(const HgmScene *scene, const HgmFrame *frame, HgmMaskOptions options) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  guint width = frame->width, height = frame->height;
  guint8 *mask = g_malloc((gsize)width * height);
  if (options.upright)
    hgm_orient_size(scene->geometry.orientation, &width, &height);
  hgm_mask_draw(scene, frame, &options, mask, (gint)width, workspace);
  return mask;
}

static guint8 nearest(const HgmScene *scene, guint x, guint y) {
  const HgmGeometry *g = &scene->geometry;
  return scene->labelling->map[(2 * y + 1) * g->height / (2 * g->frame_height) * g->width +
                               (2 * x + 1) * g->width / (2 * g->frame_width)];
}

START_TEST(the_street_has_far_fewer_errors_than_with_plain_scaling) {
  const HgmStreetView view = {4, 1, 1920 * _i, 1080 * _i};
  g_autoptr(HgmScene) scene = scene_of_street(&view, 560, 315);
  const HgmFrame frame = frame_of_street(&view);
  g_autofree guint8 *mask = draw_mask(scene, &frame, (HgmMaskOptions){0});
  guint8 *truth = frame.planes[0];
  hgm_street_draw_truth(&view, truth, (gint)view.width);
  guint wrong = 0, plainly_wrong = 0;
  for (guint i = 0; i < view.width * view.height; i++) {
    wrong += mask[i] != truth[i];
    plainly_wrong += nearest(scene, i % view.width, i / view.width) != truth[i];
  }
  g_free(truth);
  ck_assert_uint_lt(wrong, plainly_wrong * 7 / 10);
}
END_TEST

/* How far a point of a picture that is @width across lies below a slanted line, in its pixels. */
static double below_slope(double x, double y, double width) {
  return (y - 0.1 * width - 0.23 * x) / hypot(1, 0.23);
}

/* The distance from the line of the furthest pixel that is on its wrong side, in a mask or an
 * overlay of a grey picture that is @contrast brighter below the line. */
static double worst_stray(guint width, guint contrast, gboolean overlaid) {
  enum {
    MAP_WIDTH = 480,
    MAP_HEIGHT = 270
  };
  const guint height = width * MAP_HEIGHT / MAP_WIDTH;
  g_autofree guint8 *map = g_malloc(MAP_WIDTH * MAP_HEIGHT);
  g_autofree guint8 *grey = g_malloc(width * height);
  for (guint y = 0; y < MAP_HEIGHT; y++)
    for (guint x = 0; x < MAP_WIDTH; x++)
      map[y * MAP_WIDTH + x] = below_slope(x + 0.5, y + 0.5, MAP_WIDTH) > 0;
  for (guint y = 0; y < height; y++)
    for (guint x = 0; x < width; x++)
      grey[y * width + x] = below_slope(x + 0.5, y + 0.5, width) > 0 ? contrast : 0;
  g_autoptr(HgmClasses) classes = scenes_classes();
  g_autoptr(HgmScene) scene =
      scene_of_map(&(HgmGeometry){width, height, 0, MAP_WIDTH, MAP_HEIGHT}, classes, map);
  const HgmFrame frame = {HGM_FORMAT_GRAY8, width, height, {grey}, {(gint)width}};
  g_autofree guint8 *mask = draw_mask(scene, &frame, (HgmMaskOptions){0});
  g_autoptr(HgmOverlay) overlay = hgm_overlay_new();
  if (overlaid)
    hgm_overlay_draw(overlay, scene, &frame, &(HgmOverlayOptions){.opacity = 1});

  const guint8 *drawn = overlaid ? grey : mask;
  double worst = 0;
  for (guint y = 0; y < height; y++)
    for (guint x = 16; x < width - 16; x++) {
      const double below = below_slope(x + 0.5, y + 0.5, width);
      worst = (drawn[y * width + x] != drawn[0]) != (below > 0) ? MAX(worst, fabs(below)) : worst;
    }
  return worst;
}

START_TEST(a_border_lies_on_the_pictures_edge) {
  ck_assert_double_eq(worst_stray(1920 * _i, 100, FALSE), 0);
  ck_assert_double_eq(worst_stray(1920 * _i, 100, TRUE), 0);
}
END_TEST

/* Plain scaling strays by over half a block. */
START_TEST(a_border_without_an_edge_has_no_steps) {
  ck_assert_double_lt(worst_stray(1920 * _i, 0, FALSE), 0.25 * 4 * _i);
}
END_TEST

static guint8 *fill_with_noise(HgmFrame *frame, HgmRandom *random) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  gsize starts[4] = {0};
  for (guint p = 0; p < 3; p++) {
    frame->strides[p] = (gint)(hgm_frame_row_elements(frame, p) * layout->element_size);
    starts[p + 1] =
        starts[p] + frame->strides[p] * hgm_component_height(&layout->components[p], frame);
  }
  guint8 *memory = g_malloc(starts[3]); /* with no room to read too far */
  for (gsize i = 0; i < starts[3]; i++)
    memory[i] = (guint8)hgm_random_below(random, layout->spare_bits && i % 2 ? 4 : 256);
  for (guint p = 0; p < 3; p++)
    frame->planes[p] = memory + starts[p];
  return memory;
}

static double sample(const HgmFrame *frame, guint c, guint x, guint y) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const HgmComponent *part = &layout->components[c % layout->n_components];
  const guint8 *row =
      frame->planes[part->plane] + (y >> part->y_shift) * frame->strides[part->plane];
  const guint at = part->offset + (x >> part->x_shift) * part->step;
  return layout->element_size == 1 ? row[at] : ((guint16 *)row)[at] >> (8 - layout->spare_bits);
}

static gint clamped(gint i, guint n) {
  return CLAMP(i, 0, (gint)n - 1);
}

static guint middle_of_block(gint block, guint n_blocks, guint n_pixels) {
  const double scale = (double)n_pixels / n_blocks;
  return (guint)(ceil(block * scale - 0.5) + ceil((block + 1) * scale - 0.5)) / 2;
}

/* The left side of the rule in enlarge.h for pixel (@x, @y), and the two keys in @pair. */
static double rule(const HgmScene *scene, const HgmFrame *frame, guint x, guint y, guint8 pair[2]) {
  static const double blur[] = {1, 4, 6, 4, 1}, slope[] = {-2, -4, 0, 4, 2};
  static const gint around[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  const guint width = scene->geometry.width, height = scene->geometry.height;
  const guint8 *map = scene->labelling->map;
  const double u = (x + 0.5) * width / frame->width, v = (y + 0.5) * height / frame->height;
  pair[0] = pair[1] = map[(gint)v * width + (gint)u];
  for (guint i = 0; i < 4 && pair[1] == pair[0]; i++)
    pair[1] = map[clamped((gint)v + around[i][1], height) * width +
                  clamped((gint)u + around[i][0], width)];

  double s = 0, tilt = 0, sums[2][3] = {{0}}, counts[2] = {0};
  for (gint i = 0; i < 25; i++) {
    const gint column = clamped((gint)u + i % 5 - 2, width),
               row = clamped((gint)v + i / 5 - 2, height);
    for (guint side = 0; side < 2; side++) {
      if (map[row * width + column] != pair[side])
        continue;
      const double sign = (side ? -1 : 1) / 256.0;
      s += sign * blur[i % 5] * blur[i / 5];
      tilt += sign * (slope[i % 5] * blur[i / 5] * (u - floor(u) - 0.5) +
                      blur[i % 5] * slope[i / 5] * (v - floor(v) - 0.5));
      counts[side]++;
      for (guint c = 0; c < 3; c++)
        sums[side][c] += sample(frame, c, middle_of_block(column, width, frame->width),
                                middle_of_block(row, height, frame->height));
    }
  }
  double along = 0, contrast = 500;
  for (guint c = 0; c < 3; c++) {
    const double a = sums[0][c] / counts[0], b = sums[1][c] / counts[1];
    along += (sample(frame, c, x, y) - (a + b) / 2) * (a - b);
    contrast += (a - b) * (a - b);
  }
  return MAX(s, 0.02) + tilt + CLAMP(5 * along / contrast, -0.35, 0.35);
}

static HgmScene *random_scene(const HgmGeometry *geometry, HgmRandom *random) {
  const guint width = geometry->width, size = width * geometry->height;
  g_autofree guint8 *map = g_malloc(size);
  for (guint i = 0; i < size; i++)
    map[i] = i < width || hgm_random_chance(random, 0.1F)
                 ? hgm_random_below(random, 4)
                 : map[i - (hgm_random_chance(random, 0.5F) ? 1 : width)];
  g_autoptr(HgmClasses) classes = scenes_classes();
  return scene_of_map(geometry, classes, map);
}

START_TEST(every_format_follows_the_rule) {
  HgmRandom random = hgm_random_stream(1, _i);
  HgmFrame frame = {_i, 129 + 2 * hgm_random_below(&random, 40), 45};
  g_autofree guint8 *memory = fill_with_noise(&frame, &random);
  g_autoptr(HgmScene) scene =
      random_scene(&(HgmGeometry){frame.width, frame.height, 0, _i % 2 ? 38 : 102, 14}, &random);
  g_autofree guint8 *mask = draw_mask(scene, &frame, (HgmMaskOptions){0});
  guint wrong = 0;
  for (guint i = 0; i < frame.width * frame.height; i++) {
    guint8 pair[2];
    const double score = rule(scene, &frame, i % frame.width, i / frame.width, pair);
    wrong += fabs(score) > 1e-3 && mask[i] != pair[score < 0];
  }
  ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(small_frames_are_scaled_plainly) {
  static const guint sizes[][2] = {{1, 1}, {16, 16}, {3, 500}, {500, 3}, {40, 30}, {100, 90}};
  HgmRandom random = hgm_random_stream(2, _i);
  HgmFrame frame = {HGM_FORMAT_NV12, sizes[_i][0], sizes[_i][1]};
  g_autofree guint8 *memory = fill_with_noise(&frame, &random);
  g_autoptr(HgmScene) scene =
      random_scene(&(HgmGeometry){frame.width, frame.height, 0, 40, 30}, &random);
  g_autofree guint8 *mask = draw_mask(scene, &frame, (HgmMaskOptions){0});
  for (guint i = 0; i < frame.width * frame.height; i++)
    if (mask[i] != nearest(scene, i % frame.width, i / frame.width))
      ck_abort_msg("pixel %u differs", i);
}
END_TEST

START_TEST(a_turned_frame_has_a_turned_mask) {
  HgmRandom random = hgm_random_stream(3, _i);
  HgmFrame frame = {HGM_FORMAT_GRAY8, 40, 30};
  hgm_orient_size(_i, &frame.width, &frame.height);
  g_autofree guint8 *memory = fill_with_noise(&frame, &random);
  g_autoptr(HgmScene) scene =
      random_scene(&(HgmGeometry){frame.width, frame.height, _i, 40, 30}, &random);
  g_autofree guint8 *upright = draw_mask(scene, &frame, (HgmMaskOptions){.upright = TRUE});
  g_autofree guint8 *stored = draw_mask(scene, &frame, (HgmMaskOptions){0});
  ck_assert_mem_eq(upright, scene->labelling->map, 40 * 30);
  hgm_orient_plane(_i, stored, (gint)frame.width, frame.width, frame.height, upright, 40);
  ck_assert_mem_eq(upright, scene->labelling->map, 40 * 30);
}
END_TEST

START_TEST(growing_is_by_a_disc_and_comes_before_inverting) {
  enum {
    WIDTH = 67,
    HEIGHT = 41,
    AREA = WIDTH * HEIGHT
  };
  static const gint radii[] = {0, 1, 2, 5, 13, 50, HGM_MAX_GROW};
  HgmRandom random = hgm_random_stream(4, _i);
  guint8 map[AREA] = {0};
  for (guint i = 0; i < 6; i++)
    memset(map + hgm_random_below(&random, AREA - 20), 1 + i % 2, 1 + 3 * i);
  g_autoptr(HgmClasses) classes = scenes_classes();
  g_autoptr(HgmScene) scene =
      scene_of_map(&(HgmGeometry){WIDTH, HEIGHT, 0, WIDTH, HEIGHT}, classes, map);
  const HgmFrame frame = {HGM_FORMAT_GRAY8, WIDTH, HEIGHT, {map}, {WIDTH}};
  const guint8 chosen[HGM_MAX_CLASSES] = {0, 1, 1};
  const gint radius = radii[_i / 2], invert = _i % 2;
  g_autofree guint8 *mask = draw_mask(scene, &frame, (HgmMaskOptions){chosen, radius, invert});

  guint8 expected[AREA];
  memset(expected, invert ? 255 : 0, AREA);
  for (gint seed = 0; seed < AREA; seed++)
    for (gint i = 0; map[seed] && i < AREA; i++) {
      const gint x = i % WIDTH - seed % WIDTH, y = i / WIDTH - seed / WIDTH;
      expected[i] = x * x + y * y > radius * radius ? expected[i] : invert ? 0 : 255;
    }
  ck_assert_mem_eq(mask, expected, AREA);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_format_follows_the_rule, 0, HGM_FORMAT_P010 + 1);
  tcase_add_loop_test(tests, the_street_has_far_fewer_errors_than_with_plain_scaling, 1, 3);
  tcase_add_loop_test(tests, a_border_lies_on_the_pictures_edge, 1, 3);
  tcase_add_loop_test(tests, a_border_without_an_edge_has_no_steps, 1, 3);
  tcase_add_loop_test(tests, small_frames_are_scaled_plainly, 0, 6);
  tcase_add_loop_test(tests, a_turned_frame_has_a_turned_mask, 0, 8);
  tcase_add_loop_test(tests, growing_is_by_a_disc_and_comes_before_inverting, 0, 14);
}
