/* SPDX-License-Identifier: MIT */

/* A feature set describes each region, on every level, by a fixed number of finite values. */

#pragma once

#include "base/training.h"

typedef struct {
  HgmMethod method;
  guint (*count)(gconstpointer self);

  /* @columns is this set's window on the feature table: a row for each region, all zero. Other
   * sets' values lie beyond its `n_columns`, so do not write there. */
  void (*describe)(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                   HgmWorkspace *workspace, const HgmMatrix *columns);

  /* NULL in a set that learns nothing. Returns a floating value for the method's `load`. */
  GVariant *(*learn)(gconstpointer self, const HgmCorpus *corpus, const HgmClasses *classes,
                     const HgmTraining *training, GError **error);

  /* NULL unless the set learns from altered pictures. Adds @n such, made from @corpus, to @to. */
  gboolean (*vary)(gconstpointer self, const HgmCorpus *corpus, const HgmClasses *classes,
                   guint64 seed, guint n, HgmCorpus *to, GError **error);

  /* May be NULL. Marks, among the @classes that the set learned, those that a dataset is excused
   * from labelling. The set's feature c is positive where it takes a region for class c. */
  void (*excuse)(gconstpointer self, const HgmClasses *classes, guint8 *excused);
} HgmFeatureSet;

/* Ends with NULL. */
extern const HgmFeatureSet *const hgm_feature_sets[];
