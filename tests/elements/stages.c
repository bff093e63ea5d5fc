/* SPDX-License-Identifier: MIT */

/* The analysis elements from a file: their results, their errors, and breaks in the stream. */

#include "elements/frames.h"

GST_START_TEST(the_stages_find_the_truth_and_leave_the_pixels_alone) {
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), SMALL);
  g_autoptr(GstBuffer) in = street_frame(SMALL, 0);
  g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, gst_buffer_ref(in));
  g_assert_cmpfloat(accuracy(gst_buffer_get_hgm_scene(out), 0), >, 0.8);
  ck_assert(gst_buffer_peek_memory(out, 0) == gst_buffer_peek_memory(in, 0));
  ck_assert(!gst_buffer_get_hgm_meta(in));
}
GST_END_TEST

static const struct {
  const char *a, *b;
} equivalents[] = {
    {STAGES(""), "hgmlabel model=drawn"},
    {STAGES(""), "hgmlabel model=drawn n-threads=3"},
    {"hgmsegment model=sky analysis-size=20000 ! hgmfeatures ! hgmforest ! "
     "hgminfer structure=flat solver=icm alpha=2",
     "hgmlabel model=sky analysis-size=20000 track=false structure=flat solver=icm alpha=2"},
};

GST_START_TEST(equivalent_lines_give_the_same_labels) {
  g_autoptr(GstHarness) a = harness_new(equivalents[__i__].a, SMALL);
  g_autoptr(GstHarness) b = harness_new(equivalents[__i__].b, SMALL);
  for (guint i = 0; i < 4; i++) {
    g_autoptr(HgmScene) from_a = label(a, street_frame(SMALL, i));
    g_autoptr(HgmScene) from_b = label(b, street_frame(SMALL, i));
    g_assert_cmpfloat(agreement(from_a, from_b), ==, 1);
  }
}
GST_END_TEST

GST_START_TEST(another_camera_changes_no_label) {
  const char *line = "hgmlabel model=street";
  g_autoptr(GPtrArray) alone = g_ptr_array_new_with_free_func((GDestroyNotify)hgm_scene_unref);
  g_autoptr(GstHarness) first = harness_new(line, SMALL);
  for (guint i = 0; i < 3; i++)
    g_ptr_array_add(alone, label(first, street_frame(SMALL, i)));

  g_autoptr(GstHarness) second = harness_new(line, SMALL);
  for (guint i = 0; i < 3; i++) {
    g_autoptr(GstHarness) other = harness_new(
        i % 2 ? "hgmlabel model=drawn" : "hgmlabel model=street analysis-size=20000", SMALL);
    hgm_scene_unref(label(other, street_frame(SMALL, 9)));
    g_autoptr(HgmScene) beside = label(second, street_frame(SMALL, i));
    g_assert_cmpfloat(agreement(alone->pdata[i], beside), ==, 1);
  }
}
GST_END_TEST

static const char *const alterations[] = {"structure=regions", "solver=icm",  "alpha=50",
                                          "beta=50",           "track=false", "analysis-size=20000",
                                          "orientation=180"};

GST_START_TEST(each_setting_has_an_effect) {
  g_autofree char *line = g_strconcat("hgmlabel model=drawn ", alterations[__i__], NULL);
  g_autoptr(GstHarness) plain = harness_new("hgmlabel model=drawn", SMALL);
  g_autoptr(GstHarness) altered = harness_new(line, SMALL);
  hgm_scene_unref(label(plain, street_frame(SMALL, 0)));
  hgm_scene_unref(label(altered, street_frame(SMALL, 0)));
  g_autoptr(HgmScene) usual = label(plain, street_frame(SMALL, 1));
  g_autoptr(HgmScene) other = label(altered, street_frame(SMALL, 1));
  g_assert_cmpfloat(agreement(usual, other), <, 1);
}
GST_END_TEST

static const struct {
  const char *line, *words;
} out_of_order[] = {
    {"hgmfeatures", "frames carry no regions. Put hgmsegment before"},
    {"hgmsegment model=sky ! hgmforest", "frames carry no features. Put hgmfeatures before"},
    {"hgmsegment model=sky ! hgmtrack", "no class scores. Put hgmfeatures ! hgmforest before"},
    {"hgminfer", "Put hgmsegment ! hgmfeatures ! hgmforest before"},
};

GST_START_TEST(a_stage_out_of_order_says_what_is_missing) {
  g_autoptr(GstHarness) harness = harness_new(out_of_order[__i__].line, SMALL);
  ck_assert_int_eq(gst_harness_push(harness, street_frame(SMALL, 0)), GST_FLOW_ERROR);
  assert_message(harness->element, GST_MESSAGE_ERROR, out_of_order[__i__].words);
}
GST_END_TEST

static const struct {
  const char *settings, *words;
} refused[] = {
    {"model=absent", "absent: there is no such file"},
    {"model=/", "/"},
    {"model=sky structure=pyramid", "hmgm"},
    {"model=sky solver=magic", "trws"},
    {"model=sky analysis-size=960", "960x720 is 691200"},
};

GST_START_TEST(a_bad_setting_stops_the_start) {
  g_autoptr(GstElement) pipeline =
      pipeline_new("videotestsrc ! hgmlabel %s ! fakesink", refused[__i__].settings);
  g_autofree char *error = pipeline_run(pipeline);
  ck_assert_msg(error && strstr(error, refused[__i__].words), "%s", error ? error : "no error");
}
GST_END_TEST

GST_START_TEST(frames_between_analyses_carry_the_last_labels) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn interval=3", SMALL);
  g_autoptr(HgmScene) last = NULL;
  for (guint i = 0; i < 7; i++) {
    g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, street_frame(SMALL, i));
    const GstHgmMeta *meta = gst_buffer_get_hgm_meta(out);
    ck_assert_int_eq(meta->reused, i % 3 != 0);
    ck_assert_int_eq(meta->scene == last, meta->reused);
    if (i > 0 && !meta->reused)
      ck_assert_uint_eq(meta->scene->links->previous, last->serial);
    g_clear_pointer(&last, hgm_scene_unref);
    last = hgm_scene_ref(meta->scene);
  }
}
GST_END_TEST

GST_START_TEST(labels_come_even_if_the_analysed_frame_was_dropped) {
  g_autoptr(GstHarness) harness = harness_new(
      "hgmsegment model=drawn interval=2 ! valve name=valve drop=true ! hgmfeatures ! hgmforest ! "
      "hgminfer",
      SMALL);
  gst_harness_push(harness, street_frame(SMALL, 0));
  g_object_set(child(harness->element, "valve"), "drop", FALSE, NULL);
  g_autoptr(HgmScene) scene = label(harness, street_frame(SMALL, 1));
  g_assert_cmpfloat(accuracy(scene, 0), >, 0.8);
}
GST_END_TEST

static void push_segment(GstHarness *harness, GstClockTime start) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = start;
  ck_assert(gst_harness_push_event(harness, gst_event_new_segment(&segment)));
}

static const char *flush(GstHarness *harness) {
  ck_assert(gst_harness_push_event(harness, gst_event_new_flush_start()));
  ck_assert(gst_harness_push_event(harness, gst_event_new_flush_stop(TRUE)));
  push_segment(harness, 0);
  return SMALL;
}

static const char *seek_without_flush(GstHarness *harness) {
  push_segment(harness, FRAME_TIME);
  return SMALL;
}

static const char *start_another_stream(GstHarness *harness) {
  ck_assert(gst_harness_push_event(harness, gst_event_new_stream_start("another")));
  return SMALL;
}

static const char *change_size(GstHarness *harness) {
  gst_harness_set_src_caps_str(harness, VIDEO(BGRx, 641, 361));
  return VIDEO(BGRx, 641, 361);
}

static const char *change_format(GstHarness *harness) {
  gst_harness_set_src_caps_str(harness, VIDEO(NV12, 320, 180));
  return VIDEO(NV12, 320, 180);
}

/* Each returns the caps from then on. */
static const char *(*const breaks[])(GstHarness *) = {
    flush, seek_without_flush, start_another_stream, change_size, change_format};

GST_START_TEST(a_break_in_the_stream_starts_afresh) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn interval=10", SMALL);
  g_autoptr(HgmScene) before = label(harness, street_frame(SMALL, 0));
  const char *caps = breaks[__i__](harness);
  g_autoptr(HgmScene) after = label(harness, street_frame(caps, 1));
  ck_assert_uint_ne(after->serial, before->serial);
  ck_assert_uint_eq(after->links->previous, 0);
  g_assert_cmpfloat(accuracy(after, 1), >, 0.8);
  for (guint i = 0; i < before->labelling->n_blobs; i++)
    for (guint j = 0; j < after->labelling->n_blobs; j++)
      ck_assert_uint_ne(before->labelling->blobs[i].id, after->labelling->blobs[j].id);
}
GST_END_TEST

static HgmScene *preroll(GstElement *pipeline) {
  g_autoptr(GstSample) sample = NULL;
  g_signal_emit_by_name(child(pipeline, "sink"), "pull-preroll", &sample);
  return hgm_scene_ref(gst_buffer_get_hgm_scene(gst_sample_get_buffer(sample)));
}

GST_START_TEST(a_pipeline_seeks_and_starts_again) {
  g_autoptr(GstElement) pipeline = pipeline_new(
      "hgmtestsrc seed=1 ! " SMALL " ! hgmlabel model=drawn interval=7 ! appsink name=sink");
  for (guint cycle = 0; cycle < 3; cycle++) {
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    g_autoptr(HgmScene) first = preroll(pipeline);
    g_assert_cmpfloat(accuracy(first, 0), >, 0.8);
    ck_assert(
        gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 500 * FRAME_TIME));
    g_autoptr(HgmScene) sought = preroll(pipeline);
    g_assert_cmpfloat(accuracy(sought, 500), >, accuracy(first, 500) + 0.1);
    gst_element_set_state(pipeline, cycle == 0 ? GST_STATE_READY : GST_STATE_NULL);
  }
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, the_stages_find_the_truth_and_leave_the_pixels_alone);
  tcase_add_loop_test(tests, equivalent_lines_give_the_same_labels, 0, G_N_ELEMENTS(equivalents));
  tcase_add_test(tests, another_camera_changes_no_label);
  tcase_add_loop_test(tests, each_setting_has_an_effect, 0, G_N_ELEMENTS(alterations));
  tcase_add_loop_test(tests, a_stage_out_of_order_says_what_is_missing, 0,
                      G_N_ELEMENTS(out_of_order));
  tcase_add_loop_test(tests, a_bad_setting_stops_the_start, 0, G_N_ELEMENTS(refused));
  tcase_add_test(tests, frames_between_analyses_carry_the_last_labels);
  tcase_add_test(tests, labels_come_even_if_the_analysed_frame_was_dropped);
  tcase_add_loop_test(tests, a_break_in_the_stream_starts_afresh, 0, G_N_ELEMENTS(breaks));
  tcase_add_test(tests, a_pipeline_seeks_and_starts_again);
}
