/* SPDX-License-Identifier: MIT */

/* The long runs, for `./run soak`. They print what they measure, and need a quiet machine. */

#include <malloc.h>
#include <math.h>

#include "elements/frames.h"

#define MB (1024.0 * 1024)
#define MOST_GROWTH 0.5 /* MB */

/* What the allocator has handed out, which fragmentation does not blur. */
static double megabytes_in_use(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd) / MB;
}

static void assert_flat(const char *what, double early, double late) {
  g_print("%s: %.2f MB in use early, %.2f MB late\n", what, early, late);
  g_assert_cmpfloat(late - early, <, MOST_GROWTH);
}

static void play(GstElement *pipeline) {
  g_autofree char *error = pipeline_run(pipeline);
  ck_assert_msg(!error, "%s", error ? error : "");
}

typedef struct {
  guint n_frames, n_seen;
  double early, late; /* the least memory in the second tenth of the frames, and in the last */
} Memory;

/* The least, because the scenes that are on their way come and go. */
static void watch_memory(GstElement *sink, GstBuffer *buffer, GstPad *pad, Memory *memory) {
  const guint tenth = 10 * memory->n_seen++ / memory->n_frames;
  double *least = tenth == 1 ? &memory->early : tenth == 9 ? &memory->late : NULL;
  if (least)
    *least = *least > 0 ? fmin(*least, megabytes_in_use()) : megabytes_in_use();
}

static void assert_no_objects_live(void) {
  GList *tracers = gst_tracing_get_active_tracers();
  ck_assert_msg(tracers, "set GST_TRACERS=leaks");
  g_autoptr(GstStructure) report = NULL;
  g_signal_emit_by_name(tracers->data, "get-live-objects", &report);
  g_list_free_full(tracers, gst_object_unref);
  const GValue *list = gst_structure_get_value(report, "live-objects-list");
  for (guint i = 0; i < gst_value_list_get_size(list); i++) {
    const GstStructure *entry = gst_value_get_structure(gst_value_list_get_value(list, i));
    const GValue *object = gst_structure_get_value(entry, "object");
    const GType type = G_VALUE_TYPE(object);
    ck_assert_msg(type == GST_TYPE_PLUGIN || type == GST_TYPE_ELEMENT_FACTORY, "a %s has leaked",
                  g_type_name(type));
    g_value_dup_object(object); /* the report has taken over the registry's reference */
  }
  g_print("The leak tracer lists only what the registry holds\n");
}

GST_START_TEST(frames_and_cycles_leak_nothing) {
  Memory memory = {.n_frames = 100000};
  GstElement *pipeline = pipeline_new(
      "videotestsrc name=source horizontal-speed=1 num-buffers=%u ! " VIDEO(
          I420, 96,
          54) " ! "
              "hgmlabel analysis-size=5184 roi-meta=true ! tee name=t "
              "t. ! queue max-size-buffers=2 ! videoscale ! video/x-raw,width=192,height=108 ! "
              "hgmexport location=/dev/null format=hgmrec ! fakesink name=sink "
              "signal-handoffs=true "
              "t. ! queue max-size-buffers=2 ! hgmoverlay mode=tracks ! hgmmask ! fakesink",
      memory.n_frames);
  g_signal_connect(child(pipeline, "sink"), "handoff", G_CALLBACK(watch_memory), &memory);
  play(pipeline);
  ck_assert_uint_eq(memory.n_seen, memory.n_frames);
  assert_flat("100,000 frames", memory.early, memory.late);

  g_object_set(child(pipeline, "source"), "num-buffers", 5, NULL);
  double early = 0;
  for (guint cycle = 1; cycle <= 200; cycle++) {
    play(pipeline);
    early = cycle == 20 ? megabytes_in_use() : early;
  }
  assert_flat("200 stop-start cycles", early, megabytes_in_use());
  gst_object_unref(pipeline);
  assert_no_objects_live();
}
GST_END_TEST

/* A large analysis image, so that a frame takes much longer than the scheduler's hiccups. The
 * source is videotestsrc, since hgmtestsrc could not draw at five times our speed. */
#define LIVE_CAPS "video/x-raw,format=I420,width=320,height=180"
#define LIVE_SETTINGS "model=drawn analysis-size=691200"

static const char *const labellers[] = {"hgmlabel " LIVE_SETTINGS, STAGES(LIVE_SETTINGS)};

/* The mean time for one frame to pass all the stages, with nothing else at work. */
static GstClockTime analysis_time(void) {
  g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc num-buffers=100 ! " LIVE_CAPS
                                                " ! " STAGES(LIVE_SETTINGS) " ! fakesink");
  const GstClockTime began = gst_util_get_timestamp();
  play(pipeline);
  return (gst_util_get_timestamp() - began) / 100;
}

typedef struct {
  GstClockTimeDiff worst, total;
  guint n_frames, n_analysed;
} Delays;

static void watch_delay(GstElement *sink, GstBuffer *buffer, GstPad *pad, Delays *delays) {
  const GstClockTimeDiff delay =
      GST_CLOCK_DIFF(GST_BUFFER_PTS(buffer), gst_element_get_current_running_time(sink));
  if (GST_BUFFER_PTS(buffer) < GST_SECOND) /* the first frame sets things up */
    return;
  delays->worst = MAX(delays->worst, delay);
  delays->total += delay;
  delays->n_frames++;
  delays->n_analysed += !gst_buffer_get_hgm_meta(buffer)->reused;
}

GST_START_TEST(a_live_source_at_five_times_our_speed_is_not_kept_waiting) {
  const GstClockTime analysis = analysis_time();
  const guint rate = 5 * GST_SECOND / analysis;
  Memory memory = {.n_frames = 60 * rate};
  Delays delays = {0};
  g_autoptr(GstElement) pipeline =
      pipeline_new("videotestsrc is-live=true num-buffers=%u ! " LIVE_CAPS ",framerate=%u/1 ! %s ! "
                   "fakesink name=sink signal-handoffs=true",
                   memory.n_frames, rate, labellers[__i__]);
  g_signal_connect(child(pipeline, "sink"), "handoff", G_CALLBACK(watch_memory), &memory);
  g_signal_connect(child(pipeline, "sink"), "handoff", G_CALLBACK(watch_delay), &delays);
  play(pipeline);
  g_print("%s: %.1f ms an analysis, %u frames a second, %.0f%% analysed; delay %.2f analyses on "
          "average and %.2f at worst\n",
          __i__ ? "The stages" : "hgmlabel", (double)analysis / GST_MSECOND, rate,
          100.0 * delays.n_analysed / delays.n_frames,
          (double)delays.total / delays.n_frames / (double)analysis,
          (double)delays.worst / (double)analysis);
  assert_flat("A live minute", memory.early, memory.late);
  ck_assert_int_lt(delays.worst, 3 * analysis);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, frames_and_cycles_leak_nothing);
  tcase_add_loop_test(tests, a_live_source_at_five_times_our_speed_is_not_kept_waiting, 0,
                      G_N_ELEMENTS(labellers));
}
