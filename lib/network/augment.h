/* SPDX-License-Identifier: MIT */

/* Endless variations on a corpus: crops at random scales, tilts and colours, mirrored half the
 * time, often centred on a rare class, with things from other pictures pasted in. */

#pragma once

#include "base/corpus.h"
#include "base/random.h"

typedef struct _HgmAugmenter HgmAugmenter;

/* What is done with each class. A recoloured one, such as people, comes in any colour: it is pasted
 * more often, and dyed. */
typedef struct {
  guint8 pasted[HGM_UNLABELLED + 1], recoloured[HGM_UNLABELLED + 1];
} HgmPasting;

/* The arguments must outlive the augmenter, which threads may share. */
HgmAugmenter *hgm_augmenter_new(const HgmCorpus *corpus, const HgmPasting *pasting);
void hgm_augmenter_free(HgmAugmenter *augmenter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmAugmenter, hgm_augmenter_free)

/* The share of the labelled pixels of @dataset that have @label. */
float hgm_augmenter_share(const HgmAugmenter *augmenter, guint dataset, guint label);

typedef struct {
  HgmSample sample;
  float top, bottom; /* where its first and last rows lie, as heights in the picture */
} HgmCrop;

/* A new crop of @width x @height pixels. @pick, from 0 to 1, chooses the dataset: spread the picks
 * of a batch evenly, and it holds the datasets in their proportions. */
HgmCrop hgm_augmenter_crop(const HgmAugmenter *augmenter, float pick, guint width, guint height,
                           HgmRandom *random);
