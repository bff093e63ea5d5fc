/* SPDX-License-Identifier: MIT */

/* Labelling a dataset's pictures and comparing the masks with the truth, at the pictures' size. */

#pragma once

#include "model/stages.h"
#include "train/score.h"
#include "train/survey.h"

typedef struct {
  HgmModel *model;
  guint size; /* the analysis size; 0 is the model's own */
  HgmInferOptions infer;
  HgmClasses *classes; /* that are scored: those of hgm_datasets_classes() */
} HgmEvaluator;

typedef struct {
  HgmConfusion confusion;
  HgmReliability reliability;
  guint n_images;
  double energy; /* summed over the images */
} HgmEvaluation;

/* Adds @dataset to @evaluation. Sets @accuracies, one for each pair, to its pixel accuracy, or to
 * 100 if none of it is labelled. */
HGM_API gboolean hgm_evaluate(const HgmEvaluator *evaluator, const HgmDataset *dataset,
                              const HgmTraining *training, HgmEvaluation *evaluation,
                              double *accuracies, GError **error);

HGM_API void hgm_evaluation_add(HgmEvaluation *sum, const HgmEvaluation *evaluation);

/* One pair at analysis size, to be looked at. */
typedef struct {
  HgmPicture *picture;
  guint8 *truth;  /* a scored class or HGM_UNLABELLED for each pixel */
  guint8 *labels; /* a scored class or HGM_OTHER */
} HgmComparison;

HGM_API gboolean hgm_compare(const HgmEvaluator *evaluator, const HgmDataset *dataset, guint index,
                             HgmComparison *comparison, GError **error);
HGM_API void hgm_comparison_clear(HgmComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmComparison, hgm_comparison_clear)
