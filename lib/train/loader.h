/* SPDX-License-Identifier: MIT */

/* From datasets on disk to a corpus in memory. */

#pragma once

#include "train/survey.h"

/* Adds the pictures of @dataset to @corpus, whose classes are @classes, at @size pixels. A class of
 * the dataset becomes the set of itself and its parts, as far as @classes has them; if it has none
 * of them, its pixels are unlabelled. */
HGM_API gboolean hgm_corpus_load(HgmCorpus *corpus, const HgmClasses *classes,
                                 const HgmDataset *dataset, guint size, const HgmTraining *training,
                                 HgmCensus *census, GError **error);
