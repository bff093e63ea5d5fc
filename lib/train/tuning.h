/* SPDX-License-Identifier: MIT */

/* The last step of training: each structure's weights and confidences, and the classes' biases. */

#pragma once

#include "model/model-private.h"

/* Sets the tuning of @model, which has learned all else. @examples come from @corpus, and have
 * scores from a classifier that did not see them. */
gboolean hgm_tune(HgmModel *model, const HgmExamples *examples, const HgmCorpus *corpus,
                  const HgmTraining *training, GError **error);
