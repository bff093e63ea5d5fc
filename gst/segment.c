/* SPDX-License-Identifier: MIT */

/* hgmsegment: cuts each frame into a hierarchy of regions. It is the first stage, so it also holds
 * the model, and chooses which frames are analysed.
 *
 *   gst-launch-1.0 hgmtestsrc ! hgmsegment ! hgmoverlay mode=regions ! videoconvert ! autovideosink
 */

#include "gst/elements.h"
#include "gst/frame.h"
#include "gst/orientation.h"
#include "gst/pacer.h"
#include "gst/stage.h"
#include "hgm/error.h"
#include "image/analysis.h"

typedef struct {
  GstHgmStage parent;
  HgmModel *model; /* under the object lock */
  GstHgmPacer pacer;
  guint n_since; /* frames since the last analysis */
} GstHgmSegment;

typedef GstHgmStageClass GstHgmSegmentClass;
G_DEFINE_TYPE(GstHgmSegment, gst_hgm_segment, GST_TYPE_HGM_STAGE)

/* Takes over the reference to @model, which may be NULL. */
static void replace_model(GstHgmSegment *self, HgmModel *model) {
  GST_OBJECT_LOCK(self);
  HgmModel *old = self->model;
  self->model = model;
  GST_OBJECT_UNLOCK(self);
  g_clear_pointer(&old, hgm_model_unref);
}

static HgmModel *current_model(GstHgmSegment *self) {
  GST_OBJECT_LOCK(self);
  HgmModel *model = hgm_model_ref(self->model);
  GST_OBJECT_UNLOCK(self);
  return model;
}

static gboolean adopt(GstHgmStage *stage, const GstHgmSettings *settings, GstHgmProperty changed,
                      GError **error) {
  if (settings->analysis_size > 0 && settings->analysis_size < HGM_MIN_ANALYSIS_SIZE)
    return hgm_fail(error, HGM_ERROR_LIMIT,
                    "analysis-size is a width times a height, at least %d: 960x720 is 691200.",
                    HGM_MIN_ANALYSIS_SIZE);
  if (changed != GST_HGM_PROP_END && changed != GST_HGM_PROP_MODEL)
    return TRUE;
  HgmModel *model = hgm_model_open(settings->model, error);
  if (model)
    replace_model((GstHgmSegment *)stage, model);
  return model != NULL;
}

static gboolean is_behind(GstHgmSegment *self, GstBuffer *buffer) {
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;
  if (segment->format != GST_FORMAT_TIME)
    return FALSE;
  const GstClockTime captured =
      gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  const GstClockTime arrived = gst_element_get_current_running_time(GST_ELEMENT(self));
  return GST_CLOCK_TIME_IS_VALID(captured) && GST_CLOCK_TIME_IS_VALID(arrived) &&
         gst_hgm_pacer_is_behind(&self->pacer, (GstClockTimeDiff)captured,
                                 (GstClockTimeDiff)arrived);
}

static gboolean is_due(GstHgmStage *stage, GstBuffer *buffer) {
  GstHgmSegment *self = (GstHgmSegment *)stage;
  const gboolean behind = is_behind(self, buffer) && stage->live;
  g_autoptr(HgmModel) model = current_model(self);
  return (++self->n_since >= stage->settings.interval && !behind) ||
         (stage->last && stage->last->model != model);
}

static HgmScene *run(GstHgmStage *stage, GstBuffer *buffer, HgmScene *unused, GError **error) {
  GstHgmSegment *self = (GstHgmSegment *)stage;
  GstVideoFrame frame;
  if (!gst_hgm_frame_map(&frame, &stage->info, buffer, error))
    return NULL;
  HgmFrame view = gst_hgm_frame_view(&frame);
  view.orientation =
      gst_hgm_orientation(GST_BASE_TRANSFORM_SINK_PAD(stage), stage->settings.orientation);
  g_autoptr(HgmModel) model = current_model(self);
  HgmScene *scene =
      hgm_stage_segment(model, &view, stage->settings.analysis_size, stage->workspace, error);
  gst_video_frame_unmap(&frame);
  self->n_since = 0;
  return scene;
}

static void forget(GstHgmStage *stage) {
  ((GstHgmSegment *)stage)->pacer = (GstHgmPacer){0};
}

static gboolean stop(GstBaseTransform *transform) {
  const gboolean stopped = GST_BASE_TRANSFORM_CLASS(gst_hgm_segment_parent_class)->stop(transform);
  replace_model((GstHgmSegment *)transform, NULL);
  return stopped;
}

static void gst_hgm_segment_init(GstHgmSegment *self) {
}

static void gst_hgm_segment_class_init(GstHgmSegmentClass *klass) {
  gst_hgm_stage_class_describe(
      klass, "Region hierarchy", "Cuts each frame into regions at several scales",
      (GstHgmProperty[]){GST_HGM_PROP_MODEL, GST_HGM_PROP_INTERVAL, GST_HGM_PROP_ANALYSIS_SIZE,
                         GST_HGM_PROP_ORIENTATION, GST_HGM_PROP_N_THREADS, GST_HGM_PROP_END});
  klass->parent.stop = stop;
  klass->adopt = adopt;
  klass->is_due = is_due;
  klass->run = run;
  klass->forget = forget;
}
