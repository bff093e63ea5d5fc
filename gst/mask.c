/* SPDX-License-Identifier: MIT */

/* hgmmask turns labelled video into GRAY8 video of class ids, or of 255 for some classes.
 *
 *   gst-launch-1.0 hgmtestsrc num-buffers=10 ! hgmlabel ! hgmmask classes=car,person grow=4 \
 *     ! pngenc ! multifilesink location=%06d.png
 */

#include "render/mask.h"

#include <gst/video/gstvideofilter.h>

#include "base/classes.h"
#include "gst/elements.h"
#include "gst/errors.h"
#include "gst/frame.h"
#include "hgm/error.h"

#define MASK_CAPS GST_VIDEO_CAPS_MAKE("GRAY8")

G_DECLARE_FINAL_TYPE(GstHgmMask, gst_hgm_mask, GST, HGM_MASK, GstVideoFilter)

struct _GstHgmMask {
  GstVideoFilter parent;
  HgmWorkspace *workspace;
  char *announced; /* the list in the last tag sent */

  /* Under the object lock. */
  HgmMaskOptions options;
  char *classes;
};

G_DEFINE_FINAL_TYPE(GstHgmMask, gst_hgm_mask, GST_TYPE_VIDEO_FILTER)

enum {
  PROP_CLASSES = 1,
  PROP_INVERT,
  PROP_GROW
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstHgmMask *self = GST_HGM_MASK(object);
  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_CLASSES:
    g_free(self->classes);
    self->classes = g_value_dup_string(value);
    break;
  case PROP_INVERT:
    self->options.invert = g_value_get_boolean(value);
    break;
  default:
    self->options.grow = g_value_get_uint(value);
  }
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstHgmMask *self = GST_HGM_MASK(object);
  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_CLASSES:
    g_value_set_string(value, self->classes);
    break;
  case PROP_INVERT:
    g_value_set_boolean(value, self->options.invert);
    break;
  default:
    g_value_set_uint(value, self->options.grow);
  }
  GST_OBJECT_UNLOCK(self);
}

/* Only the geometry and the timing are the same on both sides. The base class fits what is left to
 * the other pad's template. */
static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter) {
  g_autoptr(GstCaps) shared = gst_caps_copy(caps);
  for (guint i = 0; i < gst_caps_get_size(shared); i++)
    gst_structure_remove_fields(gst_caps_get_structure(shared, i), "format", "colorimetry",
                                "chroma-site", "mastering-display-info", "content-light-level",
                                NULL);
  return filter ? gst_caps_intersect_full(filter, shared, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&shared);
}

static gboolean transform_meta(GstBaseTransform *base, GstBuffer *mask, GstMeta *meta,
                               GstBuffer *frame) {
  return meta->info->api == GST_HGM_META_API_TYPE ||
         GST_BASE_TRANSFORM_CLASS(gst_hgm_mask_parent_class)
             ->transform_meta(base, mask, meta, frame);
}

static GstTagList *stream_tags(GstPad *pad) {
  for (guint i = 0;; i++) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_TAG, i);
    if (!event)
      return gst_tag_list_new_empty();
    GstTagList *tags;
    gst_event_parse_tag(event, &tags);
    if (gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_STREAM)
      return gst_tag_list_copy(tags);
  }
}

/* Says what the ids mean, in a tag that muxers store with the track. The stream's other tags, such
 * as its rotation, stay. Colons part the fields: no name has one, and matroskamux does not escape
 * them. */
static void announce(GstHgmMask *self, const HgmClasses *classes) {
  g_autoptr(GString) list = g_string_new("hgm-classes");
  for (guint id = 0; id < hgm_classes_get_count(classes); id++)
    g_string_append_printf(list, ":%s:%06x", hgm_classes_get_name(classes, id),
                           hgm_classes_get_colour(classes, id));
  if (g_strcmp0(list->str, self->announced) == 0)
    return;
  g_free(self->announced);
  self->announced = g_strdup(list->str);
  GstTagList *tags = stream_tags(GST_BASE_TRANSFORM_SINK_PAD(self));
  gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_COMMENT, list->str, NULL);
  gst_pad_push_event(GST_BASE_TRANSFORM_SRC_PAD(self), gst_event_new_tag(tags));
}

static gboolean choose(GstHgmMask *self, const HgmClasses *classes, guint8 *chosen,
                       HgmMaskOptions *options, GError **error) {
  GST_OBJECT_LOCK(self);
  *options = self->options;
  g_autofree char *names = g_strdup(self->classes);
  GST_OBJECT_UNLOCK(self);
  if (names && *names) {
    options->chosen = chosen;
    return hgm_classes_choose(classes, names, chosen, error);
  }
  if (options->invert || options->grow)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "class ids cannot be inverted or grown. Name some classes, as in classes=%s.",
                    hgm_classes_get_name(classes, 0));
  return TRUE;
}

static GstFlowReturn draw(GstVideoFilter *filter, GstVideoFrame *frame, GstVideoFrame *mask) {
  GstHgmMask *self = GST_HGM_MASK(filter);
  const GstHgmMeta *meta =
      gst_hgm_require(GST_ELEMENT(self), frame->buffer, &frame->info, HGM_PART_LABELLING);
  if (!meta)
    return GST_FLOW_ERROR;
  g_autoptr(GError) error = NULL;
  guint8 chosen[HGM_MAX_CLASSES];
  HgmMaskOptions options;
  if (!choose(self, meta->scene->classes, chosen, &options, &error)) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return GST_FLOW_ERROR;
  }
  if (!options.chosen)
    announce(self, meta->scene->classes);
  const HgmFrame view = gst_hgm_frame_view(frame);
  hgm_mask_draw(meta->scene, &view, &options, mask->data[0], mask->info.stride[0], self->workspace);
  return GST_FLOW_OK;
}

/* A tag from upstream takes the place of ours, and a new stream starts without one. */
static gboolean sink_event(GstBaseTransform *base, GstEvent *event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG || GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START)
    g_clear_pointer(&GST_HGM_MASK(base)->announced, g_free);
  return GST_BASE_TRANSFORM_CLASS(gst_hgm_mask_parent_class)->sink_event(base, event);
}

static void finalize(GObject *object) {
  GstHgmMask *self = GST_HGM_MASK(object);
  hgm_workspace_free(self->workspace);
  g_free(self->announced);
  g_free(self->classes);
  G_OBJECT_CLASS(gst_hgm_mask_parent_class)->finalize(object);
}

static void gst_hgm_mask_init(GstHgmMask *self) {
  self->workspace = hgm_workspace_new(1);
  gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), FALSE);
}

static void install_properties(GObjectClass *object_class) {
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  GParamSpec *specs[] = {
      [PROP_CLASSES] = g_param_spec_string(
          "classes", "Classes",
          "These classes, separated by commas, become 255 and the rest 0; unset gives class ids",
          NULL, flags),
      [PROP_INVERT] =
          g_param_spec_boolean("invert", "Invert", "After growing, swap 0 and 255", FALSE, flags),
      [PROP_GROW] = g_param_spec_uint("grow", "Grow", "Spread the classes by this many pixels", 0,
                                      HGM_MAX_GROW, 0, flags),
  };
  g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

static void gst_hgm_mask_class_init(GstHgmMaskClass *klass) {
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS(MASK_CAPS));
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  install_properties(object_class);

  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(element_class, "hgm mask", "Filter/Converter/Video",
                                        "Turns the labels into grey video", GST_HGM_AUTHOR);
  gst_element_class_add_static_pad_template(element_class, &gst_hgm_video_sink);
  gst_element_class_add_static_pad_template(element_class, &src);

  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->transform_caps = transform_caps;
  base_class->transform_meta = transform_meta;
  base_class->sink_event = sink_event;
  GST_VIDEO_FILTER_CLASS(klass)->transform_frame = draw;
}
