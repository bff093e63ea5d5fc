/* SPDX-License-Identifier: MIT */

/* What a recipe says, for the model and the trainer. */

#pragma once

#include "hgm/model.h"
#include "infer/structures.h"
#include "model/part.h"
#include "model/recipe.h"

#define HGM_MAX_FEATURE_SETS 16

/* A recipe's methods, with their parameters. Lists end with a NULL method. */
typedef struct {
  HgmPart segmenter, classifier;
  HgmPart features[HGM_MAX_FEATURE_SETS + 1];
  HgmPart potentials[HGM_MAX_POTENTIALS + 1];
} HgmParts;

struct _HgmRecipe {
  GKeyFile *file;
  char *text;
  HgmClasses *classes;
  HgmModel *base; /* where the learned features come from; NULL in a model's own recipe */

  /* [recipe] */
  guint analysis_size, variations;
  char *segmenter, *classifier, *base_name;
  GStrv features, potentials, class_lines;

  /* [inference] */
  char *structure_name, *solver_name, *objective;
  HgmWeights fixed; /* a negative one is tuned */
  float area_power;
  HgmStructure structure;
  const HgmSolver *solver; /* NULL for each structure's own */
  gboolean maximise_iou;
};

/* Fresh parts, which have learned nothing yet. Clear them whatever the result. */
gboolean hgm_parts_init(HgmParts *parts, const HgmRecipe *recipe, GError **error);
void hgm_parts_clear(HgmParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmParts, hgm_parts_clear)
