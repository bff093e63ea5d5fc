/* SPDX-License-Identifier: MIT */

/* The labels as other GStreamer software reads them. */

#include "elements/frames.h"
#include "render/street.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

GST_START_TEST(nothing_is_published_unasked) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn", SMALL);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, street_frame(SMALL, 0));
  ck_assert(!gst_buffer_get_video_region_of_interest_meta(out));
  g_autoptr(GstBus) bus = gst_element_get_bus(harness->element);
  ck_assert(!gst_bus_pop_filtered(bus, GST_MESSAGE_ELEMENT));
}
GST_END_TEST

static void assert_rois(GstBuffer *buffer) {
  const HgmScene *scene = gst_buffer_get_hgm_scene(buffer);
  guint n;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n);
  ck_assert_uint_gt(n, 3);
  ck_assert_uint_eq(gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), n);
  for (const HgmObject *object = objects; object < objects + n; object++) {
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_get_video_region_of_interest_meta_id(buffer, (gint)object->id);
    ck_assert_str_eq(g_quark_to_string(roi->roi_type),
                     hgm_classes_get_name(scene->classes, object->label));
    ck_assert(roi->x == object->x && roi->y == object->y && roi->w == object->width &&
              roi->h == object->height);
    double confidence;
    ck_assert(gst_structure_get_double(
        gst_video_region_of_interest_meta_get_param(roi, "detection"), "confidence", &confidence));
    g_assert_cmpfloat(confidence, ==, object->confidence);
  }
}

GST_START_TEST(objects_become_regions_of_interest_on_skipped_frames_too) {
  g_autoptr(GstHarness) harness =
      harness_new("hgmlabel model=drawn interval=2 roi-meta=true", VIDEO(I420, 640, 360));
  for (guint i = 0; i < 2; i++) {
    g_autoptr(GstBuffer) out =
        gst_harness_push_and_pull(harness, street_frame(VIDEO(I420, 640, 360), i));
    assert_rois(out);
  }
}
GST_END_TEST

static const GstStructure *item(const GstStructure *fields, const char *list, guint index) {
  return gst_value_get_structure(
      gst_value_array_get_value(gst_structure_get_value(fields, list), index));
}

GST_START_TEST(each_frame_posts_a_message) {
  g_autoptr(GstHarness) harness =
      harness_new("hgmlabel model=sky interval=2 post-messages=true", SMALL);
  g_autoptr(GstBus) bus = gst_element_get_bus(harness->element);
  for (guint i = 0; i < 3; i++) {
    g_autoptr(HgmScene) scene = label(harness, street_frame(SMALL, i));
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_ELEMENT);
    ck_assert(gst_message_has_name(message, "hgm"));
    const GstStructure *fields = gst_message_get_structure(message);
    guint64 time;
    gboolean reused;
    ck_assert(gst_structure_get(fields, "stream-time", G_TYPE_UINT64, &time, "reused",
                                G_TYPE_BOOLEAN, &reused, NULL));
    ck_assert_uint_eq(time, i * FRAME_TIME);
    ck_assert_int_eq(reused, i == 1);

    guint n, id;
    g_autofree double *shares = hgm_scene_get_shares(scene, &n);
    double share;
    ck_assert_str_eq(gst_structure_get_string(item(fields, "shares", 1), "class"), "sky");
    ck_assert(gst_structure_get_double(item(fields, "shares", 1), "share", &share));
    g_assert_cmpfloat(share, ==, shares[1]);
    g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n);
    ck_assert_uint_eq(gst_value_array_get_size(gst_structure_get_value(fields, "objects")), n);
    ck_assert(gst_structure_get_uint(item(fields, "objects", n - 1), "id", &id));
    ck_assert_uint_eq(id, objects[n - 1].id);
  }
}
GST_END_TEST

#ifdef HAVE_GST_ANALYTICS
GST_START_TEST(the_analytics_library_finds_each_pixel_its_class) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn analytics-meta=true", SMALL);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, street_frame(SMALL, 0));
  const HgmScene *scene = gst_buffer_get_hgm_scene(out);
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta(out);
  GstAnalyticsMtd segmentation, classes;
  ck_assert(gst_analytics_relation_meta_iterate(
      relations, &(gpointer){NULL}, gst_analytics_segmentation_mtd_get_mtd_type(), &segmentation));
  ck_assert(gst_analytics_relation_meta_get_direct_related(
      relations, segmentation.id, GST_ANALYTICS_REL_TYPE_N_TO_N,
      gst_analytics_cls_mtd_get_mtd_type(), &(gpointer){NULL}, &classes));
  gint left, top;
  guint width, height;
  g_autoptr(GstBuffer) mask =
      gst_analytics_segmentation_mtd_get_mask(&segmentation, &left, &top, &width, &height);
  ck_assert(left == 0 && top == 0 && width == 320 && height == 180);
  ck_assert_uint_eq(gst_buffer_get_video_meta(mask)->width, width);

  guint n_wrong = 0;
  for (guint i = 0; i < width * height; i++) {
    guint8 id = 0;
    gsize index = 0;
    gst_buffer_extract(mask, i, &id, 1);
    gst_analytics_segmentation_mtd_get_region_index(&segmentation, &index, id);
    const char *name = hgm_classes_get_name(hgm_scene_get_classes(scene),
                                            hgm_scene_get_label(scene, i % width, i / width));
    n_wrong += gst_analytics_cls_mtd_get_quark(&classes, index) != g_quark_try_string(name);
  }
  ck_assert_uint_eq(n_wrong, 0);
}
GST_END_TEST

GST_START_TEST(the_stock_overlay_draws_the_chosen_class) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn analytics-meta=true ! "
                                              "segmentationoverlay selected-types=sky",
                                              SMALL);
  gst_harness_set_sink_caps_str(harness, SMALL);
  g_autoptr(GstBuffer) in = street_frame(SMALL, 0);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, gst_buffer_copy_deep(in));
  const HgmScene *scene = gst_buffer_get_hgm_scene(out);
  guint n_sky = 0, n_wrong = 0;
  for (guint i = 0; i < 320 * 180; i++) {
    guint8 before[3];
    gst_buffer_extract(in, 4 * i, before, 3);
    const gboolean is_sky = hgm_scene_get_label(scene, i % 320, i / 320) == HGM_STREET_SKY;
    n_sky += is_sky;
    n_wrong += is_sky != (gst_buffer_memcmp(out, 4 * i, before, 3) != 0);
  }
  ck_assert_uint_gt(n_sky, 1000);
  ck_assert_uint_lt(n_wrong, n_sky / 50);
}
GST_END_TEST
#endif

void add_tests(TCase *tests) {
  tcase_add_test(tests, nothing_is_published_unasked);
  tcase_add_test(tests, objects_become_regions_of_interest_on_skipped_frames_too);
  tcase_add_test(tests, each_frame_posts_a_message);
#ifdef HAVE_GST_ANALYTICS
  tcase_add_test(tests, the_analytics_library_finds_each_pixel_its_class);
  if (gst_registry_check_feature_version(gst_registry_get(), "segmentationoverlay", 1, 28, 0))
    tcase_add_test(tests, the_stock_overlay_draws_the_chosen_class);
  else
    g_printerr("Skipped a test: this GStreamer has no segmentationoverlay.\n");
#endif
}
