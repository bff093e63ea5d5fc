/* SPDX-License-Identifier: MIT */

/* From labelled pictures to what the classifier and the potentials learn from. */

#pragma once

#include "model/model-private.h"

/* Segments and describes each picture of @corpus with @model, whose feature sets have loaded. The
 * targets hold only the labels that are single classes. */
HgmExamples hgm_examples_new(HgmModel *model, const HgmCorpus *corpus, const HgmTraining *training);
void hgm_examples_clear(HgmExamples *examples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmExamples, hgm_examples_clear)

#define HGM_N_FOLDS 5
#define HGM_NO_FOLD HGM_N_FOLDS

/* Gives @classifier, a fresh part, what it learns from the examples outside @fold. Fails if they
 * have no labelled pixel. */
gboolean hgm_examples_teach(const HgmExamples *examples, guint fold, gboolean rough,
                            const HgmTraining *training, HgmPart *classifier, GError **error);

/* Sets the scores of the examples in @fold, or of all for HGM_NO_FOLD. */
void hgm_examples_classify(const HgmExamples *examples, guint fold, const HgmPart *classifier,
                           const HgmTraining *training);

/* Adds to the targets each label that is a set, in proportion to the scores of its classes. */
void hgm_examples_share_out(const HgmExamples *examples, const HgmCorpus *corpus);

/* Clears the targets of each region that feature @column takes for class @c, but does not have it,
 * in the datasets that never label @c in @corpus. They may have painted over it. */
void hgm_examples_excuse(const HgmExamples *examples, const HgmCorpus *corpus, guint column,
                         guint c);
