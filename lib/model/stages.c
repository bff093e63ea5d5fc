/* SPDX-License-Identifier: MIT */

#include "model/stages.h"

#include "classify/classifier.h"
#include "features/feature-set.h"
#include "hgm/error.h"
#include "image/analysis.h"
#include "model/model-private.h"
#include "segment/segmenter.h"

HgmScene *hgm_model_segment(HgmModel *model, const HgmGeometry *geometry, HgmImage *image,
                            HgmWorkspace *workspace) {
  const HgmPart *part = &model->parts.segmenter;
  hgm_workspace_rewind(workspace);
  HgmScene *scene = hgm_scene_new(geometry, model->classes);
  scene->model = hgm_model_ref(model);
  scene->image = hgm_image_ref(image);
  scene->hierarchy = ((const HgmSegmenter *)part->method)->segment(part->self, image, workspace);
  return scene;
}

HgmScene *hgm_stage_segment(HgmModel *model, const HgmFrame *frame, guint size,
                            HgmWorkspace *workspace, GError **error) {
  HgmGeometry geometry;
  if (!hgm_analysis_geometry(frame, size ? size : model->recipe->analysis_size, &geometry, error))
    return NULL;
  hgm_workspace_rewind(workspace);
  g_autoptr(HgmImage) image = hgm_analysis_image(frame, &geometry, workspace);
  return hgm_model_segment(model, &geometry, image, workspace);
}

/* The scene to which a stage adds @part, if the part that it @reads is there. */
static HgmScene *begin(const HgmScene *scene, gconstpointer reads, const char *what,
                       HgmScenePart part, HgmWorkspace *workspace, GError **error) {
  if (!reads || !scene->model) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_ORDER, "frames carry no %s.", what);
    return NULL;
  }
  hgm_workspace_rewind(workspace);
  return hgm_scene_derive(scene, part);
}

HgmScene *hgm_stage_describe(const HgmScene *scene, HgmWorkspace *workspace, GError **error) {
  HgmScene *next = begin(scene, scene->image, "regions", HGM_PART_FEATURES, workspace, error);
  if (!next)
    return NULL;
  const HgmModel *model = scene->model;
  next->features = hgm_matrix_new(hgm_hierarchy_size(scene->hierarchy), model->shape.n_features);
  HgmMatrix columns = *next->features;
  for (const HgmPart *part = model->parts.features; part->method; part++) {
    const HgmFeatureSet *set = (const HgmFeatureSet *)part->method;
    columns.n_columns = set->count(part->self);
    set->describe(part->self, scene->image, scene->hierarchy, workspace, &columns);
    columns.values += columns.n_columns;
  }
  return next;
}

HgmScene *hgm_stage_classify(const HgmScene *scene, HgmWorkspace *workspace, GError **error) {
  HgmScene *next = begin(scene, scene->features, "features", HGM_PART_SCORES, workspace, error);
  if (next)
    next->scores = hgm_classify(&scene->model->parts.classifier, scene->features,
                                scene->model->shape.n_classes, workspace);
  return next;
}

HgmScene *hgm_stage_track(const HgmScene *scene, HgmTracker *tracker, HgmWorkspace *workspace,
                          GError **error) {
  HgmScene *next = begin(scene, scene->scores, "class scores", HGM_PART_LINKS, workspace, error);
  if (next)
    next->links = hgm_tracker_link(tracker, scene, workspace);
  return next;
}

static gboolean resolve(const HgmInferOptions *options, HgmStructure *structure,
                        const HgmSolver **solver, GError **error) {
  if (options->alpha > HGM_MAX_WEIGHT || options->beta > HGM_MAX_WEIGHT)
    return hgm_fail(error, HGM_ERROR_LIMIT, "alpha and beta are at most %d.", HGM_MAX_WEIGHT);
  return (!options->structure || hgm_structure_find(options->structure, structure, error)) &&
         (!options->solver || (*solver = hgm_solver_find(options->solver, error)));
}

gboolean hgm_infer_options_check(const HgmInferOptions *options, GError **error) {
  return resolve(options, &(HgmStructure){0}, &(const HgmSolver *){NULL}, error);
}

HgmScene *hgm_stage_infer(const HgmScene *scene, const HgmInferOptions *options,
                          HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error) {
  g_autoptr(HgmScene) next =
      begin(scene, scene->scores, "class scores", HGM_PART_LABELLING, workspace, error);
  if (!next)
    return NULL;
  HgmStructure structure = scene->model->recipe->structure;
  const HgmSolver *solver = NULL;
  if (!resolve(options, &structure, &solver, error))
    return NULL;
  HgmGraphicalModel graphical = hgm_model_graphical(scene->model, structure);
  graphical.solver = solver ? solver : graphical.solver;
  graphical.weights.alpha = options->alpha >= 0 ? options->alpha : graphical.weights.alpha;
  graphical.weights.beta = options->beta >= 0 ? options->beta : graphical.weights.beta;
  next->labelling = hgm_inferrer_label(inferrer, &graphical, scene, workspace, error);
  return next->labelling ? g_steal_pointer(&next) : NULL;
}

HgmScene *hgm_label_frame(HgmModel *model, const HgmFrame *frame, guint size,
                          const HgmInferOptions *options, HgmTracker *tracker,
                          HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error) {
  g_autoptr(HgmScene) cut = hgm_stage_segment(model, frame, size, workspace, error);
  g_autoptr(HgmScene) described = cut ? hgm_stage_describe(cut, workspace, error) : NULL;
  g_autoptr(HgmScene) scored = described ? hgm_stage_classify(described, workspace, error) : NULL;
  if (!scored)
    return NULL;
  g_autoptr(HgmScene) linked =
      tracker ? hgm_stage_track(scored, tracker, workspace, error) : hgm_scene_ref(scored);
  return linked ? hgm_stage_infer(linked, options, inferrer, workspace, error) : NULL;
}

HgmScene *hgm_label_picture(HgmModel *model, const HgmFrame *frame, guint size,
                            const HgmInferOptions *options, HgmWorkspace *workspace,
                            GError **error) {
  g_autoptr(HgmInferrer) inferrer = hgm_inferrer_new();
  return hgm_label_frame(model, frame, size, options, NULL, inferrer, workspace, error);
}
