/* SPDX-License-Identifier: MIT */

#include "gst/times.h"

#include "gst/hgm/meta.h"

#define NTP_TO_UNIX (G_GUINT64_CONSTANT(2208988800) * GST_SECOND) /* from 1900 to 1970 */

static GstStaticCaps unix_caps = GST_STATIC_CAPS("timestamp/x-unix");
static GstStaticCaps ntp_caps = GST_STATIC_CAPS("timestamp/x-ntp");

static gint64 known(GstClockTime time) {
  return time <= G_MAXINT64 ? (gint64)time : HGM_NO_TIME;
}

gint64 gst_hgm_stream_time(const GstSegment *segment, const GstBuffer *buffer) {
  if (segment->format != GST_FORMAT_TIME)
    return known(GST_BUFFER_PTS(buffer));
  /* After a seek, the first frame may start a little before the segment does. */
  guint64 time;
  const gint sign =
      gst_segment_to_stream_time_full(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer), &time);
  return sign > 0 ? known(time) : sign < 0 ? 0 : HGM_NO_TIME;
}

static GstClockTime reference_time(GstBuffer *buffer, GstStaticCaps *kind) {
  g_autoptr(GstCaps) caps = gst_static_caps_get(kind);
  const GstReferenceTimestampMeta *meta = gst_buffer_get_reference_timestamp_meta(buffer, caps);
  return meta ? meta->timestamp : GST_CLOCK_TIME_NONE;
}

gint64 gst_hgm_get_utc(GstBuffer *buffer) {
  const GstClockTime utc = reference_time(buffer, &unix_caps);
  const GstClockTime ntp = reference_time(buffer, &ntp_caps);
  if (GST_CLOCK_TIME_IS_VALID(utc) || !GST_CLOCK_TIME_IS_VALID(ntp))
    return known(utc);
  return ntp >= NTP_TO_UNIX ? known(ntp - NTP_TO_UNIX) : HGM_NO_TIME;
}

void gst_hgm_set_utc(GstBuffer *buffer, gint64 utc) {
  g_autoptr(GstCaps) caps = gst_static_caps_get(&unix_caps);
  gst_buffer_add_reference_timestamp_meta(buffer, caps, utc, GST_CLOCK_TIME_NONE);
}

static gint64 capture_utc(GstElement *element, const GstSegment *segment, const GstBuffer *buffer) {
  g_autoptr(GstClock) clock = gst_element_get_clock(element);
  if (!clock || segment->format != GST_FORMAT_TIME)
    return HGM_NO_TIME;
  const GstClockTime running =
      gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  if (!GST_CLOCK_TIME_IS_VALID(running))
    return HGM_NO_TIME;
  const GstClockTime taken = gst_element_get_base_time(element) + running;
  const GstClockTimeDiff age = GST_CLOCK_DIFF(taken, gst_clock_get_time(clock));
  return g_get_real_time() * 1000 - age;
}

HgmMoment gst_hgm_moment(GstElement *element, const GstSegment *segment, GstBuffer *buffer,
                         gboolean live) {
  const gint64 utc = gst_hgm_get_utc(buffer);
  return (HgmMoment){gst_hgm_stream_time(segment, buffer),
                     utc == HGM_NO_TIME && live ? capture_utc(element, segment, buffer) : utc,
                     gst_buffer_get_hgm_meta(buffer)->reused};
}

gboolean gst_hgm_is_live(GstPad *sink) {
  g_autoptr(GstQuery) latency = gst_query_new_latency();
  gboolean live = FALSE;
  if (gst_pad_peer_query(sink, latency))
    gst_query_parse_latency(latency, &live, NULL, NULL);
  return live;
}
