/* SPDX-License-Identifier: MIT */

#include "gst/settings.h"

#include "image/analysis.h"

#define MAX_THREADS 256

const GstHgmSettings gst_hgm_default_settings = {
    .model = "street",
    .interval = 1,
    .n_threads = 1,
    .orientation = GST_VIDEO_ORIENTATION_AUTO,
    .track = TRUE,
    .infer = {.alpha = -1, .beta = -1},
};

#define AT(field) offsetof(GstHgmSettings, field)

/* G_TYPE_ENUM is GstVideoOrientationMethod. A float may also be negative, for "the model's". */
static const struct {
  const char *name;
  GType type;
  gsize offset;
  const char *blurb;
  guint min, max;
} properties[GST_HGM_N_PROPS] = {
    [GST_HGM_PROP_MODEL] = {"model", G_TYPE_STRING, AT(model), "A model's name or path"},
    [GST_HGM_PROP_INTERVAL] = {"interval", G_TYPE_UINT, AT(interval),
                               "Analyse every Nth frame; the others carry the last labels", 1,
                               G_MAXINT},
    [GST_HGM_PROP_ANALYSIS_SIZE] = {"analysis-size", G_TYPE_UINT, AT(analysis_size),
                                    "Width times height of the analysis image; 0 is the model's", 0,
                                    HGM_MAX_ANALYSIS_SIZE},
    [GST_HGM_PROP_ORIENTATION] = {"orientation", G_TYPE_ENUM, AT(orientation),
                                  "The turn that would make the frames upright"},
    [GST_HGM_PROP_N_THREADS] = {"n-threads", G_TYPE_UINT, AT(n_threads),
                                "Threads that share one stage of a frame; 0 is one for each core",
                                0, MAX_THREADS},
    [GST_HGM_PROP_TRACK] = {"track", G_TYPE_BOOLEAN, AT(track),
                            "Link each frame to the last, for steady labels and lasting ids"},
    [GST_HGM_PROP_STRUCTURE] = {"structure", G_TYPE_STRING, AT(infer.structure),
                                "regions, flat, tree, bayes, hcrf or hmgm; unset is the model's"},
    [GST_HGM_PROP_SOLVER] = {"solver", G_TYPE_STRING, AT(infer.solver),
                             "icm, bp, trws, expansion, swap or gibbs; unset is the model's"},
    [GST_HGM_PROP_ALPHA] = {"alpha", G_TYPE_FLOAT, AT(infer.alpha),
                            "Weight of the terms between neighbours; -1 is the model's", 0,
                            HGM_MAX_WEIGHT},
    [GST_HGM_PROP_BETA] = {"beta", G_TYPE_FLOAT, AT(infer.beta),
                           "Weight of the terms between levels; -1 is the model's", 0,
                           HGM_MAX_WEIGHT},
    [GST_HGM_PROP_ROI_META] = {"roi-meta", G_TYPE_BOOLEAN, AT(roi_meta),
                               "Attach each object as a GstVideoRegionOfInterestMeta"},
    [GST_HGM_PROP_POST_MESSAGES] = {"post-messages", G_TYPE_BOOLEAN, AT(post_messages),
                                    "Post an element message with each frame's objects"},
#ifdef HAVE_GST_ANALYTICS
    [GST_HGM_PROP_ANALYTICS_META] = {"analytics-meta", G_TYPE_BOOLEAN, AT(analytics_meta),
                                     "Attach the labels as GStreamer's segmentation metadata"},
#endif
};

#define FIELD(Type, settings, property) G_STRUCT_MEMBER(Type, settings, properties[property].offset)

static GParamSpec *describe(GstHgmProperty property) {
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  const GstHgmSettings *defaults = &gst_hgm_default_settings;
  const char *name = properties[property].name, *blurb = properties[property].blurb;
  const guint min = properties[property].min, max = properties[property].max;
  switch (properties[property].type) {
  case G_TYPE_STRING:
    return g_param_spec_string(name, name, blurb, FIELD(const char *, defaults, property), flags);
  case G_TYPE_UINT:
    return g_param_spec_uint(name, name, blurb, min, max, FIELD(guint, defaults, property), flags);
  case G_TYPE_FLOAT:
    return g_param_spec_float(name, name, blurb, -1, max, FIELD(float, defaults, property), flags);
  case G_TYPE_BOOLEAN:
    return g_param_spec_boolean(name, name, blurb, FIELD(gboolean, defaults, property), flags);
  default:
    return g_param_spec_enum(name, name, blurb, GST_TYPE_VIDEO_ORIENTATION_METHOD,
                             FIELD(gint, defaults, property), flags);
  }
}

void gst_hgm_install_property(GObjectClass *object_class, GstHgmProperty property) {
  g_object_class_install_property(object_class, property, describe(property));
}

static const char *name_or_default(const GValue *value, GstHgmProperty property) {
  const char *name = g_value_get_string(value);
  return name && *name ? g_intern_string(name)
                       : FIELD(const char *, &gst_hgm_default_settings, property);
}

void gst_hgm_settings_set(GstHgmSettings *settings, GstHgmProperty property, const GValue *value) {
  switch (properties[property].type) {
  case G_TYPE_STRING:
    FIELD(const char *, settings, property) = name_or_default(value, property);
    break;
  case G_TYPE_UINT:
    FIELD(guint, settings, property) = g_value_get_uint(value);
    break;
  case G_TYPE_FLOAT:
    FIELD(float, settings, property) = g_value_get_float(value);
    break;
  case G_TYPE_BOOLEAN:
    FIELD(gboolean, settings, property) = g_value_get_boolean(value);
    break;
  default:
    FIELD(gint, settings, property) = g_value_get_enum(value);
  }
}

void gst_hgm_settings_get(const GstHgmSettings *settings, GstHgmProperty property, GValue *value) {
  switch (properties[property].type) {
  case G_TYPE_STRING:
    g_value_set_string(value, FIELD(const char *, settings, property));
    break;
  case G_TYPE_UINT:
    g_value_set_uint(value, FIELD(guint, settings, property));
    break;
  case G_TYPE_FLOAT:
    g_value_set_float(value, FIELD(float, settings, property));
    break;
  case G_TYPE_BOOLEAN:
    g_value_set_boolean(value, FIELD(gboolean, settings, property));
    break;
  default:
    g_value_set_enum(value, FIELD(gint, settings, property));
  }
}
