/* SPDX-License-Identifier: MIT */

/* From the floats that training finds to the network in 8 bits (network/network.h). */

#pragma once

#include "network/backprop.h"

/* What the layers of a trained network are seen to do. Starts as zeros. */
typedef struct {
  guint n_batches;
  struct {
    double sum[HGM_NETWORK_MAX_CHANNELS],
        squares[HGM_NETWORK_MAX_CHANNELS]; /* before normalising */
    double peaks;                          /* of the output */
  } layers[HGM_NETWORK_MAX_LAYERS];
} HgmActivity;

/* Adds the batch that @backprop has just run forwards. */
void hgm_activity_add(HgmActivity *activity, const HgmBackprop *backprop);

/* Floating, of HGM_NETWORK_TYPE. */
GVariant *hgm_quantise(const HgmTopology *topology, const float *parameters,
                       const HgmActivity *activity);
