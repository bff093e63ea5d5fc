/* SPDX-License-Identifier: MIT */

/* hgmforest: gives each region a distribution over the classes.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmsegment ! hgmfeatures ! hgmforest ! hgminfer structure=regions \
 *     ! hgmoverlay ! videoconvert ! autovideosink
 */

#include "gst/elements.h"
#include "gst/stage.h"

typedef GstHgmStage GstHgmForest;
typedef GstHgmStageClass GstHgmForestClass;
G_DEFINE_TYPE(GstHgmForest, gst_hgm_forest, GST_TYPE_HGM_STAGE)

static HgmScene *run(GstHgmStage *stage, GstBuffer *buffer, HgmScene *scene, GError **error) {
  return hgm_stage_classify(scene, stage->workspace, error);
}

static void gst_hgm_forest_init(GstHgmForest *self) {
}

static void gst_hgm_forest_class_init(GstHgmForestClass *klass) {
  gst_hgm_stage_class_describe(klass, "Region classifier", "Scores each class for each region",
                               (GstHgmProperty[]){GST_HGM_PROP_N_THREADS, GST_HGM_PROP_END});
  klass->reads = HGM_PART_FEATURES;
  klass->run = run;
}
