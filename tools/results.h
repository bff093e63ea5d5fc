/* SPDX-License-Identifier: MIT */

/* What `hgm eval` found, and the three ways of showing it. */

#pragma once

#include "train/evaluation.h"

typedef struct {
  const HgmDataset *dataset;
  HgmScores scores;
  double *accuracies; /* of each pair */
} DatasetResult;

typedef struct {
  HgmEvaluator evaluator;
  HgmEvaluation total;
  HgmScores scores; /* of the total */
  guint n_datasets;
  DatasetResult datasets[];
} Results;

/* The confusion matrix as it is shown: the classes that have true pixels, then a column for every
 * other prediction. */
typedef struct {
  guint n_classes;
  guint8 ids[HGM_MAX_CLASSES];
  double shares[HGM_MAX_CLASSES][HGM_MAX_CLASSES + 1]; /* per cent of the row */
} ShownMatrix;

ShownMatrix *results_matrix(const Results *results);

static inline const char *results_class_name(const Results *results, guint id) {
  return hgm_classes_get_name(results->evaluator.classes, id);
}

void results_print_text(const Results *results);
void results_print_json(const Results *results);
char *results_to_html(const Results *results, GError **error);
