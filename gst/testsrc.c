/* SPDX-License-Identifier: MIT */

/* hgmtestsrc is a drive along a drawn street, or the true labels of that drive.
 *
 *   gst-launch-1.0 hgmtestsrc seed=7 ! videoconvert ! autovideosink
 */

#include <gst/base/gstpushsrc.h>

#include "gst/elements.h"
#include "gst/frame.h"
#include "render/street.h"

#define DRAWN_FORMAT                                                                               \
  (G_BYTE_ORDER == G_LITTLE_ENDIAN ? GST_VIDEO_FORMAT_BGRx : GST_VIDEO_FORMAT_xRGB)

typedef enum {
  OUTPUT_PICTURE,
  OUTPUT_TRUTH
} Output;

G_DECLARE_FINAL_TYPE(GstHgmTestSrc, gst_hgm_test_src, GST, HGM_TEST_SRC, GstPushSrc)

struct _GstHgmTestSrc {
  GstPushSrc parent;
  guint seed; /* atomic */
  Output output;

  GstVideoInfo info;
  GstVideoConverter *converter; /* NULL if the street is drawn straight into the buffer */
  GstVideoFrame drawn;          /* what it converts from */
  GstClockTime origin;          /* the time of frame 0 at the present frame rate */
  guint64 next;
};

G_DEFINE_FINAL_TYPE(GstHgmTestSrc, gst_hgm_test_src, GST_TYPE_PUSH_SRC)

enum {
  PROP_SEED = 1,
  PROP_OUTPUT,
  PROP_IS_LIVE
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(object);
  if (id == PROP_SEED)
    g_atomic_int_set(&self->seed, g_value_get_uint(value));
  else if (id == PROP_OUTPUT)
    self->output = g_value_get_enum(value);
  else
    gst_base_src_set_live(GST_BASE_SRC(self), g_value_get_boolean(value));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(object);
  if (id == PROP_SEED)
    g_value_set_uint(value, g_atomic_int_get(&self->seed));
  else if (id == PROP_OUTPUT)
    g_value_set_enum(value, self->output);
  else
    g_value_set_boolean(value, gst_base_src_is_live(GST_BASE_SRC(self)));
}

static GstCaps *get_caps(GstBaseSrc *base, GstCaps *filter) {
  g_autoptr(GstCaps) caps = gst_caps_make_writable(gst_pad_get_pad_template_caps(base->srcpad));
  if (GST_HGM_TEST_SRC(base)->output == OUTPUT_TRUTH)
    gst_caps_set_simple(caps, "format", G_TYPE_STRING, "GRAY8", NULL);
  return filter ? gst_caps_intersect_full(filter, caps, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&caps);
}

static GstCaps *fixate(GstBaseSrc *base, GstCaps *caps) {
  caps = gst_caps_make_writable(gst_caps_truncate(caps));
  GstStructure *structure = gst_caps_get_structure(caps, 0);
  gst_structure_fixate_field_string(structure, "format", "I420");
  gst_structure_fixate_field_nearest_int(structure, "width", 640);
  gst_structure_fixate_field_nearest_int(structure, "height", 360);
  gst_structure_fixate_field_nearest_fraction(structure, "framerate", 30, 1);
  return gst_caps_fixate(caps);
}

/* A still picture, whose frame rate is 0, has only frame 0. */
static GstClockTime frame_time(const GstHgmTestSrc *self, guint64 frame) {
  if (frame == 0)
    return self->origin;
  if (self->info.fps_n == 0)
    return GST_CLOCK_TIME_NONE;
  return self->origin +
         gst_util_uint64_scale(frame, self->info.fps_d * GST_SECOND, self->info.fps_n);
}

static gboolean stop(GstBaseSrc *base) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(base);
  if (self->converter)
    gst_video_frame_unmap(&self->drawn);
  g_clear_pointer(&self->converter, gst_video_converter_free);
  return TRUE;
}

static gboolean set_caps(GstBaseSrc *base, GstCaps *caps) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(base);
  GstVideoInfo info, drawn;
  if (!gst_video_info_from_caps(&info, caps))
    return FALSE;
  stop(base);
  GST_OBJECT_LOCK(self);
  if (self->info.fps_n && (info.fps_n != self->info.fps_n || info.fps_d != self->info.fps_d)) {
    self->origin = frame_time(self, self->next);
    self->next = 0;
  }
  self->info = info;
  GST_OBJECT_UNLOCK(self);
  if (self->output == OUTPUT_TRUTH || GST_VIDEO_INFO_FORMAT(&info) == DRAWN_FORMAT)
    return TRUE;

  gst_video_info_set_format(&drawn, DRAWN_FORMAT, info.width, info.height);
  drawn.fps_n = info.fps_n;
  drawn.fps_d = info.fps_d;
  g_autoptr(GstBuffer) pixels = gst_buffer_new_allocate(NULL, drawn.size, NULL);
  if (!gst_video_frame_map(&self->drawn, &drawn, pixels, GST_MAP_READWRITE))
    return FALSE;
  self->converter = gst_video_converter_new(&drawn, &info, NULL);
  return TRUE;
}

static gboolean is_seekable(GstBaseSrc *base) {
  return !gst_base_src_is_live(base);
}

/* The base class also calls this on starting, with a segment from 0. */
static gboolean do_seek(GstBaseSrc *base, GstSegment *segment) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(base);
  const GstVideoInfo *info = &self->info;
  segment->time = segment->start;
  self->origin = info->fps_n ? 0 : segment->position;
  self->next = info->fps_n ? gst_util_uint64_scale(segment->position + 1, info->fps_n,
                                                   info->fps_d * GST_SECOND)
                           : 0;
  return segment->rate > 0;
}

static void get_times(GstBaseSrc *base, GstBuffer *buffer, GstClockTime *start, GstClockTime *end) {
  *start = gst_base_src_is_live(base) ? GST_BUFFER_PTS(buffer) : GST_CLOCK_TIME_NONE;
  *end = GST_CLOCK_TIME_NONE;
}

static gboolean query(GstBaseSrc *base, GstQuery *question) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(base);
  if (GST_QUERY_TYPE(question) != GST_QUERY_LATENCY || !gst_base_src_is_live(base))
    return GST_BASE_SRC_CLASS(gst_hgm_test_src_parent_class)->query(base, question);
  GST_OBJECT_LOCK(self);
  const GstClockTime period = self->info.fps_n ? frame_time(self, 1) - self->origin : 0;
  GST_OBJECT_UNLOCK(self);
  gst_query_set_latency(question, TRUE, period, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static void draw(GstHgmTestSrc *self, GstClockTime time, GstVideoFrame *frame) {
  const HgmStreetView view = {g_atomic_int_get(&self->seed), (double)time / GST_SECOND,
                              frame->info.width, frame->info.height};
  const GstVideoFrame *canvas = self->converter ? &self->drawn : frame;
  if (self->output == OUTPUT_TRUTH)
    hgm_street_draw_truth(&view, canvas->data[0], canvas->info.stride[0]);
  else
    hgm_street_draw_picture(&view, canvas->data[0], canvas->info.stride[0]);
  if (self->converter)
    gst_video_converter_frame(self->converter, canvas, frame);
}

static GstFlowReturn fill(GstPushSrc *source, GstBuffer *buffer) {
  GstHgmTestSrc *self = GST_HGM_TEST_SRC(source);
  const GstClockTime time = frame_time(self, self->next), end = frame_time(self, self->next + 1);
  if (!GST_CLOCK_TIME_IS_VALID(time))
    return GST_FLOW_EOS;
  GstVideoFrame frame;
  if (!gst_video_frame_map(&frame, &self->info, buffer, GST_MAP_WRITE))
    return GST_FLOW_ERROR;
  draw(self, time, &frame);
  gst_video_frame_unmap(&frame);
  GST_BUFFER_PTS(buffer) = time;
  GST_BUFFER_DURATION(buffer) = GST_CLOCK_TIME_IS_VALID(end) ? end - time : end;
  GST_BUFFER_OFFSET(buffer) = self->next++;
  GST_BUFFER_OFFSET_END(buffer) = self->next;
  return GST_FLOW_OK;
}

/* Downstream's pool may lay frames out in its own way, so buffers come from plain memory. */
static gboolean decide_allocation(GstBaseSrc *base, GstQuery *allocation) {
  while (gst_query_get_n_allocation_pools(allocation) > 0)
    gst_query_remove_nth_allocation_pool(allocation, 0);
  gst_query_add_allocation_pool(allocation, NULL, GST_HGM_TEST_SRC(base)->info.size, 0, 0);
  return GST_BASE_SRC_CLASS(gst_hgm_test_src_parent_class)->decide_allocation(base, allocation);
}

static void gst_hgm_test_src_init(GstHgmTestSrc *self) {
  gst_base_src_set_format(GST_BASE_SRC(self), GST_FORMAT_TIME);
}

static void install_properties(GObjectClass *object_class) {
  static const GEnumValue outputs[] = {{OUTPUT_PICTURE, "The street", "picture"},
                                       {OUTPUT_TRUTH, "Its class ids, as GRAY8", "truth"},
                                       {0}};
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  GParamSpec *specs[] = {
      [PROP_SEED] = g_param_spec_uint("seed", "Seed", "Which street; a change is a cut", 0,
                                      G_MAXUINT, 0, flags | GST_PARAM_MUTABLE_PLAYING),
      [PROP_OUTPUT] = g_param_spec_enum("output", "Output", "What to give",
                                        g_enum_register_static("GstHgmTestSrcOutput", outputs),
                                        OUTPUT_PICTURE, flags | GST_PARAM_MUTABLE_READY),
      [PROP_IS_LIVE] = g_param_spec_boolean("is-live", "Is live", "Keep time, as a camera does",
                                            FALSE, flags | GST_PARAM_MUTABLE_READY),
  };
  g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

static void add_pad(GstElementClass *element_class) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(GST_HGM_CAPS);
  gst_caps_set_simple(caps, "width", GST_TYPE_INT_RANGE, 1, HGM_MAX_STREET_SIDE, "height",
                      GST_TYPE_INT_RANGE, 1, HGM_MAX_STREET_SIDE, "pixel-aspect-ratio",
                      GST_TYPE_FRACTION, 1, 1, "interlace-mode", G_TYPE_STRING, "progressive",
                      NULL);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

static void gst_hgm_test_src_class_init(GstHgmTestSrcClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  install_properties(object_class);
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "hgm test source", "Source/Video",
                                        "A drive along a drawn street, or its true labels",
                                        GST_HGM_AUTHOR);
  add_pad(GST_ELEMENT_CLASS(klass));

  GstBaseSrcClass *base_class = GST_BASE_SRC_CLASS(klass);
  base_class->get_caps = get_caps;
  base_class->fixate = fixate;
  base_class->set_caps = set_caps;
  base_class->decide_allocation = decide_allocation;
  base_class->stop = stop;
  base_class->is_seekable = is_seekable;
  base_class->do_seek = do_seek;
  base_class->get_times = get_times;
  base_class->query = query;
  GST_PUSH_SRC_CLASS(klass)->fill = fill;
}
