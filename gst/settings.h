/* SPDX-License-Identifier: MIT */

/* The properties of the analysis elements. Each is described once, because hgmlabel has those of
 * all its stages. */

#pragma once

#include <gst/video/video.h>

#include "model/stages.h"

typedef enum {
  GST_HGM_PROP_END,
  GST_HGM_PROP_MODEL,
  GST_HGM_PROP_INTERVAL,
  GST_HGM_PROP_ANALYSIS_SIZE,
  GST_HGM_PROP_ORIENTATION,
  GST_HGM_PROP_N_THREADS,
  GST_HGM_PROP_TRACK,
  GST_HGM_PROP_STRUCTURE,
  GST_HGM_PROP_SOLVER,
  GST_HGM_PROP_ALPHA,
  GST_HGM_PROP_BETA,
  GST_HGM_PROP_ROI_META,
  GST_HGM_PROP_POST_MESSAGES,
#ifdef HAVE_GST_ANALYTICS
  GST_HGM_PROP_ANALYTICS_META,
#endif
  GST_HGM_N_PROPS,
} GstHgmProperty;

/* It owns nothing, so a stage takes a copy for each frame. The strings are interned. */
typedef struct {
  const char *model;
  guint interval, analysis_size, n_threads;
  GstVideoOrientationMethod orientation;
  gboolean track;
  HgmInferOptions infer;
  gboolean roi_meta, post_messages, analytics_meta;
} GstHgmSettings;

extern const GstHgmSettings gst_hgm_default_settings;

/* The property's id is @property. */
void gst_hgm_install_property(GObjectClass *object_class, GstHgmProperty property);

void gst_hgm_settings_set(GstHgmSettings *settings, GstHgmProperty property, const GValue *value);
void gst_hgm_settings_get(const GstHgmSettings *settings, GstHgmProperty property, GValue *value);
