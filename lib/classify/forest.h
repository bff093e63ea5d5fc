/* SPDX-License-Identifier: MIT */

/* Forest: the class distribution of a region is the mean, over the trees, of the leaf that its
 * features reach (Yang 2011, section 4.4.2). */

#pragma once

#include "base/cpu.h"
#include "classify/tree.h"

#define HGM_FOREST_MAX_TREES 4096

/* Every node's feature, every split's threshold, and for every leaf a byte for each class. The byte
 * is 255 times the square root of the probability, which keeps small ones apart. */
#define HGM_FOREST_TYPE "(aq" HGM_FLOATS_TYPE "ay)"

typedef struct {
  guint n_trees;
  HgmTreeLimits limits;
  guint subset;  /* samples drawn for each tree */
  float balance; /* 0 keeps the classes' shares; 1 makes them equal */

  guint n_classes, n_loaded;
  HgmTree *trees;
  const guint8 **leaves; /* of each tree; a vector may be read past the last */
  guint8 *leaf_memory;
} HgmForest;

GVariant *hgm_forest_learn(gconstpointer self, const HgmLessons *lessons,
                           const HgmTraining *training);

typedef struct {
  /* Fills rows @start to @end - 1 of @scores, which are zero. */
  void (*predict)(const HgmForest *forest, const HgmMatrix *features, guint start, guint end,
                  const HgmMatrix *scores);
} HgmForestKernels;

HGM_DECLARE_KERNELS(HgmForestKernels, hgm_forest_kernels)
