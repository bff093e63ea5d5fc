/* SPDX-License-Identifier: MIT */

/* hgminfer: settles the labels of all regions together, and finds the objects.
 *
 *   gst-launch-1.0 -m hgmtestsrc ! hgmsegment ! hgmfeatures ! hgmforest \
 *     ! hgminfer post-messages=true ! fakesink
 */

#include "gst/elements.h"
#include "gst/publish.h"
#include "gst/stage.h"

typedef struct {
  GstHgmStage parent;
  HgmInferrer *inferrer; /* lasts through breaks in the stream, so that no id is used twice */
} GstHgmInfer;

typedef GstHgmStageClass GstHgmInferClass;
G_DEFINE_TYPE(GstHgmInfer, gst_hgm_infer, GST_TYPE_HGM_STAGE)

static gboolean adopt(GstHgmStage *stage, const GstHgmSettings *settings, GstHgmProperty changed,
                      GError **error) {
  return hgm_infer_options_check(&settings->infer, error);
}

static HgmScene *run(GstHgmStage *stage, GstBuffer *buffer, HgmScene *scene, GError **error) {
  GstHgmInfer *self = (GstHgmInfer *)stage;
  if (!self->inferrer)
    self->inferrer = hgm_inferrer_new();
  return hgm_stage_infer(scene, &stage->settings.infer, self->inferrer, stage->workspace, error);
}

static GstFlowReturn transform_ip(GstBaseTransform *transform, GstBuffer *buffer) {
  const GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS(gst_hgm_infer_parent_class)->transform_ip(transform, buffer);
  if (flow == GST_FLOW_OK)
    gst_hgm_publish(transform, buffer, &((GstHgmStage *)transform)->settings);
  return flow;
}

static gboolean stop(GstBaseTransform *transform) {
  g_clear_pointer(&((GstHgmInfer *)transform)->inferrer, hgm_inferrer_free);
  return GST_BASE_TRANSFORM_CLASS(gst_hgm_infer_parent_class)->stop(transform);
}

static void gst_hgm_infer_init(GstHgmInfer *self) {
}

static void gst_hgm_infer_class_init(GstHgmInferClass *klass) {
  static const GstHgmProperty properties[] = {GST_HGM_PROP_STRUCTURE,
                                              GST_HGM_PROP_SOLVER,
                                              GST_HGM_PROP_ALPHA,
                                              GST_HGM_PROP_BETA,
                                              GST_HGM_PROP_ROI_META,
                                              GST_HGM_PROP_POST_MESSAGES,
#ifdef HAVE_GST_ANALYTICS
                                              GST_HGM_PROP_ANALYTICS_META,
#endif
                                              GST_HGM_PROP_END};
  gst_hgm_stage_class_describe(klass, "Graphical model",
                               "Labels the regions together, and finds the objects", properties);
  klass->parent.transform_ip = transform_ip;
  klass->parent.stop = stop;
  klass->reads = HGM_PART_SCORES;
  klass->adopt = adopt;
  klass->run = run;
}
