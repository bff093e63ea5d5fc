/* SPDX-License-Identifier: MIT */

/* The public API, as an application without GStreamer uses it. */

#include "hgm/hgm.h"
#include "render/street.h"
#include "support/check-main.h"

/* Not a multiple of the analysis size. */
#define WIDTH 500
#define HEIGHT 281
#define AREA (WIDTH * HEIGHT)

static guint8 pixels[4 * AREA];

static HgmFrame street_at(double seconds) {
  hgm_street_draw_picture(&(HgmStreetView){1, seconds, WIDTH, HEIGHT}, pixels, 4 * WIDTH);
  return (HgmFrame){HGM_FORMAT_BGRX, WIDTH, HEIGHT, {pixels}, {4 * WIDTH}};
}

static HgmLabeller *new_labeller(void) {
  g_autoptr(HgmModel) model = hgm_model_open("drawn", NULL);
  ck_assert(model);
  return hgm_labeller_new(model);
}

/* The picture is the same however it claims to lie, which is enough to check positions. */
static HgmScene *label_lying(HgmOrientation orientation) {
  g_autoptr(HgmLabeller) labeller = new_labeller();
  HgmFrame frame = street_at(0);
  frame.orientation = orientation;
  return hgm_labeller_label(labeller, &frame, NULL);
}

static double accuracy(GBytes *map) {
  static guint8 truth[AREA];
  hgm_street_draw_truth(&(HgmStreetView){1, 0, WIDTH, HEIGHT}, truth, WIDTH);
  ck_assert_uint_eq(g_bytes_get_size(map), AREA);
  const guint8 *labels = g_bytes_get_data(map, NULL);
  guint n_right = 0;
  for (guint i = 0; i < AREA; i++)
    n_right += labels[i] == truth[i];
  return (double)n_right / AREA;
}

START_TEST(a_picture_in_memory_is_labelled) {
  g_autoptr(HgmLabeller) labeller = new_labeller();
  const HgmFrame frame = street_at(0);
  g_autoptr(HgmScene) scene = hgm_labeller_label_pixels(labeller, HGM_FORMAT_BGRX, WIDTH, HEIGHT,
                                                        pixels, sizeof pixels, NULL);
  g_autoptr(GBytes) map = hgm_scene_get_map(scene), fine = hgm_scene_get_fine_map(scene, &frame);
  ck_assert_double_gt(accuracy(map), 0.8);
  ck_assert_double_gt(accuracy(fine), accuracy(map));
  ck_assert_str_eq(hgm_classes_get_name(hgm_scene_get_classes(scene), HGM_STREET_SKY), "sky");
  ck_assert_int_eq(hgm_scene_get_label(scene, WIDTH, 0), -1);
  ck_assert_int_eq(hgm_scene_get_label(scene, 0, HEIGHT), -1);
}
END_TEST

static gboolean holds(guint left, guint top, guint width, guint height, guint pixel) {
  const guint x = pixel % WIDTH, y = pixel / WIDTH;
  return x + 1 >= left && x <= left + width && y + 1 >= top && y <= top + height;
}

START_TEST(pixels_maps_and_regions_agree) {
  g_autoptr(HgmScene) scene = label_lying(_i);
  g_autoptr(GBytes) map = hgm_scene_get_map(scene);
  g_autoptr(GBytes) fine = hgm_scene_get_region_map(scene, 0);
  g_autoptr(GBytes) coarse = hgm_scene_get_region_map(scene, 1);
  const guint8 *labels = g_bytes_get_data(map, NULL);
  const guint32 *children = g_bytes_get_data(fine, NULL), *parents = g_bytes_get_data(coarse, NULL);
  guint n_regions, n_wrong = 0;
  g_autofree HgmRegionInfo *regions = hgm_scene_get_regions(scene, &n_regions);
  for (guint i = 0; i < AREA; i++) {
    const HgmRegionInfo *region = &regions[children[i]];
    n_wrong += hgm_scene_get_label(scene, i % WIDTH, i / WIDTH) != labels[i] ||
               hgm_scene_get_region_at(scene, 1, i % WIDTH, i / WIDTH) != (gint)parents[i] ||
               region->label != labels[i] || region->parent != (gint)parents[i] ||
               !holds(region->x, region->y, region->width, region->height, i);
  }
  ck_assert_uint_eq(n_wrong, 0);
  ck_assert_uint_eq(regions[n_regions - 1].level, hgm_scene_get_n_levels(scene) - 1);
  ck_assert_int_eq(regions[n_regions - 1].parent, -1);
  ck_assert_int_eq(hgm_scene_get_region_at(scene, hgm_scene_get_n_levels(scene), 0, 0), -1);
}
END_TEST

START_TEST(neighbours_are_the_regions_that_touch) {
  g_autoptr(HgmScene) scene = label_lying(HGM_ORIENTATION_UPRIGHT);
  g_autoptr(GBytes) map = hgm_scene_get_region_map(scene, _i);
  const guint32 *ids = g_bytes_get_data(map, NULL), chosen = ids[AREA / 2];
  g_autoptr(GHashTable) touching = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < AREA; i++) {
    const guint others[] = {(i + 1) % WIDTH ? i + 1 : i, i + WIDTH < AREA ? i + WIDTH : i};
    for (guint k = 0; k < 2; k++)
      if ((ids[i] == chosen) != (ids[others[k]] == chosen))
        g_hash_table_add(touching, GUINT_TO_POINTER(ids[i] + ids[others[k]] - chosen));
  }
  guint n;
  g_autofree guint *neighbours = hgm_scene_get_neighbours(scene, chosen, &n);
  ck_assert_uint_eq(n, g_hash_table_size(touching));
  while (n-- > 0)
    ck_assert(g_hash_table_contains(touching, GUINT_TO_POINTER(neighbours[n])));
}
END_TEST

START_TEST(objects_cover_their_classes) {
  g_autoptr(HgmScene) scene = label_lying(_i);
  guint n_objects, n_classes, length;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n_objects);
  g_autofree double *shares = hgm_scene_get_shares(scene, &n_classes);
  ck_assert_uint_gt(n_objects, 0);
  for (const HgmObject *object = objects; object < objects + n_objects; object++) {
    shares[object->label] -= (double)object->area / AREA;
    g_autofree gint *outline = hgm_scene_get_outline(scene, object->id, &length);
    ck_assert_uint_ge(length, 6);
    for (guint i = 0; i < length; i += 2)
      ck_assert(outline[i] - object->x <= object->width &&
                outline[i + 1] - object->y <= object->height);
  }
  while (n_classes-- > 0)
    ck_assert_double_eq_tol(shares[n_classes], 0, 0.01);
  ck_assert(!hgm_scene_get_outline(scene, 0, &length) && length == 0);
}
END_TEST

static guint largest_object(HgmLabeller *labeller, double seconds) {
  const HgmFrame frame = street_at(seconds);
  g_autoptr(HgmScene) scene = hgm_labeller_label(labeller, &frame, NULL);
  guint n, largest = 0;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n);
  while (n-- > 0)
    largest = objects[n].area > objects[largest].area ? n : largest;
  return objects[largest].id;
}

START_TEST(ids_last_only_with_tracking) {
  g_autoptr(HgmLabeller) labeller = new_labeller();
  hgm_labeller_set_tracking(labeller, _i);
  const guint first = largest_object(labeller, 0);
  ck_assert_int_eq(largest_object(labeller, 0.03) == first, _i);
}
END_TEST

START_TEST(wrong_arguments_are_errors) {
  g_autoptr(HgmLabeller) labeller = new_labeller();
  const struct {
    HgmFormat format;
    guint width, height, size;
  } pictures[] = {{HGM_FORMAT_RGB, 100, 100, 29900},
                  {HGM_FORMAT_RGB, 100, 100, 30001},
                  {HGM_FORMAT_RGB, 100, 0, 0},
                  {HGM_FORMAT_NV12, 100, 100, 15000}};
  for (guint i = 0; i < G_N_ELEMENTS(pictures); i++) {
    g_autoptr(GError) error = NULL;
    ck_assert(!hgm_labeller_label_pixels(labeller, pictures[i].format, pictures[i].width,
                                         pictures[i].height, pixels, pictures[i].size, &error));
    ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_INVALID));
  }
  g_autoptr(GError) error = NULL;
  ck_assert(!hgm_labeller_set_inference(labeller, "pyramid", NULL, -1, -1, &error));
  ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_NOT_FOUND));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_picture_in_memory_is_labelled);
  tcase_add_loop_test(tests, pixels_maps_and_regions_agree, 0, HGM_ORIENTATION_ROTATE_270 + 1);
  tcase_add_loop_test(tests, neighbours_are_the_regions_that_touch, 0, 2);
  tcase_add_loop_test(tests, objects_cover_their_classes, 0, HGM_ORIENTATION_ROTATE_270 + 1);
  tcase_add_loop_test(tests, ids_last_only_with_tracking, 0, 2);
  tcase_add_test(tests, wrong_arguments_are_errors);
}
