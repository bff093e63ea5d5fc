/* SPDX-License-Identifier: MIT */

/* Live conduct, on simulated clocks. `./run soak` measures it on the real one. */

#include "elements/frames.h"
#include "gst/pacer.h"

#define MS GST_MSECOND

typedef struct {
  GstClockTimeDiff period, analysis; /* of the source, and what an analysed frame costs */
  GstClockTimeDiff offset, jitter;   /* before a frame can come: always, and at most at random */
  GstClockTimeDiff step, stall;      /* after ten seconds: for good, and once */
} Camera;

typedef struct {
  double analysed;              /* the share of frames */
  GstClockTimeDiff worst_delay; /* from when a frame could have come until it leaves */
} Outcome;

/* Plays for a minute, and reports on the second half. */
static Outcome simulate(const Camera *camera) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GstHgmPacer pacer = {0};
  Outcome outcome = {0};
  const guint n_frames = 60 * GST_SECOND / camera->period, disturbed = n_frames / 6;
  GstClockTimeDiff now = 0;
  for (guint i = 0; i < n_frames; i++) {
    const GstClockTimeDiff captured = i * camera->period;
    const GstClockTimeDiff ready = captured + camera->offset + (i >= disturbed ? camera->step : 0) +
                                   (GstClockTimeDiff)(g_rand_double(random) * camera->jitter);
    now = MAX(now + (i == disturbed ? camera->stall : 0), ready);
    const gboolean analysed = !gst_hgm_pacer_is_behind(&pacer, captured, now);
    now += analysed ? camera->analysis : camera->period / 20;
    if (i >= n_frames / 2) {
      outcome.analysed += analysed * 2.0 / n_frames;
      outcome.worst_delay = MAX(outcome.worst_delay, now - ready);
    }
  }
  return outcome;
}

static const Camera slow_cameras[] = {
    {33 * MS, 5 * MS},
    {33 * MS, 30 * MS},
    {33 * MS, 5 * MS, .offset = 2000 * MS, .jitter = 25 * MS},
    {33 * MS, 5 * MS, .offset = -2000 * MS},
    {33 * MS, 5 * MS, .step = 500 * MS},
    {33 * MS, 5 * MS, .stall = 3000 * MS},
};

GST_START_TEST(every_frame_is_analysed_while_there_is_time) {
  g_assert_cmpfloat(simulate(&slow_cameras[__i__]).analysed, >, 0.998);
}
GST_END_TEST

static const Camera fast_cameras[] = {
    {10 * MS, 50 * MS},
    {1 * MS, 5 * MS},
    {33 * MS, 40 * MS},
    {33 * MS, 1000 * MS},
    {10 * MS, 50 * MS, .offset = 2000 * MS, .jitter = 8 * MS},
    {10 * MS, 50 * MS, .step = 500 * MS},
    {10 * MS, 50 * MS, .stall = 3000 * MS},
};

GST_START_TEST(a_source_that_outruns_us_is_not_kept_waiting) {
  const Camera *camera = &fast_cameras[__i__];
  const Outcome outcome = simulate(camera);
  ck_assert_int_lt(outcome.worst_delay, 2 * camera->analysis);
  g_assert_cmpfloat(outcome.analysed, >, 0.6 * camera->period / camera->analysis);
}
GST_END_TEST

/* Frames 1 to 4 all come when frame 5 is taken. Only the live ones are skipped. */
GST_START_TEST(only_live_frames_are_skipped) {
  const gboolean live = __i__;
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), SMALL);
  gst_harness_set_live(harness, live);
  for (guint i = 0; i < 8; i++) {
    gst_harness_set_time(harness, (i > 0 ? MAX(i, 5) : 0) * FRAME_TIME);
    g_autoptr(GstBuffer) out = gst_harness_push_and_pull(harness, street_frame(SMALL, i));
    const GstHgmMeta *meta = gst_buffer_get_hgm_meta(out);
    ck_assert_int_eq(meta->reused, live && i >= 1 && i <= 5);
    ck_assert(meta->scene->labelling);
  }
}
GST_END_TEST

GST_START_TEST(the_time_taken_is_reported_as_latency) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel model=drawn", SMALL);
  gst_harness_set_upstream_latency(harness, 70 * MS);
  ck_assert_uint_eq(gst_harness_query_latency(harness), 70 * MS);

  GstBuffer *frame = street_frame(SMALL, 0);
  const GstClockTime began = gst_util_get_timestamp();
  hgm_scene_unref(label(harness, frame));
  const GstClockTime taken = gst_util_get_timestamp() - began;
  ck_assert_uint_gt(gst_harness_query_latency(harness), 70 * MS);
  ck_assert_uint_le(gst_harness_query_latency(harness), 70 * MS + 2 * taken);
  g_autoptr(GstBus) bus = gst_element_get_bus(harness->element);
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_LATENCY);
  ck_assert(message);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_frame_is_analysed_while_there_is_time, 0,
                      G_N_ELEMENTS(slow_cameras));
  tcase_add_loop_test(tests, a_source_that_outruns_us_is_not_kept_waiting, 0,
                      G_N_ELEMENTS(fast_cameras));
  tcase_add_loop_test(tests, only_live_frames_are_skipped, 0, 2);
  tcase_add_test(tests, the_time_taken_is_reported_as_latency);
}
