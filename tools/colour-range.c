/* SPDX-License-Identifier: MIT */

#include "tools/colour-range.h"

#include <gst/video/video.h>

#include "tools/pipeline.h"

/* The caps of a caps event that has a colorimetry, or NULL. */
static const GstCaps *parse_event(GstEvent *event, GstVideoColorimetry *colorimetry) {
  GstCaps *caps = NULL;
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
    gst_event_parse_caps(event, &caps);
  const char *text =
      caps ? gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry") : NULL;
  return text && gst_video_colorimetry_from_string(colorimetry, text) ? caps : NULL;
}

static void replace_event(GstPadProbeInfo *probe, const GstCaps *caps,
                          const GstVideoColorimetry *colorimetry) {
  g_autoptr(GstCaps) changed = gst_caps_copy(caps);
  g_autofree char *text = gst_video_colorimetry_to_string(colorimetry);
  if (!text)
    return;
  gst_caps_set_simple(changed, "colorimetry", G_TYPE_STRING, text, NULL);
  gst_event_unref(probe->data);
  probe->data = gst_event_new_caps(changed);
}

/* qtdemux calls every range limited. Told nothing, the decoder takes it from the stream. */
static GstPadProbeReturn on_coded_event(GstPad *pad, GstPadProbeInfo *probe, gpointer unused) {
  GstVideoColorimetry colorimetry;
  const GstCaps *caps = parse_event(probe->data, &colorimetry);
  if (caps && colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235) {
    colorimetry.range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
    replace_event(probe, caps, &colorimetry);
  }
  return GST_PAD_PROBE_OK;
}

/* Where the matrix is unknown, GstVideoInfo takes its default for the range too. */
static GstPadProbeReturn on_raw_event(GstPad *pad, GstPadProbeInfo *probe, gpointer unused) {
  GstVideoColorimetry given;
  GstVideoInfo info;
  const GstCaps *caps = parse_event(probe->data, &given);
  if (caps && given.range == GST_VIDEO_COLOR_RANGE_0_255 && gst_video_info_from_caps(&info, caps) &&
      info.colorimetry.range != given.range) {
    info.colorimetry.range = given.range;
    replace_event(probe, caps, &info.colorimetry);
  }
  return GST_PAD_PROBE_OK;
}

static void on_element(GstBin *decodebin, GstBin *parent, GstElement *element) {
  if (GST_IS_VIDEO_DECODER(element))
    pipeline_watch(element, "sink", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_coded_event, NULL);
}

void keep_colour_range(GstElement *decodebin, GstElement *input) {
  g_signal_connect(decodebin, "deep-element-added", G_CALLBACK(on_element), NULL);
  pipeline_watch(input, "sink", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_raw_event, NULL);
}
