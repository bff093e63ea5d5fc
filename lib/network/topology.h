/* SPDX-License-Identifier: MIT */

/* The one description of a network, which serves training and running alike.
 *
 * Every layer is  y = relu(normalise(convolve(source)) + other),  and is one line of a recipe:
 *
 *     name = SOURCE 3x3/2 CHANNELS + OTHER
 *
 * The kernel is 1x1 or 3x3; `/2` halves the resolution; `+ OTHER` is optional, and names an
 * earlier layer with as many channels, at this resolution or at half of it. The first source is
 * `input` (network/input.h). Tensors are laid out as [picture][row][column][channel]. */

#pragma once

#include <glib.h>

#define HGM_NETWORK_MAX_LAYERS 64
#define HGM_NETWORK_MAX_CHANNELS 512
#define HGM_NETWORK_MAX_SCALE 64
#define HGM_NO_LAYER G_MAXUINT

typedef struct {
  char name[32];
  guint source, other; /* indices of earlier layers; @other may be HGM_NO_LAYER */
  guint kernel, stride;
  guint channels; /* a multiple of 16 */
  guint scale;    /* picture pixels along the side of one cell */
} HgmLayer;

typedef struct {
  guint n_layers;
  /* Layer 0 is the input. The last is the head: a 1x1 convolution with a bias and nothing else,
   * which turns the recipe's last layer into a log-odds for each class. */
  HgmLayer layers[HGM_NETWORK_MAX_LAYERS];
  guint n_classes;
  guint coarsest; /* the largest scale; training crops are a multiple of it */
} HgmTopology;

/* Reads @lines, each `name=definition`, and appends the head. */
gboolean hgm_topology_parse(HgmTopology *topology, const char *const *lines, guint n_classes,
                            GError **error);

/* The index of the layer called @name, or HGM_NO_LAYER. */
guint hgm_topology_find(const HgmTopology *topology, const char *name);

/* Weights for each of the layer's output channels, laid out as [row][column][source channel]. */
static inline guint hgm_topology_fan_in(const HgmTopology *topology, guint index) {
  const HgmLayer *layer = &topology->layers[index];
  return layer->kernel * layer->kernel * topology->layers[layer->source].channels;
}

/* How many of the layer's cells cover @pixels. */
static inline guint hgm_layer_cells(const HgmLayer *layer, guint pixels) {
  return (pixels + layer->scale - 1) / layer->scale;
}

static inline guint hgm_topology_head(const HgmTopology *topology) {
  return topology->n_layers - 1;
}
