/* SPDX-License-Identifier: MIT */

/* A trained network, in 8 bits. A layer computes
 *
 *     y = clamp(scale * convolve(source) + bias + carry * other, 0, 255),
 *
 * and the head turns the last layer's bytes into log-odds, in floats. */

#pragma once

#include "base/matrix.h"
#include "base/method.h"
#include "base/workspace.h"
#include "network/input.h"
#include "network/topology.h"

/* The number of classes; the weights, scales and biases of each layer in turn; each layer's carry;
 * and the head. */
#define HGM_NETWORK_TYPE "(uay" HGM_FLOATS_TYPE HGM_FLOATS_TYPE HGM_FLOATS_TYPE HGM_FLOATS_TYPE ")"

#define HGM_NETWORK_MAX_WEIGHT 63

typedef struct {
  const gint8 *weights;
  const float *scales, *biases;
  float carry;
} HgmQuantisedLayer;

typedef struct {
  guint serial; /* unique in the process */
  HgmTopology topology;
  HgmQuantisedLayer layers[HGM_NETWORK_MAX_LAYERS];
  /* A padded row of classes for each channel of the last layer, and then one of biases. */
  HgmMatrix head;
} HgmNetwork;

/* @lines describe the layers (network/topology.h). @learned must outlive @network. */
gboolean hgm_network_load(HgmNetwork *network, const char *const *lines, GVariant *learned,
                          GError **error);

/* The output of each layer but the head, which lasts until the workspace next runs a network. */
const guint8 *const *hgm_network_run(const HgmNetwork *network, const HgmImage *image,
                                     HgmWorkspace *workspace);
