/* SPDX-License-Identifier: MIT */

#include "elements/frames.h"
#include "render/street.h"

#define TINY "video/x-raw,width=64,height=36,framerate=25/1"

static GstHarness *source(const char *settings, const char *caps) {
  g_autofree char *launch = g_strdup_printf("hgmtestsrc %s ! %s ! identity", settings, caps);
  GstHarness *harness = harness_new(launch, NULL);
  gst_harness_set_blocking_push_mode(harness);
  gst_harness_play(harness);
  return harness;
}

static void assert_shows(GstBuffer *frame, guint seed, guint index, gboolean truth) {
  guint8 expected[4 * 64 * 36];
  const HgmStreetView view = {seed, index / 25.0, 64, 36};
  if (truth)
    hgm_street_draw_truth(&view, expected, 64);
  else
    hgm_street_draw_picture(&view, expected, 4 * 64);
  ck_assert_uint_eq(GST_BUFFER_PTS(frame), index * FRAME_TIME);
  ck_assert_uint_eq(GST_BUFFER_DURATION(frame), FRAME_TIME);
  ck_assert_uint_eq(gst_buffer_get_size(frame), (truth ? 1 : 4) * 64 * 36);
  ck_assert_int_eq(gst_buffer_memcmp(frame, 0, expected, gst_buffer_get_size(frame)), 0);
}

GST_START_TEST(frames_are_the_street_at_their_times) {
  g_autoptr(GstHarness) harness =
      __i__ ? source("seed=9 output=truth", TINY) : source("seed=9", TINY ",format=BGRx");
  for (guint i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) frame = gst_harness_pull(harness);
    assert_shows(frame, 9, i, __i__);
  }
}
GST_END_TEST

GST_START_TEST(another_format_shows_the_same) {
  g_autoptr(GstHarness) harness =
      source("seed=2", TINY ",format=RGB ! videoconvert ! video/x-raw,format=BGRx");
  g_autoptr(GstBuffer) frame = gst_harness_pull(harness);
  assert_shows(frame, 2, 0, FALSE);
}
GST_END_TEST

GST_START_TEST(a_seek_lands_on_its_frame) {
  g_autoptr(GstElement) pipeline =
      pipeline_new("hgmtestsrc output=truth ! " TINY " ! fakesink name=sink");
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  ck_assert(
      gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 90 * FRAME_TIME));
  gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  g_autoptr(GstSample) sample = NULL;
  g_object_get(child(pipeline, "sink"), "last-sample", &sample, NULL);
  assert_shows(gst_sample_get_buffer(sample), 0, 90, TRUE);
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(a_still_picture_ends_the_stream) {
  g_autoptr(GstElement) pipeline =
      pipeline_new("hgmtestsrc ! video/x-raw,width=33,height=1,framerate=0/1 ! fakesink");
  ck_assert(!pipeline_run(pipeline));
}
GST_END_TEST

GST_START_TEST(a_live_source_reports_a_frame_of_latency) {
  g_autoptr(GstHarness) harness =
      harness_new("hgmtestsrc is-live=true ! " TINY " ! identity", NULL);
  gst_harness_use_testclock(harness);
  gst_harness_play(harness);
  ck_assert(gst_harness_crank_single_clock_wait(harness));
  gst_buffer_unref(gst_harness_pull(harness));
  ck_assert_uint_eq(gst_harness_query_latency(harness), FRAME_TIME);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, frames_are_the_street_at_their_times, 0, 2);
  tcase_add_test(tests, another_format_shows_the_same);
  tcase_add_test(tests, a_seek_lands_on_its_frame);
  tcase_add_test(tests, a_still_picture_ends_the_stream);
  tcase_add_test(tests, a_live_source_reports_a_frame_of_latency);
}
