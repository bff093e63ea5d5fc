/* SPDX-License-Identifier: MIT */

#include "elements/frames.h"

#include "render/street.h"

static HgmStreetView view_of(guint index, guint width, guint height) {
  return (HgmStreetView){1, (double)(index * FRAME_TIME) / GST_SECOND, width, height};
}

static GstBuffer *convert(GstBuffer *picture, const GstVideoInfo *from, const GstVideoInfo *to) {
  GstBuffer *buffer = gst_buffer_new_allocate(NULL, to->size, NULL);
  GstVideoFrame in, out;
  ck_assert(gst_video_frame_map(&in, from, picture, GST_MAP_READ));
  ck_assert(gst_video_frame_map(&out, to, buffer, GST_MAP_WRITE));
  GstVideoConverter *converter = gst_video_converter_new(from, to, NULL);
  gst_video_converter_frame(converter, &in, &out);
  gst_video_converter_free(converter);
  gst_video_frame_unmap(&in);
  gst_video_frame_unmap(&out);
  return buffer;
}

GstBuffer *street_frame(const char *caps, guint index) {
  g_autoptr(GstCaps) parsed = gst_caps_from_string(caps);
  GstVideoInfo info, drawn;
  ck_assert(gst_video_info_from_caps(&info, parsed));
  gst_video_info_set_interlaced_format(&drawn, GST_VIDEO_FORMAT_BGRx, info.interlace_mode,
                                       info.width * info.par_n / info.par_d, info.height);
  drawn.fps_n = info.fps_n;
  drawn.fps_d = info.fps_d;
  guint8 *pixels = g_malloc(drawn.size);
  const HgmStreetView view = view_of(index, drawn.width, drawn.height);
  hgm_street_draw_picture(&view, pixels, drawn.stride[0]);
  g_autoptr(GstBuffer) picture = gst_buffer_new_wrapped(pixels, drawn.size);
  GstBuffer *frame = convert(picture, &drawn, &info);
  GST_BUFFER_PTS(frame) = index * FRAME_TIME;
  GST_BUFFER_DURATION(frame) = FRAME_TIME;
  return frame;
}

HgmScene *label(GstHarness *harness, GstBuffer *frame) {
  ck_assert_int_eq(gst_harness_push(harness, frame), GST_FLOW_OK);
  g_autoptr(GstBuffer) labelled = gst_harness_pull(harness);
  return hgm_scene_ref(gst_buffer_get_hgm_scene(labelled));
}

static double share_equal(const HgmScene *scene, const guint8 *other) {
  g_autoptr(GBytes) map = hgm_scene_get_map(scene);
  gsize size, n_equal = 0;
  const guint8 *labels = g_bytes_get_data(map, &size);
  for (gsize i = 0; i < size; i++)
    n_equal += labels[i] == other[i];
  return (double)n_equal / (double)size;
}

double accuracy(const HgmScene *scene, guint index) {
  const HgmStreetView view =
      view_of(index, hgm_scene_get_width(scene), hgm_scene_get_height(scene));
  g_autofree guint8 *truth = g_malloc((gsize)view.width * view.height);
  hgm_street_draw_truth(&view, truth, (gint)view.width);
  return share_equal(scene, truth);
}

double agreement(const HgmScene *a, const HgmScene *b) {
  g_autoptr(HgmScene) scaled = hgm_scene_scale(b, hgm_scene_get_width(a), hgm_scene_get_height(a));
  g_autoptr(GBytes) map = hgm_scene_get_map(scaled);
  return share_equal(a, g_bytes_get_data(map, NULL));
}
