/* SPDX-License-Identifier: MIT */

/* GstHgmMeta through stock filters: in the right place, or dropped. */

#include "gst/hgm/meta.h"
#include "base/classes.h"
#include "base/scene.h"
#include "elements/harness.h"

#define CAPS "video/x-raw,format=GRAY8,width=1920,height=1080,framerate=30/1,pixel-aspect-ratio=1/1"
#define SQUARE ",pixel-aspect-ratio=1/1"

static GstBuffer *frame_with_scene(void) {
  g_autoptr(HgmClasses) classes = hgm_classes_new(1, (const char *[]){"sky"}, (guint32[]){0}, NULL);
  const HgmGeometry geometry = {1920, 1080, HGM_ORIENTATION_UPRIGHT, 32, 18};
  g_autoptr(HgmScene) scene = hgm_scene_new(&geometry, classes);
  scene->labelling = hgm_labelling_new(32, 18, 0);
  GstBuffer *frame = gst_buffer_new_allocate(NULL, 1920 * 1080, NULL);
  gst_buffer_memset(frame, 0, 0, 1920 * 1080);
  gst_buffer_set_hgm_meta(frame, scene, TRUE);
  return frame;
}

static const struct {
  const char *filter;
  guint width, height;
} keeping[] = {
    {"queue", 1920, 1080},
    {"videoconvert ! video/x-raw,format=RGB ! identity", 1920, 1080},
    {"videoscale ! video/x-raw,width=854,height=480" SQUARE " ! identity", 854, 480},
    {"videoscale ! video/x-raw,width=300,height=300 ! identity", 300, 300}, /* wide pixels */
};

GST_START_TEST(follows_the_frame) {
  g_autoptr(GstHarness) harness = harness_new(keeping[__i__].filter, CAPS);
  g_autoptr(GstBuffer) in = frame_with_scene();
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, gst_buffer_ref(in));
  ck_assert_uint_eq(gst_buffer_get_n_meta(out, GST_HGM_META_API_TYPE), 1);
  const GstHgmMeta *before = gst_buffer_get_hgm_meta(in), *after = gst_buffer_get_hgm_meta(out);
  ck_assert_uint_eq(hgm_scene_get_width(after->scene), keeping[__i__].width);
  ck_assert_uint_eq(hgm_scene_get_height(after->scene), keeping[__i__].height);
  ck_assert_uint_eq(hgm_scene_get_width(before->scene), 1920);
  ck_assert(after->scene->labelling == before->scene->labelling);
  ck_assert(after->reused);
}
GST_END_TEST

static const char *const dropping[] = {
    "videoscale ! video/x-raw,width=640,height=480" SQUARE " ! identity",
    "videoscale ! video/x-raw,width=1000,height=480" SQUARE " ! identity",
    "videoflip video-direction=horiz",
    "videoflip video-direction=90r",
    "videocrop left=100",
    "videobox top=-20",
};

GST_START_TEST(is_dropped_where_it_would_be_misplaced) {
  g_autoptr(GstHarness) harness = harness_new(dropping[__i__], CAPS);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, frame_with_scene());
  ck_assert(!gst_buffer_get_hgm_meta(out));
  ck_assert(gst_buffer_lost_hgm_meta(out));
}
GST_END_TEST

GST_START_TEST(a_new_scene_replaces_the_old_on_one_copy_only) {
  g_autoptr(GstBuffer) frame = frame_with_scene();
  g_autoptr(GstBuffer) copy = gst_buffer_copy(frame);
  HgmScene *first = gst_buffer_get_hgm_meta(frame)->scene;
  g_autoptr(HgmScene) second = hgm_scene_derive(first, HGM_PART_LABELLING);
  gst_buffer_set_hgm_meta(copy, second, FALSE);
  ck_assert_uint_eq(gst_buffer_get_n_meta(copy, GST_HGM_META_API_TYPE), 1);
  ck_assert(gst_buffer_get_hgm_meta(copy)->scene == second);
  ck_assert(gst_buffer_get_hgm_meta(frame)->scene == first);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, follows_the_frame, 0, G_N_ELEMENTS(keeping));
  tcase_add_loop_test(tests, is_dropped_where_it_would_be_misplaced, 0, G_N_ELEMENTS(dropping));
  tcase_add_test(tests, a_new_scene_replaces_the_old_on_one_copy_only);
}
