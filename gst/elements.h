/* SPDX-License-Identifier: MIT */

/* What all the elements share: their types, and one debug category. */

#pragma once

#include <gst/gst.h>

#include "hgm/api.h"

GST_DEBUG_CATEGORY_EXTERN(gst_hgm_debug);
#define GST_CAT_DEFAULT gst_hgm_debug

#define GST_HGM_DESCRIPTION "Labels every pixel of street video"
#define GST_HGM_AUTHOR "The hgm authors"

GType gst_hgm_export_get_type(void);
GType gst_hgm_features_get_type(void);
GType gst_hgm_forest_get_type(void);
GType gst_hgm_infer_get_type(void);
GType gst_hgm_label_get_type(void);
GType gst_hgm_mask_get_type(void);
GType gst_hgm_overlay_get_type(void);
GType gst_hgm_replay_get_type(void);
GType gst_hgm_segment_get_type(void);
GType gst_hgm_test_src_get_type(void);
GType gst_hgm_track_get_type(void);

HGM_API gboolean gst_hgm_plugin_init(GstPlugin *plugin);
