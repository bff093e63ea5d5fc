/* SPDX-License-Identifier: MIT */

#include "classify/classifier.h"

HgmMatrix *hgm_classify(const HgmPart *classifier, const HgmMatrix *features, guint n_classes,
                        HgmWorkspace *workspace) {
  HgmMatrix *scores = hgm_matrix_new(features->n_rows, n_classes);
  ((const HgmClassifier *)classifier->method)
      ->predict(classifier->self, features, workspace, scores);
  return scores;
}
