/* SPDX-License-Identifier: MIT */

/* Trains a network from scratch on augmented crops. A step depends only on the seed and its own
 * number, so a run that is resumed, or has other threads, ends with the same weights. */

#pragma once

#include "network/backprop.h"
#include "network/exercises.h"
#include "network/optimiser.h"

/* The rate is steady at first, and falls to zero over this share of the steps. */
#define HGM_DECAYING_PART 0.6F

typedef struct {
  guint steps;
  guint groups; /* in a batch; each is normalised by itself, and is one thread's work */
  guint crop_width, crop_height;
  float rate, decay;
} HgmSchedule;

typedef struct _HgmLearner HgmLearner;

/* The arguments must outlive the learner. */
HgmLearner *hgm_learner_new(const HgmTopology *topology, const HgmSchedule *schedule,
                            const HgmExercises *exercises);
void hgm_learner_free(HgmLearner *learner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLearner, hgm_learner_free)

/* Takes the optimiser's next step, and returns the loss before it. */
double hgm_learner_step(HgmLearner *learner, HgmOptimiser *optimiser, guint n_threads);

/* Runs the network forwards on the @index-th group of crops. The result lasts until the learner is
 * next used. */
const HgmBackprop *hgm_learner_probe(HgmLearner *learner, const float *parameters, guint index);
