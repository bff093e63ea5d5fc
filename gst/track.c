/* SPDX-License-Identifier: MIT */

/* hgmtrack: links each frame's regions to those of the frame before.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmsegment ! hgmfeatures ! hgmforest ! hgmtrack ! hgminfer \
 *     ! hgmoverlay mode=tracks ! videoconvert ! autovideosink
 */

#include "gst/elements.h"
#include "gst/stage.h"

typedef struct {
  GstHgmStage parent;
  HgmTracker *tracker;
} GstHgmTrack;

typedef GstHgmStageClass GstHgmTrackClass;
G_DEFINE_TYPE(GstHgmTrack, gst_hgm_track, GST_TYPE_HGM_STAGE)

static void forget(GstHgmStage *stage) {
  g_clear_pointer(&((GstHgmTrack *)stage)->tracker, hgm_tracker_free);
}

static HgmScene *run(GstHgmStage *stage, GstBuffer *buffer, HgmScene *scene, GError **error) {
  GstHgmTrack *self = (GstHgmTrack *)stage;
  if (!stage->settings.track) {
    forget(stage);
    return hgm_scene_ref(scene);
  }
  if (!self->tracker)
    self->tracker = hgm_tracker_new();
  return hgm_stage_track(scene, self->tracker, stage->workspace, error);
}

static void gst_hgm_track_init(GstHgmTrack *self) {
}

static void gst_hgm_track_class_init(GstHgmTrackClass *klass) {
  gst_hgm_stage_class_describe(klass, "Region tracker", "Links regions to those of the last frame",
                               (GstHgmProperty[]){GST_HGM_PROP_TRACK, GST_HGM_PROP_END});
  klass->reads = HGM_PART_SCORES;
  klass->run = run;
  klass->forget = forget;
}
