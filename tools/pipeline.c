/* SPDX-License-Identifier: MIT */

#include "tools/pipeline.h"

#include "base/files.h"
#include "gst/hgm/register.h"

GstElement *pipeline_new(GError **error) {
  if (!gst_init_check(NULL, NULL, error))
    return NULL;
  gst_hgm_register();
  return gst_pipeline_new(NULL);
}

void pipeline_free(GstElement *pipeline) {
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}

GstElement *pipeline_add(GstElement *pipeline, const char *description, GError **error) {
  GstElement *element = gst_parse_bin_from_description_full(
      description, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS,
      error);
  if (element)
    gst_bin_add(GST_BIN(pipeline), element);
  else
    g_prefix_error(error, "a GStreamer plugin is not installed: ");
  return element;
}

void pipeline_watch(GstElement *element, const char *pad_name, GstPadProbeType type,
                    GstPadProbeCallback callback, gpointer data) {
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element, pad_name);
  gst_pad_add_probe(pad, type, callback, data, NULL);
}

GstMessage *pipeline_wait(GstElement *pipeline, GstClockTime timeout) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  return gst_bus_timed_pop_filtered(bus, timeout, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
}

gboolean pipeline_fail(GstMessage *message, const char *name, GError **error) {
  gst_message_parse_error(message, error, NULL);
  return hgm_blame_file(error, name);
}

void pipeline_post_error(GstElement *element, GError *error) {
  gst_element_post_message(element, gst_message_new_error(GST_OBJECT(element), error, NULL));
}
