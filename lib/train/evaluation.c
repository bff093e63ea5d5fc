/* SPDX-License-Identifier: MIT */

#include "train/evaluation.h"

#include <string.h>

#include "render/mask.h"

typedef struct {
  const HgmEvaluator *evaluator;
  HgmMatching matching;
  double *accuracies;
  GMutex lock;
  HgmEvaluation *evaluation;
} Run;

static HgmMatching match_classes(const HgmEvaluator *evaluator, const HgmLabelmap *labelmap) {
  HgmMatching matching;
  memset(matching.rows, HGM_UNLABELLED, sizeof matching.rows);
  const HgmClasses *own = hgm_labelmap_classes(labelmap);
  for (guint c = 0; c < hgm_classes_get_count(own); c++)
    matching.rows[c] = hgm_classes_find(evaluator->classes, hgm_classes_get_name(own, c), NULL);

  guint8 matches[HGM_MAX_CLASSES];
  hgm_labelmap_match(labelmap, hgm_model_get_classes(evaluator->model), matches);
  for (guint id = 0; id < HGM_MAX_CLASSES; id++)
    matching.columns[id] = matches[id] == HGM_NOT_LISTED ? HGM_OTHER : matching.rows[matches[id]];
  return matching;
}

static HgmScene *label(const HgmEvaluator *evaluator, const HgmPicture *picture,
                       HgmWorkspace *workspace, GError **error) {
  return hgm_label_picture(evaluator->model, picture, evaluator->size, &evaluator->infer, workspace,
                           error);
}

static void count_confidences(const HgmScene *scene, const HgmTruth *truth,
                              const HgmMatching *matching, HgmReliability *reliability) {
  const guint width = scene->geometry.width, height = scene->geometry.height;
  g_autofree guint8 *sampled = hgm_truth_sample(truth, width, height);
  for (guint i = 0; i < width * height; i++) {
    const guint row = matching->rows[sampled[i]];
    if (row != HGM_UNLABELLED)
      hgm_reliability_count(reliability, scene->labelling->confidences[scene->hierarchy->ids[i]],
                            row == matching->columns[scene->labelling->map[i]]);
  }
}

static gboolean evaluate_pair(guint index, const HgmLabelledPicture *labelled,
                              HgmWorkspace *workspace, gpointer data, GError **error) {
  Run *run = data;
  const HgmTruth *truth = labelled->truth;
  g_autoptr(HgmScene) scene = label(run->evaluator, labelled->picture, workspace, error);
  if (!scene)
    return FALSE;
  g_autofree guint8 *mask = g_malloc_n(truth->width, truth->height);
  hgm_mask_draw(scene, labelled->picture, &(HgmMaskOptions){.upright = TRUE}, mask,
                (gint)truth->width, workspace);

  g_autofree HgmEvaluation *one = g_new0(HgmEvaluation, 1);
  one->n_images = 1;
  one->energy = scene->labelling->energy;
  hgm_confusion_count(&one->confusion, &run->matching, truth->classes, mask,
                      (gsize)truth->width * truth->height);
  count_confidences(scene, truth, &run->matching, &one->reliability);
  HgmScores scores;
  hgm_confusion_score(&one->confusion, &scores);
  run->accuracies[index] = scores.n_pixels > 0 ? scores.pixel_accuracy : 100;

  g_mutex_lock(&run->lock);
  hgm_evaluation_add(run->evaluation, one);
  g_mutex_unlock(&run->lock);
  return TRUE;
}

gboolean hgm_evaluate(const HgmEvaluator *evaluator, const HgmDataset *dataset,
                      const HgmTraining *training, HgmEvaluation *evaluation, double *accuracies,
                      GError **error) {
  Run run = {evaluator, match_classes(evaluator, dataset->labelmap), accuracies,
             .evaluation = evaluation};
  g_mutex_init(&run.lock);
  const gboolean done = hgm_dataset_survey(dataset, &(HgmSurvey){"labelling", evaluate_pair, &run},
                                           training, &(HgmCensus){0}, error);
  g_mutex_clear(&run.lock);
  return done;
}

void hgm_evaluation_add(HgmEvaluation *sum, const HgmEvaluation *evaluation) {
  hgm_confusion_add(&sum->confusion, &evaluation->confusion);
  hgm_reliability_add(&sum->reliability, &evaluation->reliability);
  sum->n_images += evaluation->n_images;
  sum->energy += evaluation->energy;
}

gboolean hgm_compare(const HgmEvaluator *evaluator, const HgmDataset *dataset, guint index,
                     HgmComparison *comparison, GError **error) {
  g_auto(HgmLabelledPicture) labelled = {0};
  if (!hgm_dataset_read(dataset, index, &labelled, error))
    return FALSE;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmScene) scene = label(evaluator, labelled.picture, workspace, error);
  if (!scene)
    return FALSE;

  const HgmImage *image = scene->image;
  const gint width = (gint)image->width, height = (gint)image->height;
  *comparison =
      (HgmComparison){hgm_picture_from_image(image),
                      hgm_truth_sample(labelled.truth, width, height), g_malloc_n(width, height)};
  const HgmMatching matching = match_classes(evaluator, dataset->labelmap);
  for (gint i = 0; i < width * height; i++) {
    comparison->truth[i] = matching.rows[comparison->truth[i]];
    comparison->labels[i] = matching.columns[scene->labelling->map[i]];
  }
  return TRUE;
}

void hgm_comparison_clear(HgmComparison *comparison) {
  g_clear_pointer(&comparison->picture, hgm_picture_free);
  g_clear_pointer(&comparison->truth, g_free);
  g_clear_pointer(&comparison->labels, g_free);
}
