/* SPDX-License-Identifier: MIT */

/* hgmoverlay and hgmmask, on true labels. GStreamer's own converter says what a format holds. */

#include "base/classes.h"
#include "elements/frames.h"
#include "image/blob.h"
#include "support/scenes.h"

enum {
  WIDTH = 321,
  HEIGHT = 181,
  AREA = WIDTH * HEIGHT,
  GREY = 100
};

#define SIZE "video/x-raw,framerate=25/1,width=321,height=181"
#define RGBX SIZE ",format=RGBx"

static HgmScene *street(void) {
  return scene_of_street(&(HgmStreetView){4, 0, WIDTH, HEIGHT}, WIDTH, HEIGHT);
}

static GstBuffer *grey_frame(HgmScene *scene) {
  GstBuffer *frame = gst_buffer_new_allocate(NULL, 4 * AREA, NULL);
  gst_buffer_memset(frame, 0, GREY, 4 * AREA);
  if (scene)
    gst_buffer_set_hgm_meta(frame, scene, FALSE);
  return frame;
}

/* The pixels that come out of @launch for a grey frame that carries @scene. */
static guint8 *run(const char *launch, HgmScene *scene) {
  g_autoptr(GstHarness) harness = harness_new(launch, RGBX);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, grey_frame(scene));
  gpointer pixels;
  gsize size;
  gst_buffer_extract_dup(out, 0, gst_buffer_get_size(out), &pixels, &size);
  return pixels;
}

static gboolean is_inside(const HgmScene *scene, guint pixel, gint margin) {
  const guint8 *map = scene->labelling->map;
  for (gint dy = -margin; dy <= margin; dy++)
    for (gint dx = -margin; dx <= margin; dx++)
      if (map[CLAMP((gint)pixel / WIDTH + dy, 0, HEIGHT - 1) * WIDTH +
              CLAMP((gint)pixel % WIDTH + dx, 0, WIDTH - 1)] != map[pixel])
        return FALSE;
  return TRUE;
}

static gboolean is_touched(const guint8 *pixels, guint pixel) {
  return memcmp(pixels + 4 * pixel, (guint8[]){GREY, GREY, GREY}, 3) != 0;
}

/* The most levels by which a pixel away from borders differs from the blend that it should be. */
static double worst_blend(const guint8 *pixels, const HgmScene *scene, double opacity) {
  double worst = 0;
  for (guint i = 0; i < AREA; i++) {
    const guint32 rgb = hgm_classes_get_colour(scene->classes, scene->labelling->map[i]);
    for (guint c = 0; c < 3 && (i % 7 == 0 || i % WIDTH == WIDTH - 1) && is_inside(scene, i, 5);
         c++) {
      const double blend = GREY + opacity * ((gint)(rgb >> (16 - 8 * c) & 255) - GREY);
      worst = MAX(worst, ABS(pixels[4 * i + c] - blend));
    }
  }
  return worst;
}

static const char *const formats[] = {"I420",
                                      "YV12",
                                      "NV12",
                                      "NV21",
                                      "Y42B",
                                      "Y444",
                                      "YUY2",
                                      "UYVY",
                                      "I420_10LE",
                                      "P010_10LE",
                                      "BGRx",
                                      "xRGB",
                                      "xBGR",
                                      "RGBA",
                                      "ARGB",
                                      "RGB",
                                      "BGR",
                                      "NV12,colorimetry=bt709",
                                      "I420,colorimetry=1:4:0:0",
                                      "P010_10LE,colorimetry=bt2020"};

GST_START_TEST(every_format_shows_the_class_colours) {
  g_autoptr(HgmScene) scene = street();
  g_autofree char *launch = g_strdup_printf(
      "videoconvert dither=none ! video/x-raw,format=%s ! "
      "hgmoverlay opacity=0.75 legend=false ! videoconvert dither=none ! " RGBX " ! identity",
      formats[__i__]);
  g_autofree guint8 *pixels = run(launch, scene);
  ck_assert(worst_blend(pixels, scene, 0.75) <= (__i__ >= 10 && __i__ < 17 ? 1 : 6));
}
GST_END_TEST

GST_START_TEST(full_range_is_drawn_without_a_matrix) {
  g_autoptr(HgmScene) scene = street();
  g_autofree guint8 *pixels =
      run("videoconvert ! video/x-raw,format=I420,colorimetry=1:4:0:0 ! "
          "capssetter caps=video/x-raw,colorimetry=1:0:0:0 ! hgmoverlay opacity=1 legend=false ! "
          "capssetter caps=video/x-raw,colorimetry=1:4:0:0 ! videoconvert ! " RGBX " ! identity",
          scene);
  g_assert_cmpfloat(worst_blend(pixels, scene, 1), <=, 6);
}
GST_END_TEST

GST_START_TEST(only_chosen_classes_are_drawn_and_alpha_stays) {
  g_autoptr(HgmScene) scene = street();
  g_autofree guint8 *pixels = run("hgmoverlay classes=\" Sky,CAR\" legend=false", scene);
  guint wrong = 0;
  for (guint i = 0; i < AREA; i++) {
    const guint8 label = scene->labelling->map[i];
    wrong += is_touched(pixels, i) != (label == HGM_STREET_SKY || label == HGM_STREET_CAR) ||
             pixels[4 * i + 3] != GREY;
  }
  ck_assert_uint_eq(wrong, 0);
}
GST_END_TEST

GST_START_TEST(outlines_part_the_regions_of_a_level) {
  g_autoptr(HgmScene) scene = street();
  g_autofree char *launch = g_strdup_printf("hgmoverlay mode=regions level=%d", __i__);
  g_autofree guint8 *pixels = run(launch, scene);
  const HgmHierarchy *h = scene->hierarchy;
  guint wrong = 0;
  for (guint i = 0; i < AREA - WIDTH; i++) {
    const guint own = hgm_hierarchy_ancestor(h, h->ids[i], __i__);
    const gboolean borders = own != hgm_hierarchy_ancestor(h, h->ids[i + 1], __i__) ||
                             own != hgm_hierarchy_ancestor(h, h->ids[i + WIDTH], __i__);
    wrong += i % WIDTH < WIDTH - 1 && is_touched(pixels, i) != borders;
  }
  ck_assert_uint_eq(wrong, 0);
}
GST_END_TEST

GST_START_TEST(surer_regions_are_darker) {
  g_autoptr(HgmScene) scene = street();
  g_autofree guint8 *pixels = run("hgmoverlay mode=confidence legend=false opacity=1", scene);
  static const guint8 greens[] = {0xf8, 0xc0, 0x58, 0x2c, 0x24};
  guint wrong = 0;
  for (guint i = 0; i < AREA; i++)
    wrong += pixels[4 * i + 1] !=
             greens[(guint)(4 * scene->labelling->confidences[scene->hierarchy->ids[i]])];
  ck_assert_uint_eq(wrong, 0);
}
GST_END_TEST

GST_START_TEST(an_object_has_a_box_in_the_colour_of_its_id) {
  static guint8 map[HEIGHT][WIDTH];
  for (guint y = 50; y < 90; y++)
    memset(&map[y][100], HGM_STREET_CAR, y - 49); /* a triangle */
  g_autoptr(HgmClasses) classes = scenes_classes();
  g_autoptr(HgmScene) scene =
      scene_of_map(&(HgmGeometry){WIDTH, HEIGHT, 0, WIDTH, HEIGHT}, classes, map[0]);
  const char *launch = "hgmoverlay mode=tracks classes=car opacity=1";
  g_autofree guint8 *pixels = run(launch, scene);
  const guint inside = 80 * WIDTH + 110, corner = 50 * WIDTH + 139, caption = 44 * WIDTH + 102;
  ck_assert(is_touched(pixels, inside) && is_touched(pixels, caption));
  ck_assert_int_eq(memcmp(pixels + 4 * corner, pixels + 4 * inside, 3), 0);
  ck_assert(!is_touched(pixels, corner + 10 * WIDTH - 10) && !is_touched(pixels, 90 * WIDTH + 110));

  scene->labelling->blobs[1].id++;
  g_autofree guint8 *other = run(launch, scene);
  ck_assert_int_ne(memcmp(other + 4 * inside, pixels + 4 * inside, 3), 0);
}
GST_END_TEST

/* The box of the pixels that the legend of @scene touches, in the upright picture. */
static HgmBox legend_box(const HgmScene *scene) {
  g_autofree guint8 *pixels = run("hgmoverlay opacity=0", (HgmScene *)scene);
  HgmBox box = {WIDTH, HEIGHT, 0, 0};
  for (guint y = 0; y < HEIGHT; y++)
    for (guint x = 0; x < WIDTH; x++)
      if (is_touched(pixels, y * WIDTH + x))
        box = (HgmBox){MIN(box.left, x), MIN(box.top, y), MAX(box.right, x + 1), y + 1};
  return hgm_orient_box(scene->geometry.orientation, WIDTH, HEIGHT, box);
}

static HgmScene *scene_of_class(const char *name, HgmOrientation orientation) {
  static const guint8 map[16 * 16];
  g_autoptr(HgmClasses) classes = hgm_classes_new(1, &name, (guint32[]){0xff0000}, NULL);
  return scene_of_map(&(HgmGeometry){WIDTH, HEIGHT, orientation, 16, 16}, classes, map);
}

GST_START_TEST(the_legend_is_at_the_viewers_bottom_left) {
  g_autoptr(HgmScene) scene = scene_of_class("pavement", __i__);
  const HgmBox box = legend_box(scene);
  const double height = hgm_orientation_transposes(__i__) ? WIDTH : HEIGHT;
  ck_assert(box.left < 10 && box.bottom > height - 10 && box.top > height - 40);
  ck_assert(box.right - box.left > 2 * (box.bottom - box.top));
}
GST_END_TEST

GST_START_TEST(a_name_is_not_markup) {
  g_autoptr(HgmScene) plain = scene_of_class("sky", 0);
  g_autoptr(HgmScene) marked = scene_of_class("<small>sky</small>&", 0);
  ck_assert(legend_box(marked).right > legend_box(plain).right + 50);
}
GST_END_TEST

GST_START_TEST(a_shared_frame_keeps_its_pixels) {
  g_autoptr(HgmScene) scene = street();
  g_autoptr(GstHarness) harness = harness_new("hgmoverlay", RGBX);
  g_autoptr(GstBuffer) in = grey_frame(scene);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, gst_buffer_ref(in));
  ck_assert_int_eq(gst_buffer_memcmp(in, 0, (guint8[]){GREY, GREY, GREY}, 3), 0);
  ck_assert_int_ne(gst_buffer_memcmp(out, 0, (guint8[]){GREY, GREY, GREY}, 3), 0);
  ck_assert(gst_buffer_get_hgm_meta(out));
}
GST_END_TEST

GST_START_TEST(a_mask_has_ids_or_the_chosen_classes) {
  static const char *const launches[] = {"hgmmask", "hgmmask classes=road,Car",
                                         "hgmmask classes=road,Car invert=true"};
  g_autoptr(HgmScene) scene = street();
  g_autofree guint8 *mask = run(launches[__i__], scene);
  guint wrong = 0;
  for (guint i = 0; i < AREA; i++) {
    const guint8 label = scene->labelling->map[i];
    const guint8 chosen = label == HGM_STREET_ROAD || label == HGM_STREET_CAR ? 255 : 0;
    wrong += mask[i / WIDTH * GST_ROUND_UP_4(WIDTH) + i % WIDTH] !=
             (guint8[]){label, chosen, 255 - chosen}[__i__];
  }
  ck_assert_uint_eq(wrong, 0);
}
GST_END_TEST

GST_START_TEST(a_mask_of_ids_is_tagged_with_its_classes) {
  g_autoptr(HgmScene) scene = scene_of_class("sky", 0);
  g_autoptr(GstHarness) harness = harness_new("hgmmask", RGBX);
  gst_harness_push_event(
      harness, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  g_autoptr(GstBuffer) mask = gst_harness_push_and_pull(harness, grey_frame(scene));
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(harness->sinkpad, GST_EVENT_TAG, 0);
  GstTagList *tags;
  gst_event_parse_tag(event, &tags);
  const char *classes, *orientation;
  ck_assert(gst_tag_list_peek_string_index(tags, GST_TAG_COMMENT, 0, &classes));
  ck_assert(gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &orientation));
  ck_assert_str_eq(classes, "hgm-classes:sky:ff0000");
  ck_assert(gst_buffer_get_hgm_meta(mask));
}
GST_END_TEST

GST_START_TEST(the_frame_size_may_change) {
  g_autoptr(GstHarness) harness = harness_new(__i__ ? "hgmoverlay ! hgmmask" : "hgmmask", SMALL);
  for (guint width = 320; width < 1000; width *= 2) {
    g_autofree char *caps = g_strdup_printf(
        "video/x-raw,framerate=25/1,format=BGRx,width=%u,height=%u", width, width / 2);
    gst_harness_set_src_caps_str(harness, caps);
    g_autoptr(HgmScene) scene = scene_of_street(&(HgmStreetView){1, 0, width, width / 2}, 160, 80);
    GstBuffer *frame = street_frame(caps, 0);
    gst_buffer_set_hgm_meta(frame, scene, FALSE);
    g_autoptr(GstBuffer) mask = gst_harness_push_and_pull(harness, frame);
    ck_assert_uint_eq(gst_buffer_get_size(mask), width * width / 2);
  }
}
GST_END_TEST

static const struct {
  const char *launch, *words;
  gboolean labelled;
} faults[] = {
    {"hgmoverlay", "frames carry no labels. Put hgmlabel or hgmreplay before"},
    {"hgmoverlay mode=regions", "frames carry no regions. Put hgmsegment before"},
    {"hgmmask", "frames carry no labels"},
    {"videoflip video-direction=horiz ! hgmoverlay", "labels were dropped", TRUE},
    {"videocrop left=20 ! hgmoverlay", "labels were dropped", TRUE},
    {"videocrop left=20 ! hgmmask", "labels were dropped", TRUE},
    {"hgmoverlay classes=sky,tram", "no class called \"tram\". The classes are: building,", TRUE},
    {"hgmmask classes=tram", "no class called \"tram\"", TRUE},
    {"hgmmask grow=2", "class ids cannot be inverted or grown", TRUE},
};

GST_START_TEST(a_fault_is_an_error) {
  g_autoptr(HgmScene) scene = faults[__i__].labelled ? street() : NULL;
  g_autoptr(GstHarness) harness = harness_new(faults[__i__].launch, RGBX);
  ck_assert_int_eq(gst_harness_push(harness, grey_frame(scene)), GST_FLOW_ERROR);
  assert_message(harness->element, GST_MESSAGE_ERROR, faults[__i__].words);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_format_shows_the_class_colours, 0, G_N_ELEMENTS(formats));
  tcase_add_test(tests, full_range_is_drawn_without_a_matrix);
  tcase_add_test(tests, only_chosen_classes_are_drawn_and_alpha_stays);
  tcase_add_loop_test(tests, outlines_part_the_regions_of_a_level, 0, HGM_MAX_LEVELS);
  tcase_add_test(tests, surer_regions_are_darker);
  tcase_add_test(tests, an_object_has_a_box_in_the_colour_of_its_id);
  tcase_add_loop_test(tests, the_legend_is_at_the_viewers_bottom_left, 0, 8);
  tcase_add_test(tests, a_name_is_not_markup);
  tcase_add_test(tests, a_shared_frame_keeps_its_pixels);
  tcase_add_loop_test(tests, a_mask_has_ids_or_the_chosen_classes, 0, 3);
  tcase_add_test(tests, a_mask_of_ids_is_tagged_with_its_classes);
  tcase_add_loop_test(tests, the_frame_size_may_change, 0, 2);
  tcase_add_loop_test(tests, a_fault_is_an_error, 0, G_N_ELEMENTS(faults));
}
