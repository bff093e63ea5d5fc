/* SPDX-License-Identifier: MIT */

/* A network's whole training: from random weights or a checkpoint to the network in 8 bits. */

#pragma once

#include "base/training.h"
#include "network/learner.h"

/* Floating, of HGM_NETWORK_TYPE. */
GVariant *hgm_network_train(const HgmTopology *topology, const HgmSchedule *schedule,
                            const HgmCorpus *corpus, const HgmPasting *pasting,
                            const HgmTraining *training, GError **error);
