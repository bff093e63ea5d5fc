/* SPDX-License-Identifier: MIT */

/* hgmlabel: all the stages in one bin. Queues between them let three frames be at work at once.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmlabel ! hgmoverlay ! videoconvert ! autovideosink
 */

#include "gst/elements.h"
#include "gst/frame.h"
#include "gst/settings.h"

/* NULL is a queue. */
static GType (*const chain[])(void) = {
    gst_hgm_segment_get_type,  NULL,
    gst_hgm_features_get_type, NULL,
    gst_hgm_forest_get_type,   gst_hgm_track_get_type,
    gst_hgm_infer_get_type,
};

typedef struct {
  GstBin parent;
  GstElement *children[G_N_ELEMENTS(chain)];
} GstHgmLabel;

typedef GstBinClass GstHgmLabelClass;
G_DEFINE_TYPE(GstHgmLabel, gst_hgm_label, GST_TYPE_BIN)

static gboolean has_property(GstElement *element, const GParamSpec *spec) {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(element), spec->name) != NULL;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  const GstHgmLabel *self = (GstHgmLabel *)object;
  for (guint i = 0; i < G_N_ELEMENTS(chain); i++)
    if (has_property(self->children[i], spec))
      g_object_set_property(G_OBJECT(self->children[i]), spec->name, value);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstElement *const *child = ((GstHgmLabel *)object)->children;
  while (!has_property(*child, spec))
    child++;
  g_object_get_property(G_OBJECT(*child), spec->name, value);
}

/* One frame is enough to keep the next stage busy, and each further one would add to the delay. */
static GstElement *new_queue(void) {
  return gst_element_factory_make_full("queue", "max-size-buffers", 1, "max-size-bytes", 0,
                                       "max-size-time", (guint64)0, "silent", TRUE, NULL);
}

static void expose_pad(GstElement *self, GstElement *child, const char *name) {
  g_autoptr(GstPad) target = gst_element_get_static_pad(child, name);
  gst_element_add_pad(self, gst_ghost_pad_new_from_template(
                                name, target, gst_element_get_pad_template(self, name)));
}

static void gst_hgm_label_init(GstHgmLabel *self) {
  for (guint i = 0; i < G_N_ELEMENTS(chain); i++) {
    self->children[i] = chain[i] ? g_object_new(chain[i](), NULL) : new_queue();
    gst_bin_add(GST_BIN(self), self->children[i]);
    if (i > 0)
      gst_element_link_pads_full(self->children[i - 1], "src", self->children[i], "sink",
                                 GST_PAD_LINK_CHECK_NOTHING);
  }
  expose_pad(GST_ELEMENT(self), self->children[0], "sink");
  expose_pad(GST_ELEMENT(self), self->children[G_N_ELEMENTS(chain) - 1], "src");
}

static void gst_hgm_label_class_init(GstHgmLabelClass *klass) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Street labeller",
                                        "Filter/Analyzer/Video", GST_HGM_DESCRIPTION,
                                        GST_HGM_AUTHOR);
  gst_hgm_add_video_pads(GST_ELEMENT_CLASS(klass));
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  for (GstHgmProperty property = GST_HGM_PROP_MODEL; property < GST_HGM_N_PROPS; property++)
    gst_hgm_install_property(G_OBJECT_CLASS(klass), property);
}
