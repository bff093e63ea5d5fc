/* SPDX-License-Identifier: MIT */

#include "network/network.h"

#include <string.h>

#include "hgm/classes.h"
#include "hgm/error.h"
#include "network/convolution.h"
#include "network/tensor-kernels.h"

#define MAX_FACTOR 1e6F

static gboolean load_layers(HgmNetwork *network, GVariant *learned, GError **error) {
  const HgmTopology *topology = &network->topology;
  const guint head = hgm_topology_head(topology);
  gsize n_weights = 0, n_outputs = 0, n_stored;
  for (guint i = 1; i < head; i++) {
    n_weights += (gsize)topology->layers[i].channels * hgm_topology_fan_in(topology, i);
    n_outputs += topology->layers[i].channels;
  }
  const gint8 *weights = hgm_unpack_array(learned, 1, 1, &n_stored);
  gboolean fit = n_stored == n_weights;
  for (gsize i = 0; i < n_stored; i++)
    fit &= ABS(weights[i]) <= HGM_NETWORK_MAX_WEIGHT;
  if (!fit)
    return hgm_fail(error, HGM_ERROR_INVALID, "its weights do not match its layers.");

  const float *scales = hgm_unpack_floats(learned, 2, n_outputs, MAX_FACTOR, error);
  const float *biases = scales ? hgm_unpack_floats(learned, 3, n_outputs, MAX_FACTOR, error) : NULL;
  const float *carries = biases ? hgm_unpack_floats(learned, 4, head - 1, MAX_FACTOR, error) : NULL;
  if (!carries)
    return FALSE;
  for (guint i = 1; i < head; i++) {
    const HgmLayer *layer = &topology->layers[i];
    network->layers[i] = (HgmQuantisedLayer){weights, scales, biases,
                                             layer->other == HGM_NO_LAYER ? 0 : carries[i - 1]};
    weights += (gsize)layer->channels * hgm_topology_fan_in(topology, i);
    scales += layer->channels;
    biases += layer->channels;
  }
  return TRUE;
}

gboolean hgm_network_load(HgmNetwork *network, const char *const *lines, GVariant *learned,
                          GError **error) {
  static gint last_serial;
  network->serial = (guint)g_atomic_int_add(&last_serial, 1);
  guint32 n_classes;
  g_variant_get_child(learned, 0, "u", &n_classes);
  if (n_classes == 0 || n_classes > HGM_MAX_CLASSES)
    return hgm_fail(error, HGM_ERROR_INVALID, "it cannot have %u classes.", n_classes);
  if (!hgm_topology_parse(&network->topology, lines, n_classes, error) ||
      !load_layers(network, learned, error))
    return FALSE;
  HgmMatrix *head = &network->head;
  *head = (HgmMatrix){
      hgm_topology_fan_in(&network->topology, hgm_topology_head(&network->topology)) + 1, n_classes,
      hgm_padded(n_classes)};
  head->values =
      (float *)hgm_unpack_floats(learned, 5, (gsize)head->n_rows * head->stride, MAX_FACTOR, error);
  return head->values != NULL;
}

/* A network, compiled for one size of picture. */
typedef struct {
  struct {
    guint serial, width, height, n_threads;
  } key;
  HgmConvolution *convolutions[HGM_NETWORK_MAX_LAYERS];
  guint8 *outputs[HGM_NETWORK_MAX_LAYERS];
} Program;

static gsize output_size(const HgmLayer *layer, const HgmImage *image) {
  return (gsize)hgm_layer_cells(layer, image->width) * hgm_layer_cells(layer, image->height) *
         layer->channels;
}

static void program_free(gpointer data) {
  Program *program = data;
  for (guint i = 0; i < HGM_NETWORK_MAX_LAYERS; i++) {
    g_clear_pointer(&program->convolutions[i], hgm_convolution_free);
    g_aligned_free(program->outputs[i]);
  }
  g_free(program);
}

static void compile(Program *program, const HgmNetwork *network, const HgmImage *image) {
  const HgmTopology *topology = &network->topology;
  for (guint i = 0; i < hgm_topology_head(topology); i++) {
    const HgmLayer *layer = &topology->layers[i], *source = &topology->layers[layer->source];
    const HgmQuantisedLayer *numbers = &network->layers[i];
    program->outputs[i] =
        g_aligned_alloc(output_size(layer, image) + HGM_ALIGNMENT, 1, HGM_ALIGNMENT);
    if (i > 0)
      program->convolutions[i] = hgm_convolution_new_quantised(
          &(HgmConvolutionShape){1, hgm_layer_cells(source, image->width),
                                 hgm_layer_cells(source, image->height), source->channels,
                                 layer->channels, layer->kernel, layer->stride},
          numbers->weights, numbers->scales, numbers->biases, numbers->carry,
          program->key.n_threads);
  }
}

static const Program *find_program(const HgmNetwork *network, const HgmImage *image,
                                   HgmWorkspace *workspace) {
  const Program wanted = {
      {network->serial, image->width, image->height, hgm_workspace_threads(workspace)}};
  Program *program = g_datalist_get_data(hgm_workspace_cache(workspace), "hgm-network");
  if (program && memcmp(&program->key, &wanted.key, sizeof wanted.key) == 0)
    return program;
  program = g_memdup2(&wanted, sizeof wanted);
  g_datalist_set_data_full(hgm_workspace_cache(workspace), "hgm-network", program, program_free);
  compile(program, network, image);
  return program;
}

/* A convolution adds to what its output holds. */
static void start_from(const guint8 *values, const HgmLayer *other, const HgmLayer *layer,
                       const HgmImage *image, HgmWorkspace *workspace, guint8 *output) {
  const guint columns = hgm_layer_cells(layer, image->width);
  if (other->scale == layer->scale)
    memcpy(output, values, output_size(layer, image));
  else
    hgm_tensor_kernels()->enlarge_bytes(
        values, columns, hgm_layer_cells(layer, image->height), layer->channels,
        hgm_scratch(workspace, guint16, (columns / 2 + 3) * layer->channels), output);
}

const guint8 *const *hgm_network_run(const HgmNetwork *network, const HgmImage *image,
                                     HgmWorkspace *workspace) {
  const HgmTopology *topology = &network->topology;
  const Program *program = find_program(network, image, workspace);
  guint8 *const *outputs = program->outputs;
  hgm_input_pack(image, 0, 1, outputs[0]);
  for (guint i = 1; i < hgm_topology_head(topology); i++) {
    const HgmLayer *layer = &topology->layers[i];
    if (layer->other != HGM_NO_LAYER)
      start_from(outputs[layer->other], &topology->layers[layer->other], layer, image, workspace,
                 outputs[i]);
    hgm_convolution_run(program->convolutions[i], outputs[layer->source], outputs[i]);
  }
  return (const guint8 *const *)outputs;
}
