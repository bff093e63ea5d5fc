/* SPDX-License-Identifier: MIT */

/* Learned features: the channels of a small convolutional network, averaged over each region, and
 * the margins between the classes that the network itself reads from that average. */

#include "network/network.h"

#include "base/classes.h"
#include "features/feature-set.h"
#include "hgm/error.h"
#include "network/course.h"
#include "network/pooling-kernels.h"

typedef struct {
  GStrv layers;
  GStrv pooled; /* the layers that are averaged, besides the last */
  char *pasted, *recoloured;
  HgmSchedule schedule;

  HgmNetwork network;
  guint pooled_layers[HGM_NETWORK_MAX_LAYERS], n_pooled; /* the last layer first */
  guint n_channels;
} Network;

static const HgmParam params[] = {
    {"layers", HGM_PARAM_GROUP, offsetof(Network, layers)},
    {"pooled", HGM_PARAM_NAMES, offsetof(Network, pooled)},
    {"pasted", HGM_PARAM_TEXT, offsetof(Network, pasted)},
    {"recoloured", HGM_PARAM_TEXT, offsetof(Network, recoloured)},
    {"steps", HGM_PARAM_UINT, offsetof(Network, schedule.steps), "20000", 1, 1e7},
    {"groups", HGM_PARAM_UINT, offsetof(Network, schedule.groups), "2", 1, 64},
    {"crop-width", HGM_PARAM_UINT, offsetof(Network, schedule.crop_width), "320", 16, 1024},
    {"crop-height", HGM_PARAM_UINT, offsetof(Network, schedule.crop_height), "256", 16, 1024},
    {"rate", HGM_PARAM_FLOAT, offsetof(Network, schedule.rate), "0.004", 0, 1},
    {"decay", HGM_PARAM_FLOAT, offsetof(Network, schedule.decay), "0.08", 0, 1},
    {NULL},
};

static gboolean find_pooled(const HgmTopology *topology, GStrv names, guint *layers, guint *n,
                            GError **error) {
  *n = 0;
  layers[(*n)++] = hgm_topology_head(topology) - 1;
  for (; *names; names++) {
    const guint layer = hgm_topology_find(topology, *names);
    if (layer >= hgm_topology_head(topology))
      return hgm_fail(error, HGM_ERROR_NOT_FOUND, "pooled: no layer is called %s.", *names);
    if (layer != layers[0] && !g_strv_contains((const char *const *)names + 1, *names))
      layers[(*n)++] = layer;
  }
  return TRUE;
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  Network *self = data;
  const HgmTopology *topology = &self->network.topology;
  if (!hgm_network_load(&self->network, (const char *const *)self->layers, learned, error) ||
      !find_pooled(topology, self->pooled, self->pooled_layers, &self->n_pooled, error))
    return FALSE;
  for (guint i = 0; i < self->n_pooled; i++)
    self->n_channels += topology->layers[self->pooled_layers[i]].channels;
  return TRUE;
}

static guint count(gconstpointer data) {
  const Network *self = data;
  return self->n_channels + self->network.topology.n_classes;
}

static void describe(gconstpointer data, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const Network *self = data;
  const HgmPoolingKernels *kernels = hgm_pooling_kernels();
  const guint8 *const *outputs = hgm_network_run(&self->network, image, workspace);
  HgmMatrix means = *columns;
  for (guint i = 0; i < self->n_pooled; i++) {
    const HgmLayer *layer = &self->network.topology.layers[self->pooled_layers[i]];
    const gsize row_size = (gsize)(hgm_layer_cells(layer, image->width) + 1) * layer->channels;
    float *sums = hgm_scratch0(workspace, float, (gsize)columns->n_rows * layer->channels);
    kernels->pool(layer, outputs[self->pooled_layers[i]], hierarchy,
                  hgm_scratch(workspace, float, 2 * row_size), sums);
    means.n_columns = layer->channels;
    kernels->average(hierarchy, sums, &means);
    means.values += layer->channels;
  }
  kernels->margins(&self->network.head, columns, self->n_channels);
}

static GVariant *learn(gconstpointer data, const HgmCorpus *corpus, const HgmClasses *classes,
                       const HgmTraining *training, GError **error) {
  const Network *self = data;
  HgmTopology topology;
  guint pooled[HGM_NETWORK_MAX_LAYERS], n_pooled;
  HgmPasting pasting = {{0}};
  if (!hgm_topology_parse(&topology, (const char *const *)self->layers, corpus->n_classes, error) ||
      !find_pooled(&topology, self->pooled, pooled, &n_pooled, error) ||
      (*self->pasted && !hgm_classes_choose(classes, self->pasted, pasting.pasted, error)) ||
      (*self->recoloured &&
       !hgm_classes_choose(classes, self->recoloured, pasting.recoloured, error)))
    return NULL;
  if (self->schedule.crop_width % topology.coarsest ||
      self->schedule.crop_height % topology.coarsest) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
                "crop-width and crop-height must be multiples of %u.", topology.coarsest);
    return NULL;
  }
  return hgm_network_train(&topology, &self->schedule, corpus, &pasting, training, error);
}

const HgmFeatureSet hgm_network_features = {
    {"network", sizeof(Network), params, HGM_NETWORK_TYPE, load},
    count,
    describe,
    learn,
};
