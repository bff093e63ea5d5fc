/* SPDX-License-Identifier: MIT */

/* A capture application: it pushes its own frames in through appsrc, and reads their labels at
 * appsink. A drawn street stands in for its camera.
 *
 *   cc capture.c -o capture $(pkg-config --cflags --libs gstreamer-hgm-1.0 gstreamer-app-1.0)
 */

#include <gst/app/app.h>
#include <gst/hgm/gsthgm.h>

#define CAPS "video/x-raw,format=NV12,width=640,height=360,framerate=30/1"

static GstFlowReturn report(GstAppSink *sink, gpointer unused) {
  g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
  GstBuffer *frame = gst_sample_get_buffer(sample);
  const HgmScene *scene = gst_buffer_get_hgm_scene(frame);
  const HgmClasses *classes = hgm_scene_get_classes(scene);

  g_print("%" GST_TIME_FORMAT ": %s ahead", GST_TIME_ARGS(GST_BUFFER_PTS(frame)),
          hgm_classes_get_name(classes, hgm_scene_get_label(scene, 320, 340)));
  const gint car = hgm_classes_find(classes, "car", NULL);
  guint n_objects;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n_objects);
  for (guint i = 0; i < n_objects; i++)
    if ((gint)objects[i].label == car)
      g_print(", car %u at %u,%u", objects[i].id, objects[i].x, objects[i].y);
  g_print("\n");
  return GST_FLOW_OK;
}

/* A real application wraps its driver's memory with gst_buffer_new_wrapped_full(). */
static void capture(GstAppSrc *source) {
  g_autoptr(GstElement) camera =
      gst_parse_launch("hgmtestsrc num-buffers=30 ! " CAPS " ! appsink name=lens", NULL);
  g_autoptr(GstElement) lens = gst_bin_get_by_name(GST_BIN(camera), "lens");
  gst_element_set_state(camera, GST_STATE_PLAYING);
  for (GstSample *sample; (sample = gst_app_sink_pull_sample(GST_APP_SINK(lens)));) {
    gst_app_src_push_sample(source, sample);
    gst_sample_unref(sample);
  }
  gst_element_set_state(camera, GST_STATE_NULL);
  gst_app_src_end_of_stream(source);
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  gst_hgm_register(); /* so that no plugin file is needed */

  g_autoptr(GstElement) pipeline =
      gst_parse_launch("appsrc name=in format=time ! hgmlabel ! appsink name=out sync=false", NULL);
  g_autoptr(GstElement) in = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  g_autoptr(GstElement) out = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  gst_app_sink_set_callbacks(GST_APP_SINK(out), &(GstAppSinkCallbacks){.new_sample = report}, NULL,
                             NULL);
  if (gst_element_set_state(pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE)
    capture(GST_APP_SRC(in));

  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS)
    return 0;
  g_autoptr(GError) error = NULL;
  gst_message_parse_error(end, &error, NULL);
  g_printerr("%s\n", error->message);
  return 1;
}
