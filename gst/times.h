/* SPDX-License-Identifier: MIT */

/* When a buffer was taken, in nanoseconds or as HGM_NO_TIME. */

#pragma once

#include <gst/gst.h>

#include "hgm/api.h"
#include "record/moment.h"

/* Its place in the stream, which a seek does not change. */
gint64 gst_hgm_stream_time(const GstSegment *segment, const GstBuffer *buffer);

/* From a GstReferenceTimestampMeta of Unix or NTP time. */
gint64 gst_hgm_get_utc(GstBuffer *buffer);
void gst_hgm_set_utc(GstBuffer *buffer, gint64 utc);

/* Both times of a buffer that has a GstHgmMeta. If the stream has no UTC but is @live, it is the
 * system's time when the clock of @element reached the buffer's. */
HGM_API HgmMoment gst_hgm_moment(GstElement *element, const GstSegment *segment, GstBuffer *buffer,
                                 gboolean live);

/* Whether the source that feeds @sink is live, as far as it can tell yet. */
gboolean gst_hgm_is_live(GstPad *sink);
