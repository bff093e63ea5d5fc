/* SPDX-License-Identifier: MIT */

/* What a network learns from: numbered groups of crops, as input cells, and the loss that goes with
 * each dataset. A group depends only on the seed and its number, and threads may draw at once. */

#pragma once

#include "network/augment.h"
#include "network/loss.h"

/* A group has this many crops, and holds the datasets in their proportions. */
#define HGM_GROUP_SIZE 4

typedef struct {
  HgmAugmenter *augmenter;
  HgmLoss *losses; /* one for each dataset */
  guint64 seed;
} HgmExercises;

/* The arguments must outlive the result. */
HgmExercises hgm_exercises_new(const HgmCorpus *corpus, const HgmPasting *pasting, guint64 seed);
void hgm_exercises_clear(HgmExercises *exercises);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmExercises, hgm_exercises_clear)

/* Fills @samples, which the caller clears, and their @cells (network/input.h), one after another.
 */
void hgm_exercises_draw(const HgmExercises *exercises, guint64 group, guint width, guint height,
                        HgmSample samples[HGM_GROUP_SIZE], guint8 *cells);
