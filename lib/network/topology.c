/* SPDX-License-Identifier: MIT */

#include "network/topology.h"

#include "base/matrix.h"
#include "hgm/error.h"
#include "network/input.h"

/* For each pixel of the picture. The street network needs 3,700 and 17. */
#define MAX_PRODUCTS 200000
#define MAX_VALUES 256

guint hgm_topology_find(const HgmTopology *topology, const char *name) {
  for (guint i = 0; i < topology->n_layers; i++)
    if (g_ascii_strcasecmp(topology->layers[i].name, name) == 0)
      return i;
  return HGM_NO_LAYER;
}

static gboolean find_earlier(const HgmTopology *topology, const char *name, guint *index,
                             GError **error) {
  *index = hgm_topology_find(topology, name);
  return *index != HGM_NO_LAYER ||
         hgm_fail(error, HGM_ERROR_INVALID, "no earlier layer is called %s.", name);
}

static gboolean check_other(const HgmTopology *topology, const HgmLayer *layer, GError **error) {
  const HgmLayer *other = &topology->layers[layer->other];
  return (other->channels == layer->channels &&
          (other->scale == layer->scale || other->scale == 2 * layer->scale)) ||
         hgm_fail(error, HGM_ERROR_INVALID,
                  "%s must have as many channels, at the same resolution or half of it.",
                  other->name);
}

static gboolean parse_layer(const HgmTopology *topology, const char *line, HgmLayer *layer,
                            GError **error) {
  enum {
    NAME = 1,
    SOURCE,
    KERNEL,
    HALVED,
    CHANNELS,
    OTHER
  };
  g_auto(GStrv) fields = g_regex_split_simple(
      "^([a-z0-9_-]{1,31})=([a-z0-9_-]+)\\s+([13])x\\3(/2|)\\s+([0-9]{1,4})\\s*(?:\\+\\s*(\\S+))?$",
      line, G_REGEX_CASELESS, 0);
  if (g_strv_length(fields) <= CHANNELS)
    return hgm_fail(error, HGM_ERROR_INVALID, "expected a line like `name = source 3x3/2 48`.");
  if (hgm_topology_find(topology, fields[NAME]) != HGM_NO_LAYER)
    return hgm_fail(error, HGM_ERROR_INVALID, "another layer has that name.");

  *layer = (HgmLayer){.other = HGM_NO_LAYER,
                      .kernel = (guint)g_ascii_digit_value(*fields[KERNEL]),
                      .stride = *fields[HALVED] ? 2 : 1,
                      .channels = (guint)g_ascii_strtoull(fields[CHANNELS], NULL, 10)};
  g_strlcpy(layer->name, fields[NAME], sizeof layer->name);
  if (!find_earlier(topology, fields[SOURCE], &layer->source, error))
    return FALSE;
  layer->scale = topology->layers[layer->source].scale * layer->stride;
  if (layer->channels == 0 || layer->channels % 16 || layer->channels > HGM_NETWORK_MAX_CHANNELS)
    return hgm_fail(error, HGM_ERROR_INVALID, "channels must be a multiple of 16, up to %d.",
                    HGM_NETWORK_MAX_CHANNELS);
  if (layer->scale > HGM_NETWORK_MAX_SCALE)
    return hgm_fail(error, HGM_ERROR_LIMIT, "its cells are over %d pixels wide.",
                    HGM_NETWORK_MAX_SCALE);
  if (!fields[OTHER] || !*fields[OTHER])
    return TRUE;
  return find_earlier(topology, fields[OTHER], &layer->other, error) &&
         check_other(topology, layer, error);
}

static gboolean check_cost(const HgmTopology *topology, GError **error) {
  double products = 0, values = 0;
  for (guint i = 1; i < topology->n_layers; i++) {
    const HgmLayer *layer = &topology->layers[i];
    const double per_pixel = (double)layer->channels / (layer->scale * layer->scale);
    values += per_pixel;
    products += per_pixel * hgm_topology_fan_in(topology, i);
  }
  return (products <= MAX_PRODUCTS && values <= MAX_VALUES) ||
         hgm_fail(error, HGM_ERROR_LIMIT,
                  "a network takes at most %d multiply-adds and %d values for each pixel.",
                  MAX_PRODUCTS, MAX_VALUES);
}

gboolean hgm_topology_parse(HgmTopology *topology, const char *const *lines, guint n_classes,
                            GError **error) {
  *topology = (HgmTopology){
      .n_layers = 1,
      .layers = {{.name = "input", .channels = HGM_INPUT_CHANNELS, .scale = HGM_INPUT_SCALE}},
      .n_classes = n_classes};
  for (; *lines; lines++) {
    if (topology->n_layers == HGM_NETWORK_MAX_LAYERS - 1)
      return hgm_fail(error, HGM_ERROR_LIMIT, "a network has at most %d layers.",
                      HGM_NETWORK_MAX_LAYERS - 2);
    HgmLayer *layer = &topology->layers[topology->n_layers];
    if (!parse_layer(topology, *lines, layer, error)) {
      g_prefix_error(error, "layer `%s`: ", *lines);
      return FALSE;
    }
    topology->coarsest = MAX(topology->coarsest, layer->scale);
    topology->n_layers++;
  }
  if (topology->n_layers == 1)
    return hgm_fail(error, HGM_ERROR_INVALID, "the network has no layers. List them in [layers].");

  const guint last = topology->n_layers++ - 1;
  topology->layers[last + 1] = (HgmLayer){.source = last,
                                          .other = HGM_NO_LAYER,
                                          .kernel = 1,
                                          .stride = 1,
                                          .channels = hgm_padded(n_classes),
                                          .scale = topology->layers[last].scale};
  return check_cost(topology, error);
}
