/* SPDX-License-Identifier: MIT */

#include "infer/sampler.h"

#include <string.h>

#include "base/dense-kernels.h"
#include "infer/graph-kernels.h"

HgmSampler hgm_sampler_on(const HgmGraph *graph, HgmWorkspace *workspace) {
  HgmSampler sampler = {
      .graph = *graph,
      .base = graph->unary,
      .inputs = hgm_scratch(workspace, float, HGM_MAX_PATTERN_INPUTS),
      .units = hgm_scratch(workspace, float, HGM_MAX_PATTERN_UNITS),
      .costs = hgm_scratch(workspace, float, graph->stride),
  };
  sampler.graph.unary = hgm_scratch(workspace, float, (gsize)graph->n_nodes * graph->stride);
  return sampler;
}

static void draw_units(const HgmSampler *sampler, const HgmPattern *pattern, const guint8 *labels,
                       HgmRandom *random) {
  const HgmGraph *graph = &sampler->graph;
  hgm_pattern_respond(pattern, labels, sampler->inputs, sampler->units);
  for (guint unit = 0; unit < pattern->weights->n_rows; unit++)
    sampler->units[unit] = (float)hgm_random_chance(random, hgm_sigmoid(sampler->units[unit]));

  hgm_dense_kernels()->multiply_back(pattern->weights, sampler->units, sampler->inputs);
  for (const HgmSite *site = pattern->sites; site < pattern->sites + pattern->n_sites; site++) {
    float *restrict unary = graph->unary + (gsize)site->node * graph->stride;
    const float *restrict pull = sampler->inputs + site->column;
    const float share = pattern->strength * site->share;
    for (guint label = 0; label < graph->n_labels; label++)
      unary[label] -= share * pull[label];
  }
}

static guint8 draw_label(const float *chances, guint n_labels, HgmRandom *random) {
  float left = hgm_random_uniform(random, 0, 1);
  guint8 label = 0;
  for (guint i = 0; i + 1 < n_labels; i++)
    label += (left -= chances[i]) >= 0;
  return label;
}

void hgm_sampler_sweep(const HgmSampler *sampler, guint8 *labels, HgmRandom *random,
                       float *marginals) {
  const HgmGraph *graph = &sampler->graph;
  const HgmGraphKernels *kernels = hgm_graph_kernels();
  memcpy(graph->unary, sampler->base, (gsize)graph->n_nodes * graph->stride * sizeof(float));
  for (guint i = 0; i < graph->patterns->len; i++)
    draw_units(sampler, &g_array_index(graph->patterns, HgmPattern, i), labels, random);

  float *chances = sampler->costs;
  for (guint node = 0; node < graph->n_nodes; node++) {
    kernels->condition(graph, node, labels, NULL, chances);
    for (guint label = 0; label < graph->n_labels; label++)
      chances[label] = -chances[label];
    hgm_softmax(chances, graph->n_labels);
    labels[node] = draw_label(chances, graph->n_labels, random);
    for (guint label = 0; marginals && label < graph->n_labels; label++)
      marginals[(gsize)node * graph->stride + label] += chances[label];
  }
}
