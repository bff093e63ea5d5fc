/* SPDX-License-Identifier: MIT */

/* Piecewise training (Yang 2011, section 4.5): the learned features, then the classifier, then each
 * potential on its own, and last the weights of each structure. */

#pragma once

#include "base/training.h"
#include "model/recipe.h"

/* Both corpora are at the recipe's analysis size, with the labels of @classes. The weights and the
 * confidences are tuned on @validation or, if that is NULL, by five-fold cross-validation. */
HGM_API HgmModel *hgm_train(HgmRecipe *recipe, HgmClasses *classes, const HgmCorpus *corpus,
                            const HgmCorpus *validation, const HgmTraining *training,
                            GError **error);
