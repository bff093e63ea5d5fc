/* SPDX-License-Identifier: MIT */

/* The network in floats, with its gradient. Each layer is normalised by the statistics of the
 * batch in hand (Ioffe and Szegedy, "Batch Normalization"). */

#pragma once

#include "network/convolution.h"
#include "network/topology.h"

/* All the parameters are one vector, and so is their gradient. This is where a layer's lie. */
typedef struct {
  gsize weights, gains, shifts;
} HgmLayerOffsets;

/* The offsets of layer @index. Those of layer `n_layers` start at the vector's length. */
HgmLayerOffsets hgm_layer_offsets(const HgmTopology *topology, guint index);

static inline gsize hgm_parameter_count(const HgmTopology *topology) {
  return hgm_layer_offsets(topology, topology->n_layers).weights;
}

#define HGM_NORMALISER_EPSILON 1e-5F

typedef struct {
  gsize n_cells; /* in the whole batch */
  float *y, *d_y;
  float *mean, *variance; /* of each channel before normalising, in the last batch */

  /*< private >*/
  HgmConvolution *convolution;
  float *x;
} HgmTensor;

typedef struct {
  const HgmTopology *topology;
  guint batch, width, height;
  HgmTensor tensors[HGM_NETWORK_MAX_LAYERS];
  float *spare;
} HgmBackprop;

/* @width and @height are in pixels, and multiples of the topology's coarsest scale. For @exact, see
 * hgm_convolution_new(). */
HgmBackprop *hgm_backprop_new(const HgmTopology *topology, guint batch, guint width, guint height,
                              gboolean exact);
void hgm_backprop_free(HgmBackprop *backprop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmBackprop, hgm_backprop_free)

/* From tensor 0's @y, which the caller fills, computes every other @y. */
void hgm_backprop_forward(HgmBackprop *backprop, const float *parameters);

/* From the head's @d_y, which the caller fills after a forward pass, writes @gradient. */
void hgm_backprop_backward(HgmBackprop *backprop, const float *parameters, float *gradient);
