/* SPDX-License-Identifier: MIT */

/* A network's whole training: from random weights or a checkpoint to the network in 8 bits. */

#pragma once

#include "base/training.h"
#include "network/learner.h"

typedef struct {
  HgmTopology topology;
  HgmSchedule schedule;
  HgmPasting pasting;
} HgmCourse;

/* Floating, of HGM_NETWORK_TYPE. */
GVariant *hgm_course_take(const HgmCourse *course, const HgmCorpus *corpus,
                          const HgmTraining *training, GError **error);
