/* SPDX-License-Identifier: MIT */

/* What the elements say when they cannot go on. After either call, return GST_FLOW_ERROR. */

#pragma once

#include <gst/video/video.h>

#include "base/scene.h"
#include "gst/hgm/meta.h"

/* The metadata of @buffer, a frame of @info, if its scene has @part and fits the frame. If not,
 * this posts an error with the cause and the way out, and returns NULL. */
const GstHgmMeta *gst_hgm_require(GstElement *element, GstBuffer *buffer, const GstVideoInfo *info,
                                  HgmScenePart part);

/* Posts an error of libhgm or GLib, under the nearest of GStreamer's codes. */
void gst_hgm_post_error(GstElement *element, const GError *error);
