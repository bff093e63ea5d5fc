/* SPDX-License-Identifier: MIT */

/* Labelled pictures in memory, at analysis size, as every learner sees them.
 *
 * Datasets name different classes, so a pixel's label is a set of the model's classes: CamVid's
 * `building` is building, window or door. Label c, for c < n_classes, is the set of class c alone;
 * larger sets follow. */

#pragma once

#include "base/image.h"
#include "hgm/classes.h"

#define HGM_MAX_LABELS 255
#define HGM_UNLABELLED 255

typedef struct {
  HgmImage *image;
  guint8 *truth; /* a label for each of the image's pixels, or HGM_UNLABELLED */
  guint dataset;
} HgmSample;

typedef struct {
  guint n_classes, n_labels, n_datasets;
  guint8 members[HGM_MAX_LABELS][HGM_MAX_CLASSES]; /* 1 where the label allows the class */
  GArray *samples;                                 /* of HgmSample, a dataset after another */
} HgmCorpus;

/* Has the labels of single classes, and no pictures. */
HGM_API HgmCorpus *hgm_corpus_new(guint n_classes);
HgmCorpus *hgm_corpus_copy(const HgmCorpus *corpus);
HGM_API void hgm_corpus_free(HgmCorpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmCorpus, hgm_corpus_free)

/* The label for the set @members (a 0 or 1 for each class), added if it is new. HGM_UNLABELLED if
 * the set is empty or there is no room for it. */
guint hgm_corpus_label(HgmCorpus *corpus, const guint8 *members);

/* Takes over what @sample owns. */
void hgm_corpus_add(HgmCorpus *corpus, HgmSample sample);

static inline const HgmSample *hgm_corpus_sample(const HgmCorpus *corpus, guint index) {
  return &g_array_index(corpus->samples, HgmSample, index);
}

void hgm_sample_clear(HgmSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmSample, hgm_sample_clear)
