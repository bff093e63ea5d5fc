/* SPDX-License-Identifier: MIT */

/* The tag alone is not enough: videoflip leaves it as it was after a turn by hand and, in GStreamer
 * 1.22.0, after an automatic one. So the way upstream is searched for elements that turn. */

#include "gst/orientation.h"

#include "image/orient.h"

static const HgmOrientation turns[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
    [GST_VIDEO_ORIENTATION_90R] = HGM_ORIENTATION_ROTATE_90,
    [GST_VIDEO_ORIENTATION_180] = HGM_ORIENTATION_ROTATE_180,
    [GST_VIDEO_ORIENTATION_90L] = HGM_ORIENTATION_ROTATE_270,
    [GST_VIDEO_ORIENTATION_HORIZ] = HGM_ORIENTATION_MIRROR,
    [GST_VIDEO_ORIENTATION_VERT] = HGM_ORIENTATION_FLIP,
    [GST_VIDEO_ORIENTATION_UL_LR] = HGM_ORIENTATION_TRANSPOSE,
    [GST_VIDEO_ORIENTATION_UR_LL] = HGM_ORIENTATION_TRANSVERSE,
};

/* A stream's own tag overrules that of its container. */
static HgmOrientation tagged_turn(GstPad *sink) {
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
  for (guint i = 0;; i++) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(sink, GST_EVENT_TAG, i);
    if (!event)
      break;
    GstTagList *tags;
    gst_event_parse_tag(event, &tags);
    if (gst_video_orientation_from_tag(tags, &method) &&
        gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_STREAM)
      break;
  }
  return turns[method];
}

static GstVideoOrientationMethod direction_of(GstPad *source) {
  g_autoptr(GstElement) element = gst_pad_get_parent_element(source);
  const GParamSpec *spec =
      element ? g_object_class_find_property(G_OBJECT_GET_CLASS(element), "video-direction") : NULL;
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
  if (spec && spec->value_type == GST_TYPE_VIDEO_ORIENTATION_METHOD)
    g_object_get(element, "video-direction", &method, NULL);
  return method;
}

/* The source pad one element further upstream, or NULL. */
static GstPad *feeder_of(GstPad *source) {
  g_autoptr(GstIterator) links = gst_pad_iterate_internal_links(source);
  g_auto(GValue) sink = G_VALUE_INIT;
  return links && gst_iterator_next(links, &sink) == GST_ITERATOR_OK
             ? gst_pad_get_peer(g_value_get_object(&sink))
             : NULL;
}

/* What is left of @tagged for the frames that leave @source, which may be NULL. */
static HgmOrientation turn_left(GstPad *source, HgmOrientation tagged) {
  if (!source)
    return tagged;
  const GstVideoOrientationMethod method = direction_of(source);
  if (method == GST_VIDEO_ORIENTATION_AUTO)
    return HGM_ORIENTATION_UPRIGHT;
  g_autoptr(GstPad) feeder = feeder_of(source);
  return hgm_orientation_compose(hgm_orientation_inverse(turns[method]), turn_left(feeder, tagged));
}

HgmOrientation gst_hgm_orientation(GstPad *sink, GstVideoOrientationMethod method) {
  if (method != GST_VIDEO_ORIENTATION_AUTO)
    return turns[method];
  const HgmOrientation tagged = tagged_turn(sink);
  if (tagged == HGM_ORIENTATION_UPRIGHT)
    return tagged; /* then a turn upstream puts right a camera that is mounted askew */
  g_autoptr(GstPad) source = gst_pad_get_peer(sink);
  return turn_left(source, tagged);
}
