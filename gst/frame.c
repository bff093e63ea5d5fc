/* SPDX-License-Identifier: MIT */

#include "gst/frame.h"

#include "hgm/error.h"

GstStaticPadTemplate gst_hgm_video_sink =
    GST_STATIC_PAD_TEMPLATE("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS(GST_HGM_CAPS));

void gst_hgm_add_video_pads(GstElementClass *element_class) {
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS(GST_HGM_CAPS));
  gst_element_class_add_static_pad_template(element_class, &gst_hgm_video_sink);
  gst_element_class_add_static_pad_template(element_class, &src);
}

static const HgmFormat formats[] = {
    [GST_VIDEO_FORMAT_I420] = HGM_FORMAT_I420,      [GST_VIDEO_FORMAT_YV12] = HGM_FORMAT_I420,
    [GST_VIDEO_FORMAT_NV12] = HGM_FORMAT_NV12,      [GST_VIDEO_FORMAT_NV21] = HGM_FORMAT_NV21,
    [GST_VIDEO_FORMAT_Y42B] = HGM_FORMAT_I422,      [GST_VIDEO_FORMAT_Y444] = HGM_FORMAT_I444,
    [GST_VIDEO_FORMAT_YUY2] = HGM_FORMAT_YUY2,      [GST_VIDEO_FORMAT_UYVY] = HGM_FORMAT_UYVY,
    [GST_VIDEO_FORMAT_I420_10LE] = HGM_FORMAT_I010, [GST_VIDEO_FORMAT_P010_10LE] = HGM_FORMAT_P010,
    [GST_VIDEO_FORMAT_BGRx] = HGM_FORMAT_BGRX,      [GST_VIDEO_FORMAT_BGRA] = HGM_FORMAT_BGRX,
    [GST_VIDEO_FORMAT_RGBx] = HGM_FORMAT_RGBX,      [GST_VIDEO_FORMAT_RGBA] = HGM_FORMAT_RGBX,
    [GST_VIDEO_FORMAT_xRGB] = HGM_FORMAT_XRGB,      [GST_VIDEO_FORMAT_ARGB] = HGM_FORMAT_XRGB,
    [GST_VIDEO_FORMAT_xBGR] = HGM_FORMAT_XBGR,      [GST_VIDEO_FORMAT_ABGR] = HGM_FORMAT_XBGR,
    [GST_VIDEO_FORMAT_RGB] = HGM_FORMAT_RGB,        [GST_VIDEO_FORMAT_BGR] = HGM_FORMAT_BGR,
    [GST_VIDEO_FORMAT_GRAY8] = HGM_FORMAT_GRAY8,
};

static HgmColourMatrix colour_matrix(GstVideoColorMatrix matrix) {
  switch (matrix) {
  case GST_VIDEO_COLOR_MATRIX_BT709:
  case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
    return HGM_COLOUR_MATRIX_BT709;
  case GST_VIDEO_COLOR_MATRIX_BT2020:
    return HGM_COLOUR_MATRIX_BT2020;
  default:
    return HGM_COLOUR_MATRIX_BT601;
  }
}

static HgmTransfer transfer(GstVideoTransferFunction function) {
  switch (function) {
  case GST_VIDEO_TRANSFER_ARIB_STD_B67:
    return HGM_TRANSFER_HLG;
  case GST_VIDEO_TRANSFER_SMPTE2084:
    return HGM_TRANSFER_PQ;
  default:
    return HGM_TRANSFER_SDR;
  }
}

gboolean gst_hgm_video_info_from_caps(GstVideoInfo *info, const GstCaps *caps) {
  if (!gst_video_info_from_caps(info, caps))
    return FALSE;
  const char *text = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
  GstVideoColorimetry given;
  if (text && gst_video_colorimetry_from_string(&given, text) &&
      given.range == GST_VIDEO_COLOR_RANGE_0_255)
    info->colorimetry.range = given.range;
  return TRUE;
}

HgmFrame gst_hgm_frame_view(const GstVideoFrame *frame) {
  const GstVideoInfo *info = &frame->info;
  HgmFrame view = {
      .format = formats[GST_VIDEO_INFO_FORMAT(info)],
      .width = info->width,
      .height = info->height,
      .matrix = colour_matrix(info->colorimetry.matrix),
      .full_range = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255,
      .transfer = transfer(info->colorimetry.transfer),
      .pixel_aspect = (double)info->par_n / info->par_d,
      .interlaced = GST_VIDEO_FRAME_IS_INTERLACED(frame),
  };
  const guint n_planes = GST_VIDEO_INFO_N_PLANES(info);
  for (guint i = 0; i < n_planes; i++) {
    const guint plane = n_planes == 3 ? GST_VIDEO_INFO_COMP_PLANE(info, i) : i; /* YV12: V first */
    view.planes[i] = frame->data[plane];
    view.strides[i] = info->stride[plane];
  }
  return view;
}

gboolean gst_hgm_frame_map(GstVideoFrame *frame, const GstVideoInfo *info, GstBuffer *buffer,
                           GError **error) {
  return gst_video_frame_map(frame, info, buffer, GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF) ||
         hgm_fail(error, HGM_ERROR_INVALID,
                  "a buffer of %zu bytes does not hold the frame that its caps describe.",
                  gst_buffer_get_size(buffer));
}

static GstPadProbeReturn drop_crop_meta(GstPad *sink, GstPadProbeInfo *probe, gpointer unused) {
  GstQuery *answer = GST_PAD_PROBE_INFO_QUERY(probe);
  guint index;
  while (GST_QUERY_TYPE(answer) == GST_QUERY_ALLOCATION &&
         gst_query_find_allocation_meta(answer, GST_VIDEO_CROP_META_API_TYPE, &index))
    gst_query_remove_nth_allocation_meta(answer, index);
  return GST_PAD_PROBE_OK;
}

void gst_hgm_refuse_crop_meta(GstPad *sink) {
  gst_pad_add_probe(sink, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL,
                    drop_crop_meta, NULL, NULL);
}
