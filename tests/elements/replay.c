/* SPDX-License-Identifier: MIT */

/* hgmexport and hgmreplay, a frame at a time. */

#include <glib/gstdio.h>

#include "elements/frames.h"
#include "support/scenes.h"

#define LATE (7 * GST_SECOND + 13 * GST_MSECOND)

static char *folder;

static void enter_folder(void) {
  folder = g_dir_make_tmp("hgm-XXXXXX", NULL);
  ck_assert_int_eq(g_chdir(folder), 0);
}

static void remove_folder(void) {
  g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
  for (const char *name; (name = g_dir_read_name(files));)
    g_remove(name);
  ck_assert_int_eq(g_chdir("/"), 0);
  g_rmdir(folder);
  g_free(folder);
}

/* The first object's id tells which frame's labels these are. */
static GstBuffer *labelled_frame(guint index, GstClockTime delay) {
  g_autoptr(HgmScene) scene = scene_of_street(&(HgmStreetView){1, index, 320, 180}, 32, 18);
  scene->labelling->blobs[0].id = 1000 + index;
  GstBuffer *frame = street_frame(SMALL, index);
  GST_BUFFER_PTS(frame) += delay;
  gst_buffer_set_hgm_meta(frame, scene, FALSE);
  return frame;
}

/* Records the frames whose numbers are in @indices, which ends with -1. */
static void record(const char *launch, GstClockTime delay, const gint *indices) {
  g_autoptr(GstHarness) harness = harness_new(launch, SMALL);
  for (; *indices >= 0; indices++)
    ck_assert_int_eq(gst_harness_push(harness, labelled_frame(*indices, delay)), GST_FLOW_OK);
}

#define EXPORT "hgmexport location=a.hgmrec"
#define REPLAY "hgmreplay location=a.hgmrec"
#define FRAMES(...) ((const gint[]){__VA_ARGS__, -1})

/* Pushes @frame, and asserts that it comes out with the labels of frame @expected. */
static void assert_replays(GstHarness *harness, GstBuffer *frame, guint expected, gboolean reused) {
  ck_assert_int_eq(gst_harness_push(harness, frame), GST_FLOW_OK);
  g_autoptr(GstBuffer) out = gst_harness_try_pull(harness);
  ck_assert(out);
  const GstHgmMeta *meta = gst_buffer_get_hgm_meta(out);
  ck_assert_uint_eq(meta->scene->labelling->blobs[0].id, 1000 + expected);
  ck_assert_int_eq(meta->reused, reused);
}

static void play(GstHarness *harness, const gint *indices) {
  for (; *indices >= 0; indices++)
    assert_replays(harness, street_frame(SMALL, *indices), *indices, FALSE);
}

static void assert_refused(GstHarness *harness, GstBuffer *frame, const char *words) {
  ck_assert_int_eq(gst_harness_push(harness, frame), GST_FLOW_ERROR);
  assert_message(harness->element, GST_MESSAGE_ERROR, words);
}

GST_START_TEST(frames_are_found_in_any_order_and_from_any_start) {
  record(EXPORT, __i__ % 2 ? LATE : 0, FRAMES(0, 1, 2, 3, 6, 7, 4, 5));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  play(harness, __i__ / 2 ? FRAMES(5, 6, 2, 0, 7) : FRAMES(0, 1, 7, 3, 4));
}
GST_END_TEST

GST_START_TEST(a_seek_finds_its_labels) {
  g_autoptr(GstElement) recorder =
      pipeline_new("hgmtestsrc num-buffers=9 ! " SMALL " ! " STAGES("") " ! " EXPORT " ! fakesink");
  ck_assert(!pipeline_run(recorder));
  g_autoptr(GstElement) pipeline =
      pipeline_new("hgmtestsrc ! " SMALL " ! " REPLAY " ! fakesink name=sink");
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  HgmScene *scenes[4];
  for (guint i = 0; i < 4; i++) {
    gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    ck_assert(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                      (guint[]){8, 2, 50, 8}[i] * FRAME_TIME));
    gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    g_autoptr(GstSample) sample = NULL;
    g_object_get(child(pipeline, "sink"), "last-sample", &sample, NULL);
    scenes[i] = sample
                    ? hgm_scene_ref(gst_buffer_get_hgm_meta(gst_sample_get_buffer(sample))->scene)
                    : NULL;
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  ck_assert(agreement(scenes[0], scenes[3]) == 1);
  ck_assert(agreement(scenes[0], scenes[1]) < 0.98);
  for (guint i = 0; i < 4; i++)
    g_clear_pointer(&scenes[i], hgm_scene_unref);
}
GST_END_TEST

GST_START_TEST(a_video_that_lacks_its_first_frames_is_lined_up) {
  record(EXPORT, LATE, FRAMES(0, 1, 2, 3, 4, 5));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  for (guint i = 3; i < 6; i++) {
    GstBuffer *frame = street_frame(SMALL, i);
    GST_BUFFER_PTS(frame) -= 3 * FRAME_TIME;
    assert_replays(harness, frame, i, FALSE);
  }
}
GST_END_TEST

GST_START_TEST(frames_without_times_are_taken_in_turn) {
  g_autoptr(GstHarness) harness = harness_new(EXPORT, SMALL);
  for (guint pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < 3; i++) {
      GstBuffer *frame = pass ? street_frame(SMALL, i) : labelled_frame(i, 0);
      GST_BUFFER_PTS(frame) = __i__ ? 0 : GST_CLOCK_TIME_NONE;
      assert_replays(harness, frame, i, FALSE);
    }
    harness_free(harness);
    harness = harness_new(REPLAY, SMALL);
  }
}
GST_END_TEST

GST_START_TEST(frames_that_were_not_recorded) {
  record(EXPORT, 0, FRAMES(20, 22, 60));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  ck_assert_int_eq(gst_harness_push(harness, street_frame(SMALL, 0)), GST_FLOW_OK);
  assert_message(harness->element, GST_MESSAGE_WARNING, "has no labels for 0:00:00.0");
  play(harness, FRAMES(20));
  assert_replays(harness, street_frame(SMALL, 21), 20, TRUE);
  ck_assert_int_eq(gst_harness_push(harness, street_frame(SMALL, 50)), GST_FLOW_OK);
  assert_message(harness->element, GST_MESSAGE_WARNING, "has no labels for 0:00:02.0");
  play(harness, FRAMES(60));
  ck_assert_int_eq(gst_harness_push(harness, street_frame(SMALL, 61)), GST_FLOW_EOS);
  assert_message(harness->element, GST_MESSAGE_WARNING, "a.hgmrec ends before 0:00:02.44");
  ck_assert_uint_eq(gst_harness_buffers_received(harness), 3);
}
GST_END_TEST

GST_START_TEST(the_same_video_may_be_scaled_and_converted) {
  record(EXPORT, 0, FRAMES(0, 1));
  g_autoptr(GstHarness) harness = harness_new(REPLAY " ! hgmmask", VIDEO(NV12, 854, 480));
  assert_replays(harness, street_frame(VIDEO(NV12, 854, 480), 1), 1, FALSE);
}
GST_END_TEST

static const struct {
  const char *source, *words;
} strangers[] = {
    {"hgmtestsrc seed=77 ! " SMALL " ! " REPLAY,
     "made for another video: the picture of its frame"},
    {"videotestsrc pattern=black ! " SMALL " ! " REPLAY, "made for another video: the picture"},
    {"hgmtestsrc ! " VIDEO(I420, 320, 240) " ! " REPLAY " verify=false",
     "its frames are 320x180, and these are 320x240"},
    {"videotestsrc timestamp-offset=9000000000 ! " SMALL " ! " REPLAY, "another video"},
    {"hgmtestsrc ! hgmreplay", "Set location"},
    {"hgmtestsrc ! hgmreplay location=b.hgmrec", "b.hgmrec: there is no such file"},
    {"hgmtestsrc ! hgmreplay location=a.jsonl", "JSON Lines cannot be replayed"},
    {"hgmtestsrc ! " REPLAY " verify=false ! hgmoverlay mode=confidence", "hgmexport regions=true"},
    {"hgmtestsrc ! hgmexport location=b.hgmrec", "frames carry no labels"},
    {"hgmtestsrc ! hgmexport", "Set location"},
    {"hgmtestsrc ! hgmexport location=b.jsonl regions=true", "JSON Lines hold no regions"},
    {"hgmtestsrc ! hgmlabel model=sky ! hgmexport location=no/b.hgmrec", "no/b.hgmrec: No such"},
    {"hgmtestsrc ! hgmlabel model=sky ! hgmexport location=/dev/full", "No space left"},
};

GST_START_TEST(a_fault_is_an_error) {
  record(EXPORT " ! hgmexport location=a.jsonl", 0, FRAMES(0, 1));
  g_autoptr(GstElement) pipeline = pipeline_new("%s ! fakesink", strangers[__i__].source);
  g_autofree char *text = pipeline_run(pipeline);
  ck_assert_msg(text && strstr(text, strangers[__i__].words), "%s", text ? text : "no error");
  ck_assert(!g_file_test("b.hgmrec", G_FILE_TEST_EXISTS));
}
GST_END_TEST

GST_START_TEST(the_same_street_a_little_later_is_another_video) {
  record(EXPORT, 0, FRAMES(0, 1, 2));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  GstBuffer *frame = street_frame(SMALL, 10);
  GST_BUFFER_PTS(frame) = 0;
  assert_refused(harness, frame, "another video");
}
GST_END_TEST

GST_START_TEST(one_spoilt_picture_passes_but_not_many) {
  record(EXPORT, 0, FRAMES(0, 1, 2));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  play(harness, FRAMES(0));
  g_autoptr(GstBuffer) spoilt = street_frame(SMALL, 1);
  gst_buffer_memset(spoilt, 0, 0, gst_buffer_get_size(spoilt));
  for (guint i = 0; i < 12; i++)
    assert_replays(harness, gst_buffer_copy(spoilt), 1, FALSE);
  assert_refused(harness, gst_buffer_copy(spoilt), "another video");
}
GST_END_TEST

GST_START_TEST(damage_is_an_error_once_it_is_reached) {
  record(EXPORT, 0, FRAMES(0));
  GStatBuf first;
  ck_assert_int_eq(g_stat("a.hgmrec", &first), 0);
  record(EXPORT " overwrite=true", 0, FRAMES(0, 1, 2));
  g_autofree char *bytes = NULL;
  gsize size;
  ck_assert(g_file_get_contents("a.hgmrec", &bytes, &size, NULL));
  bytes[first.st_size + (__i__ ? 300 : 2)] ^= 1;
  ck_assert(g_file_set_contents("a.hgmrec", bytes, (gssize)size, NULL));
  g_autoptr(GstHarness) harness = harness_new(REPLAY, SMALL);
  play(harness, FRAMES(0));
  assert_refused(harness, street_frame(SMALL, 1),
                 __i__ ? "a.hgmrec: frame 1 of the recording is damaged"
                       : "damaged after 1 frames");
}
GST_END_TEST

GST_START_TEST(earlier_files_are_kept) {
  for (gint i = 0; i < 3; i++)
    record(EXPORT, 0, FRAMES(i));
  static const char *const launches[] = {"hgmreplay location=a.1.hgmrec",
                                         "hgmreplay location=a.2.hgmrec", (REPLAY " ! " EXPORT),
                                         REPLAY, "hgmreplay location=a.3.hgmrec"};
  for (gint i = 0; i < 5; i++) {
    g_autoptr(GstHarness) harness = harness_new(launches[i], SMALL);
    play(harness, FRAMES(MIN(i, 2)));
  }

  ck_assert(g_file_set_contents("drive.mp4", "video", -1, NULL));
  g_autoptr(GstElement) pipeline =
      pipeline_new("hgmtestsrc ! hgmlabel model=sky ! hgmexport location=drive.mp4 ! fakesink");
  g_autofree char *text = pipeline_run(pipeline);
  g_autofree char *contents = NULL;
  ck_assert(text && strstr(text, "drive.mp4: the file exists"));
  ck_assert(g_file_get_contents("drive.mp4", &contents, NULL, NULL));
  ck_assert_str_eq(contents, "video");
}
GST_END_TEST

GST_START_TEST(the_streams_utc_outlasts_a_replay) {
  {
    g_autoptr(GstHarness) harness = harness_new(EXPORT, SMALL);
    g_autoptr(GstCaps) kind = gst_caps_from_string(__i__ ? "timestamp/x-ntp" : "timestamp/x-unix");
    GstBuffer *frame = labelled_frame(0, 0);
    const guint64 seconds = __i__ ? G_GUINT64_CONSTANT(3908988800) : 1700000000;
    gst_buffer_add_reference_timestamp_meta(frame, kind, seconds * GST_SECOND, GST_CLOCK_TIME_NONE);
    ck_assert_int_eq(gst_harness_push(harness, frame), GST_FLOW_OK);
  }
  g_autoptr(GstHarness) harness = harness_new(REPLAY " ! hgmexport location=a.JSONL", SMALL);
  play(harness, FRAMES(0));
  g_autofree char *line = NULL;
  ck_assert(g_file_get_contents("a.JSONL", &line, NULL, NULL));
  ck_assert(strstr(line, "\"time\":0.000000000,\"utc\":\"2023-11-14T22:13:20.000000Z\""));
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_folder, remove_folder);
  tcase_add_loop_test(tests, frames_are_found_in_any_order_and_from_any_start, 0, 4);
  tcase_add_test(tests, a_seek_finds_its_labels);
  tcase_add_test(tests, a_video_that_lacks_its_first_frames_is_lined_up);
  tcase_add_loop_test(tests, frames_without_times_are_taken_in_turn, 0, 2);
  tcase_add_test(tests, frames_that_were_not_recorded);
  tcase_add_test(tests, the_same_video_may_be_scaled_and_converted);
  tcase_add_loop_test(tests, a_fault_is_an_error, 0, G_N_ELEMENTS(strangers));
  tcase_add_test(tests, the_same_street_a_little_later_is_another_video);
  tcase_add_test(tests, one_spoilt_picture_passes_but_not_many);
  tcase_add_loop_test(tests, damage_is_an_error_once_it_is_reached, 0, 2);
  tcase_add_test(tests, earlier_files_are_kept);
  tcase_add_loop_test(tests, the_streams_utc_outlasts_a_replay, 0, 2);
}
