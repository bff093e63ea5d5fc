/* SPDX-License-Identifier: MIT */

/* Masks through PNG and back, EXIF, and filling polygons. tests/cli has the files people bring. */

#include <string.h>
#include <zlib.h>

#include "image/exif.h"
#include "image/jpeg.h"
#include "image/png.h"
#include "image/run-deflate.h"
#include "support/check-main.h"
#include "train/json.h"
#include "train/labelme.h"
#include "train/polygon.h"

static HgmPicture *random_mask(GRand *random, guint width, guint height, gint longest_run) {
  HgmPicture *mask = g_new0(HgmPicture, 1);
  hgm_picture_allocate(mask, HGM_FORMAT_GRAY8, width, height);
  for (guint i = 0, length; i < width * height; i += length) {
    length = g_rand_int_range(random, 1, longest_run + 1);
    memset(mask->planes[0] + i, g_rand_int_range(random, 0, 256), MIN(length, width * height - i));
  }
  return mask;
}

START_TEST(zlib_inflates_a_run_of_every_length) {
  guint8 row[800], inflated[sizeof row + 1];
  memset(row, _i ? 255 : 0, sizeof row);
  for (guint width = 1; width <= sizeof row; width++) {
    g_autoptr(GBytes) stream = hgm_deflate_mask(&(HgmFrame){HGM_FORMAT_GRAY8, width, 1, {row}});
    uLong size = sizeof inflated, n_read = g_bytes_get_size(stream);
    ck_assert_int_eq(uncompress2(inflated, &size, g_bytes_get_data(stream, NULL), &n_read), Z_OK);
    ck_assert_uint_eq(n_read, g_bytes_get_size(stream));
    ck_assert_uint_eq(size, width + 1);
    ck_assert_mem_eq(inflated + 1, row, width);
  }
}

START_TEST(a_mask_comes_back_from_png) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  const guint width = _i == 0 ? HGM_MAX_FRAME_SIDE : g_rand_int_range(random, 1, 900);
  g_autoptr(HgmPicture) mask = random_mask(random, width, 9, 1 << (16 - _i));
  g_autoptr(GBytes) file = hgm_png_encode(mask, NULL, "stamp");
  g_autoptr(HgmPicture) read = hgm_picture_decode(file, NULL);
  ck_assert_ptr_nonnull(read);
  ck_assert(read->format == HGM_FORMAT_GRAY8 && read->width == width && read->height == 9);
  ck_assert_mem_eq(read->planes[0], mask->planes[0], (gsize)width * 9);
}

START_TEST(a_picture_cut_anywhere_is_an_error) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(HgmPicture) grey = random_mask(random, 24, 17, 5);
  g_autoptr(HgmPicture) photo = hgm_picture_upright(grey, G_MAXUINT);
  g_autoptr(GBytes) file = _i ? hgm_jpeg_encode(photo) : hgm_png_encode(photo, NULL, NULL);
  const gsize needed = g_bytes_get_size(file) - (_i ? 2 : 0); /* JPEG's end marker holds nothing */
  for (gsize size = 0; size < needed; size++) {
    g_autoptr(GBytes) start = g_bytes_new_from_bytes(file, 0, size);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hgm_picture_decode(start, &error));
    ck_assert_ptr_nonnull(error);
  }
  g_autoptr(GBytes) enough = g_bytes_new_from_bytes(file, 0, needed);
  g_autoptr(HgmPicture) read = hgm_picture_decode(enough, NULL);
  g_autoptr(HgmPicture) whole = hgm_picture_decode(file, NULL);
  ck_assert_ptr_nonnull(read);
  ck_assert_mem_eq(read->planes[0], whole->planes[0], (gsize)3 * 24 * 17);
}

START_TEST(exif_is_read_in_both_byte_orders) {
  static const guint8 TIFFS[2][34] = {
      "II*\0\10\0\0\0\2\0"
      "\17\1\2\0\1\0\0\0\0\0\0\0"
      "\22\1\3\0\1\0\0\0\6\0\0\0",
      "MM\0*\0\0\0\10\0\2"
      "\1\17\0\2\0\0\0\1\0\0\0\0"
      "\1\22\0\3\0\0\0\1\0\6\0\0",
  };
  for (gsize length = 0; length <= sizeof TIFFS[_i]; length++) {
    g_autofree guint8 *copy = g_memdup2(TIFFS[_i], length);
    ck_assert_int_eq(hgm_exif_orientation(copy, length),
                     length >= 32 ? HGM_ORIENTATION_ROTATE_90 : HGM_ORIENTATION_UPRIGHT);
  }
}

/* By the crossings of a ray that goes down, where the filler works along rows. */
static gboolean is_inside(const HgmPoint *corners, guint n, double x, double y) {
  gboolean inside = FALSE;
  for (guint i = 0; i < n; i++) {
    const HgmPoint a = corners[i], b = corners[(i + 1) % n];
    inside ^= (a.x < x) != (b.x < x) && a.y + (x - a.x) / (b.x - a.x) * (b.y - a.y) > y;
  }
  return inside;
}

START_TEST(a_polygon_covers_the_centres_inside_it) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  HgmPoint corners[20] = {0};
  for (int i = 0; i < _i; i++) {
    corners[i].x = g_rand_double_range(random, -10, 50);
    corners[i].y = g_rand_double_range(random, -10, 40);
  }
  g_autoptr(HgmTruth) truth = hgm_truth_new(40, 30);
  hgm_fill_polygon(truth, corners, _i, 7);
  for (guint y = 0; y < 30; y++)
    for (guint x = 0; x < 40; x++)
      ck_assert_int_eq(truth->classes[y * 40 + x] == 7, is_inside(corners, _i, x + 0.5, y + 0.5));
}

START_TEST(labelme_circles_and_masks_are_drawn) {
  guint8 bits[] = {1, 0, 1, 1};
  g_autoptr(GBytes) png =
      hgm_png_encode(&(HgmFrame){HGM_FORMAT_GRAY8, 2, 2, {bits}, {2}}, NULL, NULL);
  g_autofree char *mask = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
  char *text = g_strdup_printf("{\"shapes\": [{\"label\": \"a\", \"shape_type\": \"circle\", "
                               "\"points\": [[50, 50], [74, 82]]},"
                               "{\"label\": \"b\", \"shape_type\": \"mask\", \"points\": [[3, 1], "
                               "[4, 2]], \"mask\": \"%s\"}]}",
                               mask);
  g_autoptr(GBytes) json = g_bytes_new_take(text, strlen(text));
  g_autoptr(HgmLabelme) file = hgm_labelme_parse(json, NULL);
  g_autoptr(HgmLabelmap) labelmap = hgm_labelmap_parse("a:\nb:", NULL, NULL);
  g_autoptr(HgmTruth) truth = hgm_labelme_draw(file, labelmap, 100, 100, NULL);
  guint area = 0;
  for (guint i = 0; i < 100 * 100; i++) {
    area += truth->classes[i] == 0;
    ck_assert_int_eq(truth->classes[i] == 1, i == 103 || i == 203 || i == 204);
  }
  ck_assert_double_eq_tol(area, G_PI * 40 * 40, 20);
}

START_TEST(a_json_escape_is_a_whole_character) {
  static const struct {
    const char *escape, *meant;
  } cases[] = {{"\\u00df\\\\\\\"", "ß\\\""}, {"\\uD83D\\ude00", "😀"}, {"\\ud83d"}, {"\\ude00 "},
               {"\\ud83d\\u0041"},           {"\\u12\"]]"},           {"\\u"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strdup_printf("[\"%s\"]", cases[i].escape);
    g_autoptr(GBytes) json = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) root = hgm_json_parse(json, &error);
    if (cases[i].meant)
      ck_assert_str_eq(json_array_get_string_element(json_node_get_array(root), 0), cases[i].meant);
    else
      ck_assert_str_eq(error->message, "not valid JSON (an escape stands for no character).");
  }
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, zlib_inflates_a_run_of_every_length, 0, 2);
  tcase_add_loop_test(tests, a_mask_comes_back_from_png, 0, 17);
  tcase_add_loop_test(tests, a_picture_cut_anywhere_is_an_error, 0, 2);
  tcase_add_loop_test(tests, exif_is_read_in_both_byte_orders, 0, 2);
  tcase_add_loop_test(tests, a_polygon_covers_the_centres_inside_it, 0, 20);
  tcase_add_test(tests, labelme_circles_and_masks_are_drawn);
  tcase_add_test(tests, a_json_escape_is_a_whole_character);
}
