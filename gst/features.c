/* SPDX-License-Identifier: MIT */

/* hgmfeatures: describes each region by the model's feature sets.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmsegment ! hgmfeatures ! hgmforest ! hgminfer ! fakesink
 */

#include "gst/elements.h"
#include "gst/stage.h"

typedef GstHgmStage GstHgmFeatures;
typedef GstHgmStageClass GstHgmFeaturesClass;
G_DEFINE_TYPE(GstHgmFeatures, gst_hgm_features, GST_TYPE_HGM_STAGE)

static HgmScene *run(GstHgmStage *stage, GstBuffer *buffer, HgmScene *scene, GError **error) {
  return hgm_stage_describe(scene, stage->workspace, error);
}

static void gst_hgm_features_init(GstHgmFeatures *self) {
}

static void gst_hgm_features_class_init(GstHgmFeaturesClass *klass) {
  gst_hgm_stage_class_describe(klass, "Region features", "Describes each region",
                               (GstHgmProperty[]){GST_HGM_PROP_N_THREADS, GST_HGM_PROP_END});
  klass->reads = HGM_PART_HIERARCHY;
  klass->run = run;
}
