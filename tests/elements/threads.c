/* SPDX-License-Identifier: MIT */

/* Every property changes while frames flow. `./run threads` runs this under ThreadSanitizer. */

#include "elements/frames.h"

#define N_FRAMES 120

static const struct {
  const char *element, *property, *values[2];
} changes[] = {
    {"label", "model", {"sky", "drawn"}},
    {"label", "interval", {"2", "1"}},
    {"label", "analysis-size", {"9000", "14400"}},
    {"label", "orientation", {"180", "auto"}},
    {"label", "n-threads", {"3", "1"}},
    {"label", "track", {"false", "true"}},
    {"label", "structure", {"flat", "hmgm"}},
    {"label", "solver", {"icm", "bp"}},
    {"label", "alpha", {"2", "-1"}},
    {"label", "beta", {"2", "-1"}},
    {"label", "roi-meta", {"true", "false"}},
    {"label", "post-messages", {"true", "false"}},
    {"overlay", "mode", {"tracks", "regions"}},
    {"overlay", "level", {"1", "0"}},
    {"overlay", "opacity", {"0.2", "0.8"}},
    {"overlay", "classes", {"sky", ""}},
    {"overlay", "legend", {"true", "false"}},
    {"mask", "classes", {"sky", "Sky"}},
    {"mask", "invert", {"true", "false"}},
    {"mask", "grow", {"3", "0"}},
};

static void count_frame(GstElement *sink, GstBuffer *buffer, GstPad *pad, gint *count) {
  g_atomic_int_inc(count);
}

/* Holds every frame until the source has ended. It and the overlay both draw with cairo, which
 * passes freed clips between threads by atomics that ThreadSanitizer cannot see. */
#define DRAWN_FIRST                                                                                \
  "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0 min-threshold-buffers=1000000"
#define CAPS VIDEO(I420, 160, 90)

GST_START_TEST(properties_change_while_playing) {
  g_autoptr(GstElement) pipeline =
      pipeline_new("hgmtestsrc num-buffers=%d ! " CAPS " ! " DRAWN_FIRST " ! "
                   "hgmlabel name=label model=drawn ! "
                   "tee name=t ! queue ! hgmoverlay name=overlay ! fakesink "
                   "t. ! queue ! hgmmask name=mask classes=sky ! fakesink name=sink "
                   "signal-handoffs=true",
                   N_FRAMES);
  gint n_frames = 0;
  g_signal_connect(child(pipeline, "sink"), "handoff", G_CALLBACK(count_frame), &n_frames);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);

  g_autoptr(GstMessage) end = NULL;
  for (guint i = 0; !end; i = (i + 1) % G_N_ELEMENTS(changes)) {
    gst_util_set_object_arg(G_OBJECT(child(pipeline, changes[i].element)), changes[i].property,
                            changes[i].values[g_rand_boolean(random)]);
    gst_bin_recalculate_latency(GST_BIN(pipeline));
    end = gst_bus_timed_pop_filtered(bus, 200 * GST_USECOND,
                                     GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE(end) != GST_MESSAGE_EOS)
    ck_abort_msg("%s", message_text(end));
  ck_assert_int_eq(g_atomic_int_get(&n_frames), N_FRAMES);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, properties_change_while_playing);
}
