/* SPDX-License-Identifier: MIT */

#include "classify/classifier.h"

extern const HgmClassifier hgm_forest;

const HgmClassifier *const hgm_classifiers[] = {
    &hgm_forest,
    NULL,
};

HgmMatrix *hgm_classify(const HgmPart *classifier, const HgmMatrix *features, guint n_classes,
                        HgmWorkspace *workspace) {
  HgmMatrix *scores = hgm_matrix_new(features->n_rows, n_classes);
  ((const HgmClassifier *)classifier->method)
      ->predict(classifier->self, features, workspace, scores);
  return scores;
}
