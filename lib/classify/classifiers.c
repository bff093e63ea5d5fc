/* SPDX-License-Identifier: MIT */

#include "classify/classifier.h"

extern const HgmClassifier hgm_forest;
extern const HgmClassifier hgm_gaussians;
extern const HgmClassifier hgm_logistic;
extern const HgmClassifier hgm_perceptron;

const HgmClassifier *const hgm_classifiers[] = {
    &hgm_forest, &hgm_gaussians, &hgm_logistic, &hgm_perceptron, NULL,
};

HgmMatrix *hgm_classify(const HgmPart *classifier, const HgmMatrix *features, guint n_classes,
                        HgmWorkspace *workspace) {
  HgmMatrix *scores = hgm_matrix_new(features->n_rows, n_classes);
  ((const HgmClassifier *)classifier->method)
      ->predict(classifier->self, features, workspace, scores);
  return scores;
}
