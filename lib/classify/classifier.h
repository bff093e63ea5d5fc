/* SPDX-License-Identifier: MIT */

/* A classifier turns a region's features into a distribution over the classes. */

#pragma once

#include "base/training.h"

/* One region to learn from. */
typedef struct {
  const float *features;
  const float *pixels; /* how many it has of each class */
  float area;          /* their sum, which is positive */
  guint8 level, majority;
} HgmLesson;

typedef struct {
  HgmShape shape;
  guint n_lessons; /* at least 1, though a class may have none */
  const HgmLesson *lessons;
  gboolean rough; /* for one fold of a cross-validation, where a cheaper classifier will do */
} HgmLessons;

typedef struct {
  HgmMethod method;

  /* Fills @scores (regions x classes, all zero) from @features. Each row sums to 1 and has no zero.
   */
  void (*predict)(gconstpointer self, const HgmMatrix *features, HgmWorkspace *workspace,
                  const HgmMatrix *scores);

  /* Returns a floating value for the method's `load`. */
  GVariant *(*learn)(gconstpointer self, const HgmLessons *lessons, const HgmTraining *training);
} HgmClassifier;

/* The scores of @features under @classifier, a part of a model that has loaded. */
HgmMatrix *hgm_classify(const HgmPart *classifier, const HgmMatrix *features, guint n_classes,
                        HgmWorkspace *workspace);

/* Ends with NULL. */
extern const HgmClassifier *const hgm_classifiers[];
