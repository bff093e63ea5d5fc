/* SPDX-License-Identifier: MIT */

/* The table of elements. */

#include "gst/elements.h"

#include "gst/hgm/register.h"

GST_DEBUG_CATEGORY(gst_hgm_debug);

static const struct {
  const char *name;
  GType (*get_type)(void);
} elements[] = {
    {"hgmexport", gst_hgm_export_get_type},   {"hgmfeatures", gst_hgm_features_get_type},
    {"hgmforest", gst_hgm_forest_get_type},   {"hgminfer", gst_hgm_infer_get_type},
    {"hgmlabel", gst_hgm_label_get_type},     {"hgmmask", gst_hgm_mask_get_type},
    {"hgmoverlay", gst_hgm_overlay_get_type}, {"hgmreplay", gst_hgm_replay_get_type},
    {"hgmsegment", gst_hgm_segment_get_type}, {"hgmtestsrc", gst_hgm_test_src_get_type},
    {"hgmtrack", gst_hgm_track_get_type},     {NULL, NULL},
};

gboolean gst_hgm_plugin_init(GstPlugin *plugin) {
  GST_DEBUG_CATEGORY_INIT(gst_hgm_debug, "hgm", 0, GST_HGM_DESCRIPTION);
  gboolean registered = TRUE;
  for (guint i = 0; elements[i].name; i++)
    registered &=
        gst_element_register(plugin, elements[i].name, GST_RANK_NONE, elements[i].get_type());
  return registered;
}

gboolean gst_hgm_register(void) {
  return gst_plugin_register_static(GST_VERSION_MAJOR, GST_VERSION_MINOR, "hgm",
                                    GST_HGM_DESCRIPTION, gst_hgm_plugin_init, HGM_VERSION,
                                    "MIT/X11", "hgm", "hgm", "hgm");
}
