/* SPDX-License-Identifier: MIT */

/* GStreamer's video frames as libhgm takes them. */

#pragma once

#include <gst/video/video.h>

#include "hgm/api.h"
#include "hgm/frame.h"

/* Every format that has an HgmFormat, those that convert at least cost first. */
#define GST_HGM_FORMATS                                                                            \
  "{ I420, YV12, NV12, NV21, Y42B, Y444, YUY2, UYVY, I420_10LE, P010_10LE, BGRx, RGBx, xRGB, "     \
  "xBGR, BGRA, RGBA, ARGB, ABGR, RGB, BGR, GRAY8 }"

#define GST_HGM_CAPS                                                                               \
  "video/x-raw, format = (string) " GST_HGM_FORMATS ", width = (int) [ 1, 32768 ], "               \
  "height = (int) [ 1, 32768 ], framerate = " GST_VIDEO_FPS_RANGE

extern GstStaticPadTemplate gst_hgm_video_sink;

/* Adds the pads `sink` and `src`, which both take GST_HGM_CAPS. */
void gst_hgm_add_video_pads(GstElementClass *element_class);

/* As gst_video_info_from_caps(), but keeps full range where the caps name no matrix, as libav's
 * decoders write them. */
gboolean gst_hgm_video_info_from_caps(GstVideoInfo *info, const GstCaps *caps);

/* A view of @frame, whose format is one of GST_HGM_FORMATS. Its orientation is left upright. */
HGM_API HgmFrame gst_hgm_frame_view(const GstVideoFrame *frame);

/* Maps @buffer for reading, as @frame, which the caller unmaps if this succeeds. */
HGM_API gboolean gst_hgm_frame_map(GstVideoFrame *frame, const GstVideoInfo *info,
                                   GstBuffer *buffer, GError **error);

/* Makes whatever crops upstream of @sink hand over the cropped pixels, and not the whole frame with
 * a GstVideoCropMeta. */
void gst_hgm_refuse_crop_meta(GstPad *sink);
