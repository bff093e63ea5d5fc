/* SPDX-License-Identifier: MIT */

/* hgmoverlay draws a frame's labels, regions, confidences or objects on it.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmlabel ! hgmoverlay mode=tracks ! videoconvert ! autovideosink
 */

#include "render/overlay.h"

#include <gst/video/gstvideofilter.h>

#include "base/classes.h"
#include "gst/elements.h"
#include "gst/errors.h"
#include "gst/frame.h"

G_DECLARE_FINAL_TYPE(GstHgmOverlay, gst_hgm_overlay, GST, HGM_OVERLAY, GstVideoFilter)

struct _GstHgmOverlay {
  GstVideoFilter parent;
  HgmOverlay *overlay;

  /* Under the object lock. */
  HgmOverlayOptions options;
  char *classes;
};

G_DEFINE_FINAL_TYPE(GstHgmOverlay, gst_hgm_overlay, GST_TYPE_VIDEO_FILTER)

enum {
  PROP_MODE = 1,
  PROP_LEVEL,
  PROP_OPACITY,
  PROP_CLASSES,
  PROP_LEGEND
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstHgmOverlay *self = GST_HGM_OVERLAY(object);
  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_MODE:
    self->options.mode = g_value_get_enum(value);
    break;
  case PROP_LEVEL:
    self->options.level = g_value_get_uint(value);
    break;
  case PROP_OPACITY:
    self->options.opacity = g_value_get_double(value);
    break;
  case PROP_CLASSES:
    g_free(self->classes);
    self->classes = g_value_dup_string(value);
    break;
  default:
    self->options.legend = g_value_get_boolean(value);
  }
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstHgmOverlay *self = GST_HGM_OVERLAY(object);
  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_MODE:
    g_value_set_enum(value, self->options.mode);
    break;
  case PROP_LEVEL:
    g_value_set_uint(value, self->options.level);
    break;
  case PROP_OPACITY:
    g_value_set_double(value, self->options.opacity);
    break;
  case PROP_CLASSES:
    g_value_set_string(value, self->classes);
    break;
  default:
    g_value_set_boolean(value, self->options.legend);
  }
  GST_OBJECT_UNLOCK(self);
}

static GstFlowReturn draw(GstVideoFilter *filter, GstVideoFrame *frame) {
  GstHgmOverlay *self = GST_HGM_OVERLAY(filter);
  GST_OBJECT_LOCK(self);
  HgmOverlayOptions options = self->options;
  g_autofree char *classes = g_strdup(self->classes);
  GST_OBJECT_UNLOCK(self);
  guint8 chosen[HGM_MAX_CLASSES];
  options.chosen = classes && *classes ? chosen : NULL;

  const HgmScenePart parts[] = {HGM_PART_LABELLING, HGM_PART_HIERARCHY};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    if (hgm_overlay_needs(&options, parts[i]) &&
        !gst_hgm_require(GST_ELEMENT(self), frame->buffer, &frame->info, parts[i]))
      return GST_FLOW_ERROR;
  const HgmScene *scene = gst_buffer_get_hgm_meta(frame->buffer)->scene;
  g_autoptr(GError) error = NULL;
  if (options.chosen && !hgm_classes_choose(scene->classes, classes, chosen, &error)) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return GST_FLOW_ERROR;
  }
  const HgmFrame view = gst_hgm_frame_view(frame);
  hgm_overlay_draw(self->overlay, scene, &view, &options);
  return GST_FLOW_OK;
}

/* The base class has lost the range if the caps name no matrix. */
static gboolean set_info(GstVideoFilter *filter, GstCaps *in, GstVideoInfo *in_info, GstCaps *out,
                         GstVideoInfo *out_info) {
  return gst_hgm_video_info_from_caps(in_info, in);
}

static void finalize(GObject *object) {
  GstHgmOverlay *self = GST_HGM_OVERLAY(object);
  hgm_overlay_free(self->overlay);
  g_free(self->classes);
  G_OBJECT_CLASS(gst_hgm_overlay_parent_class)->finalize(object);
}

static void gst_hgm_overlay_init(GstHgmOverlay *self) {
  self->overlay = hgm_overlay_new();
  gst_hgm_refuse_crop_meta(GST_BASE_TRANSFORM_SINK_PAD(self));
  /* A late display must not take frames from a recording that shares this element. */
  gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), FALSE);
}

static void install_properties(GObjectClass *object_class) {
  static const GEnumValue modes[] = {
      {HGM_OVERLAY_LABELS, "Each class in its colour", "labels"},
      {HGM_OVERLAY_REGIONS, "The outlines of the regions", "regions"},
      {HGM_OVERLAY_CONFIDENCE, "How sure each label is, as a heat map", "confidence"},
      {HGM_OVERLAY_TRACKS, "Each object with its box and id", "tracks"},
      {0}};
  const GParamFlags flags =
      G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  GParamSpec *specs[] = {
      [PROP_MODE] = g_param_spec_enum("mode", "Mode", "What to draw",
                                      g_enum_register_static("GstHgmOverlayMode", modes),
                                      HGM_OVERLAY_LABELS, flags),
      [PROP_LEVEL] = g_param_spec_uint("level", "Level", "The level of regions; 0 is the finest", 0,
                                       HGM_MAX_LEVELS - 1, 0, flags),
      [PROP_OPACITY] = g_param_spec_double("opacity", "Opacity",
                                           "How much the colours cover; lines cover twice as much",
                                           0, 1, HGM_OVERLAY_OPACITY, flags),
      [PROP_CLASSES] = g_param_spec_string(
          "classes", "Classes", "Draw only these classes, separated by commas", NULL, flags),
      [PROP_LEGEND] = g_param_spec_boolean(
          "legend", "Legend", "Show the legend, or the captions of objects", TRUE, flags),
  };
  g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

static void gst_hgm_overlay_class_init(GstHgmOverlayClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  install_properties(object_class);
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "hgm overlay",
                                        "Filter/Effect/Video", "Draws the labels on the frame",
                                        GST_HGM_AUTHOR);
  gst_hgm_add_video_pads(GST_ELEMENT_CLASS(klass));
  GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
  GST_VIDEO_FILTER_CLASS(klass)->transform_frame_ip = draw;
}
