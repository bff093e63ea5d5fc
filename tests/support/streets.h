/* SPDX-License-Identifier: MIT */

/* Small corpora of drawn streets, and models trained on them. */

#pragma once

#include "render/street.h"
#include "train/trainer.h"

/* The thirteen classes of the drawn street, named `a` to `m`. */
HgmClasses *streets_classes(void);

HgmSample streets_sample(const HgmStreetView *view, guint dataset);

/* Adds @n pictures of 160x120 to @corpus, from @first_seed on. */
void streets_add(HgmCorpus *corpus, guint first_seed, guint n, guint dataset);
HgmCorpus *streets_corpus(guint first_seed, guint n);

/* Trains @recipe, the text of one, on @corpus. NULL with @error if that fails. */
HgmModel *streets_train(const char *recipe, const HgmCorpus *corpus, const HgmTraining *training,
                        GError **error);

/* Every stage, on one picture. @structure may be NULL. */
HgmScene *streets_label(HgmModel *model, const HgmSample *sample, const char *structure,
                        guint n_threads);

/* The share of the pixels of @corpus that get their true class. */
double streets_accuracy(HgmModel *model, const HgmCorpus *corpus, const char *structure);
