/* SPDX-License-Identifier: MIT */

/* A trial labels some examples with one setting of the graphical model, and marks the outcome. */

#pragma once

#include "base/training.h"
#include "infer/structures.h"

typedef struct _HgmTrial HgmTrial;

/* Uses at most @most of @examples, evenly spread. They have scores, and the labels of @corpus. */
HgmTrial *hgm_trial_new(const HgmExamples *examples, const HgmCorpus *corpus, guint most,
                        guint n_threads);
void hgm_trial_free(HgmTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmTrial, hgm_trial_free)

/* Labels the examples. The rest of these functions are about the last run. */
gboolean hgm_trial_run(HgmTrial *trial, const HgmGraphicalModel *model, GError **error);

/* From 0 to 1, and averaged over the datasets. */
double hgm_trial_accuracy(const HgmTrial *trial);
double hgm_trial_mean_iou(const HgmTrial *trial);

/* Fills @curve (infer/structures.h) with how often the labels were right at each score. */
void hgm_trial_calibrate(const HgmTrial *trial, float *curve);
