/* SPDX-License-Identifier: MIT */

/* Learned features, from a small convolutional network. Its last layer is averaged over each
 * region, and gives the margins between the network's own classes. The `pooled` layers' averages
 * follow: they let a forest learn other classes, but make it depend more on the look of its
 * pictures. */

#include "network/network.h"

#include <string.h>

#include "base/classes.h"
#include "features/feature-set.h"
#include "hgm/error.h"
#include "network/course.h"
#include "network/pooling-kernels.h"

typedef struct {
  GStrv layers;
  GStrv pooled;
  char *pasted, *recoloured;
  HgmSchedule schedule;

  HgmNetwork network;
  guint pooled_layers[HGM_NETWORK_MAX_LAYERS], n_pooled;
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
  for (; *names; names++) {
    const guint layer = hgm_topology_find(topology, *names);
    if (layer >= hgm_topology_head(topology))
      return hgm_fail(error, HGM_ERROR_NOT_FOUND, "pooled: no layer is called %s.", *names);
    if (!g_strv_contains((const char *const *)names + 1, *names))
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

/* Fills as many of @means' columns as @layer has channels. */
static void pool(const HgmLayer *layer, const guint8 *cells, const HgmHierarchy *hierarchy,
                 HgmWorkspace *workspace, HgmMatrix means) {
  const gsize row_size = (gsize)(hgm_layer_cells(layer, hierarchy->width) + 1) * layer->channels;
  float *sums = hgm_scratch0(workspace, float, (gsize)means.n_rows * layer->channels);
  hgm_pooling_kernels()->pool(layer, cells, hierarchy, hgm_scratch(workspace, float, 2 * row_size),
                              sums);
  means.n_columns = layer->channels;
  hgm_pooling_kernels()->average(hierarchy, sums, &means);
}

static void describe(gconstpointer data, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const Network *self = data;
  const HgmTopology *topology = &self->network.topology;
  const guint8 *const *outputs = hgm_network_run(&self->network, image, workspace);
  const guint last = hgm_topology_head(topology) - 1;
  HgmMatrix last_means = {0}, rest = *columns;
  rest.values += topology->n_classes;
  for (const guint *i = self->pooled_layers; i < self->pooled_layers + self->n_pooled; i++) {
    pool(&topology->layers[*i], outputs[*i], hierarchy, workspace, rest);
    last_means = *i == last ? rest : last_means;
    rest.values += topology->layers[*i].channels;
  }
  if (!last_means.values) {
    const guint n = topology->layers[last].channels;
    last_means = (HgmMatrix){columns->n_rows, n, n,
                             hgm_scratch(workspace, float, (gsize)n * columns->n_rows)};
    pool(&topology->layers[last], outputs[last], hierarchy, workspace, last_means);
  }
  hgm_pooling_kernels()->margins(&self->network.head, &last_means, columns);
}

static gboolean read_pasting(const Network *self, const HgmClasses *classes, HgmPasting *pasting,
                             GError **error) {
  *pasting = (HgmPasting){{0}};
  return (!*self->pasted || hgm_classes_choose(classes, self->pasted, pasting->pasted, error)) &&
         (!*self->recoloured ||
          hgm_classes_choose(classes, self->recoloured, pasting->recoloured, error));
}

static gboolean read_course(const Network *self, const HgmClasses *classes, HgmCourse *course,
                            GError **error) {
  guint pooled[HGM_NETWORK_MAX_LAYERS], n_pooled;
  course->schedule = self->schedule;
  if (!hgm_topology_parse(&course->topology, (const char *const *)self->layers,
                          hgm_classes_get_count(classes), error) ||
      !find_pooled(&course->topology, self->pooled, pooled, &n_pooled, error) ||
      !read_pasting(self, classes, &course->pasting, error))
    return FALSE;
  const guint coarsest = course->topology.coarsest;
  return (course->schedule.crop_width % coarsest == 0 &&
          course->schedule.crop_height % coarsest == 0) ||
         hgm_fail(error, HGM_ERROR_INVALID, "crop-width and crop-height must be multiples of %u.",
                  coarsest);
}

static GVariant *learn(gconstpointer self, const HgmCorpus *corpus, const HgmClasses *classes,
                       const HgmTraining *training, GError **error) {
  HgmCourse course;
  return read_course(self, classes, &course, error)
             ? hgm_course_take(&course, corpus, training, error)
             : NULL;
}

static gboolean vary(gconstpointer self, const HgmCorpus *corpus, const HgmClasses *classes,
                     guint64 seed, guint n, HgmCorpus *to, GError **error) {
  HgmPasting pasting;
  if (!read_pasting(self, classes, &pasting, error))
    return FALSE;
  g_autoptr(HgmAugmenter) augmenter = hgm_augmenter_new(corpus, &pasting);
  const HgmImage *first = hgm_corpus_sample(corpus, 0)->image;
  for (guint i = 0; i < n; i++) {
    HgmRandom random = hgm_random_stream(~seed, i);
    hgm_corpus_add(
        to, hgm_augmenter_crop(augmenter, (float)i / (float)n, first->width, first->height, &random)
                .sample);
  }
  return TRUE;
}

static void excuse(gconstpointer self, const HgmClasses *classes, guint8 *excused) {
  HgmPasting pasting;
  read_pasting(self, classes, &pasting, NULL);
  memcpy(excused, pasting.recoloured, HGM_MAX_CLASSES);
}

const HgmFeatureSet hgm_network_features = {
    {"network", sizeof(Network), params, HGM_NETWORK_TYPE, load},
    count,
    describe,
    learn,
    vary,
    excuse,
};
