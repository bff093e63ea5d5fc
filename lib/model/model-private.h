/* SPDX-License-Identifier: MIT */

/* The inside of a model. Only the loader and the trainer change one, before they hand it out. */

#pragma once

#include "model/recipe-private.h"

#define HGM_MAX_FEATURES 4096

struct _HgmModel {
  gatomicrefcount references;
  GBytes *checksum; /* of its file, under which it is shared; NULL if it came from training */
  HgmRecipe *recipe;
  HgmClasses *classes;
  HgmShape shape;
  HgmParts parts;
  HgmTuning tuning;
};

/* A model that has learned nothing yet. */
HgmModel *hgm_model_new(HgmRecipe *recipe, HgmClasses *classes, GError **error);

/* Sets the shape's number of features, once the feature sets have loaded. */
gboolean hgm_model_count_features(HgmModel *model, GError **error);

/* A reference to the open model that has @checksum, or NULL. */
HgmModel *hgm_model_find_shared(GBytes *checksum);
void hgm_model_share(HgmModel *model, GBytes *checksum);

/* The first stage, from the analysis image on. */
HgmScene *hgm_model_segment(HgmModel *model, const HgmGeometry *geometry, HgmImage *image,
                            HgmWorkspace *workspace);

/* The model's graphical model in one of its structures, with that structure's weights. */
HgmGraphicalModel hgm_model_graphical(const HgmModel *model, HgmStructure structure);
