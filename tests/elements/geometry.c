/* SPDX-License-Identifier: MIT */

/* Labels lie in the right place after scaling and turning, or an element says why they are gone. */

#include "elements/frames.h"

#define SQUARE ",pixel-aspect-ratio=1/1"

GST_START_TEST(a_scale_may_stand_between_any_stages) {
  g_autoptr(GstHarness) plain = harness_new(STAGES(""), SMALL);
  g_autoptr(GstHarness) scaling =
      harness_new("hgmsegment model=drawn ! videoscale ! video/x-raw,width=854,height=480" SQUARE
                  " ! hgmfeatures ! hgmforest ! hgmtrack ! hgminfer ! videoscale ! "
                  "video/x-raw,width=640,height=360 ! identity",
                  SMALL SQUARE);
  g_autoptr(HgmScene) wanted = label(plain, street_frame(SMALL, 0));
  g_autoptr(HgmScene) scaled = label(scaling, street_frame(SMALL, 0));
  ck_assert_uint_eq(hgm_scene_get_width(scaled), 640);
  g_assert_cmpfloat(agreement(scaled, wanted), ==, 1);
}
GST_END_TEST

static const char *const movers[] = {
    "videoscale ! video/x-raw,width=320,height=240,pixel-aspect-ratio=1/1",
    "videocrop left=20",
    "videobox left=20 right=-20",
    "videoflip video-direction=180",
    "aspectratiocrop aspect-ratio=1/1",
};

GST_START_TEST(labels_that_would_be_misplaced_give_an_error) {
  g_autofree char *line = g_strdup_printf("hgmsegment model=sky ! %s ! hgmfeatures", movers[__i__]);
  g_autoptr(GstHarness) harness = harness_new(line, SMALL SQUARE);
  /* As a display does, which tempts videocrop to leave the pixels whole. */
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  ck_assert_int_eq(gst_harness_push(harness, street_frame(SMALL, 0)), GST_FLOW_ERROR);
  assert_message(harness->element, GST_MESSAGE_ERROR, "dropped on the way here, by a crop");
}
GST_END_TEST

GST_START_TEST(a_crop_before_labelling_is_what_gets_labelled) {
  g_autoptr(GstHarness) harness = harness_new("videocrop left=120 ! " STAGES(""), SMALL);
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  g_autoptr(GstHarness) copying = harness_new("videocrop left=120 ! " STAGES(""), SMALL);
  g_autoptr(HgmScene) scene = label(harness, street_frame(SMALL, 0));
  g_autoptr(HgmScene) wanted = label(copying, street_frame(SMALL, 0));
  ck_assert_uint_eq(hgm_scene_get_width(scene), 200);
  g_assert_cmpfloat(agreement(scene, wanted), ==, 1);
}
GST_END_TEST

/* @stored takes the upright picture to that which @tag describes. */
static const struct {
  const char *tag, *stored, *undo;
} tags[] = {
    {"rotate-0", "identity", "identity"}, {"rotate-90", "90l", "90r"},
    {"rotate-180", "180", "180"},         {"rotate-270", "90r", "90l"},
    {"flip-rotate-0", "horiz", "horiz"},  {"flip-rotate-90", "ur-ll", "ur-ll"},
    {"flip-rotate-180", "vert", "vert"},  {"flip-rotate-270", "ul-lr", "ul-lr"},
};

/* The upright picture that hgmsegment sees at the end of @line, which gets the frame as stored. */
static HgmScene *segment_tagged(guint index, const char *tag, const char *line) {
  g_autofree char *storing = g_strconcat("videoflip video-direction=", tags[index].stored, NULL);
  g_autoptr(GstHarness) camera = harness_new(storing, SMALL);
  GstBuffer *stored = gst_harness_push_and_pull(camera, street_frame(SMALL, 0));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(camera->sinkpad);
  g_autofree char *caps_text = gst_caps_to_string(caps);
  g_autoptr(GstHarness) harness = harness_new(line, caps_text);
  if (tag)
    gst_harness_push_event(
        harness, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, tag, NULL)));
  return label(harness, stored);
}

static void assert_upright(guint index, const char *tag, const char *format, const char *method) {
  g_auto(GStrv) halves = g_strsplit(format, "METHOD", 2);
  g_autofree char *line = g_strjoinv(method, halves);
  g_autoptr(HgmScene) wanted = segment_tagged(0, NULL, "hgmsegment model=drawn");
  g_autoptr(HgmScene) scene = segment_tagged(index, tag, line);
  ck_assert_msg(scene->image->width == 320 &&
                    memcmp(scene->image->planes[1], wanted->image->planes[1], 320 * 180) == 0,
                "%s is not upright after %s", tags[index].tag, line);
}

GST_START_TEST(a_rotation_tag_is_honoured_once) {
  static const char *const lines[] = {
      "hgmsegment model=drawn",
      "videoflip ! hgmsegment model=drawn",
      "videoflip video-direction=auto ! hgmsegment model=drawn",
      "videoflip method=automatic ! hgmsegment model=drawn",
      "( videoflip video-direction=auto ) ! queue ! tee ! hgmlabel model=drawn",
      "videoflip video-direction=METHOD ! hgmsegment model=drawn",
      "videoflip video-direction=horiz ! videoflip video-direction=90r ! hgmsegment model=drawn",
  };
  for (guint i = 0; i < G_N_ELEMENTS(lines) - (__i__ == 0); i++)
    assert_upright(__i__, tags[__i__].tag, lines[i], tags[__i__].undo);
}
GST_END_TEST

GST_START_TEST(without_a_right_tag_the_user_says_which_way_is_up) {
  assert_upright(__i__, NULL, "videoflip video-direction=METHOD ! hgmsegment model=drawn",
                 tags[__i__].undo);
  assert_upright(__i__, "rotate-180", "hgmsegment model=drawn orientation=METHOD",
                 tags[__i__].undo);
}
GST_END_TEST

GST_START_TEST(labels_lie_as_the_frame_is_stored) {
  g_autoptr(HgmScene) upright = segment_tagged(0, NULL, STAGES(""));
  g_autoptr(HgmScene) sideways = segment_tagged(1, "rotate-90", STAGES(""));
  for (guint y = 0; y < 180; y++)
    for (guint x = 0; x < 320; x++)
      if (hgm_scene_get_label(sideways, y, 319 - x) != hgm_scene_get_label(upright, x, y))
        ck_abort_msg("pixel %u,%u differs", x, y);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_scale_may_stand_between_any_stages);
  tcase_add_loop_test(tests, labels_that_would_be_misplaced_give_an_error, 0, G_N_ELEMENTS(movers));
  tcase_add_test(tests, a_crop_before_labelling_is_what_gets_labelled);
  tcase_add_loop_test(tests, a_rotation_tag_is_honoured_once, 0, G_N_ELEMENTS(tags));
  tcase_add_loop_test(tests, without_a_right_tag_the_user_says_which_way_is_up, 0,
                      G_N_ELEMENTS(tags));
  tcase_add_test(tests, labels_lie_as_the_frame_is_stored);
}
