/* SPDX-License-Identifier: MIT */

#include "network/backprop.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "network/tensor-kernels.h"

HgmLayerOffsets hgm_layer_offsets(const HgmTopology *topology, guint index) {
  gsize start = 0;
  for (guint i = 1; i < index; i++)
    start += (gsize)topology->layers[i].channels * (hgm_topology_fan_in(topology, i) + 2);
  if (index == topology->n_layers)
    return (HgmLayerOffsets){start, start, start};
  const gsize channels = topology->layers[index].channels;
  const gsize gains = start + channels * hgm_topology_fan_in(topology, index);
  return (HgmLayerOffsets){start, gains, gains + channels};
}

static float *floats_new(gsize n) {
  return g_aligned_alloc0(n, sizeof(float), HGM_ALIGNMENT);
}

HgmBackprop *hgm_backprop_new(const HgmTopology *topology, guint batch, guint width, guint height,
                              gboolean exact) {
  HgmBackprop *backprop = g_new(HgmBackprop, 1);
  *backprop = (HgmBackprop){.topology = topology, .batch = batch, .width = width, .height = height};
  gsize largest = 0;
  for (guint i = 0; i < topology->n_layers; i++) {
    const HgmLayer *layer = &topology->layers[i], *source = &topology->layers[layer->source];
    HgmTensor *tensor = &backprop->tensors[i];
    tensor->n_cells = (gsize)batch * (width / layer->scale) * (height / layer->scale);
    const gsize size = tensor->n_cells * layer->channels;
    largest = MAX(largest, size);
    tensor->y = floats_new(size);
    if (i == 0)
      continue;
    tensor->x = floats_new(size);
    tensor->d_y = floats_new(size);
    tensor->mean = floats_new(layer->channels);
    tensor->variance = floats_new(layer->channels);
    tensor->convolution = hgm_convolution_new(
        &(HgmConvolutionShape){batch, width / source->scale, height / source->scale,
                               source->channels, layer->channels, layer->kernel, layer->stride},
        exact);
  }
  backprop->spare = floats_new(largest);
  return backprop;
}

void hgm_backprop_free(HgmBackprop *backprop) {
  for (guint i = 0; i < backprop->topology->n_layers; i++) {
    HgmTensor *tensor = &backprop->tensors[i];
    g_clear_pointer(&tensor->convolution, hgm_convolution_free);
    g_aligned_free(tensor->x);
    g_aligned_free(tensor->y);
    g_aligned_free(tensor->d_y);
    g_aligned_free(tensor->mean);
    g_aligned_free(tensor->variance);
  }
  g_aligned_free(backprop->spare);
  g_free(backprop);
}

typedef void (*Resample)(const float *from, guint columns, guint rows, guint channels, float *to);

/* Applies @resample to each picture of the batch, between layer @coarse and one twice its size. */
static void resample_batch(const HgmBackprop *backprop, const HgmLayer *coarse, Resample resample,
                           const float *from, guint from_cells, float *to, guint to_cells) {
  const guint columns = backprop->width / coarse->scale, rows = backprop->height / coarse->scale;
  const gsize size = (gsize)columns * rows * coarse->channels;
  for (guint i = 0; i < backprop->batch; i++)
    resample(from + i * size * from_cells, columns, rows, coarse->channels,
             to + i * size * to_cells);
}

/* What layer @index adds before its ReLU, at its own resolution. */
static const float *addend(HgmBackprop *backprop, guint index) {
  const HgmLayer *layer = &backprop->topology->layers[index];
  if (layer->other == HGM_NO_LAYER)
    return NULL;
  const HgmLayer *other = &backprop->topology->layers[layer->other];
  if (other->scale == layer->scale)
    return backprop->tensors[layer->other].y;
  resample_batch(backprop, other, hgm_tensor_kernels()->enlarge, backprop->tensors[layer->other].y,
                 1, backprop->tensors[index].y, 4);
  return backprop->tensors[index].y;
}

void hgm_backprop_forward(HgmBackprop *backprop, const float *parameters) {
  const HgmTensorKernels *kernels = hgm_tensor_kernels();
  const HgmTopology *topology = backprop->topology;
  for (guint i = 1; i < topology->n_layers; i++) {
    const HgmLayer *layer = &topology->layers[i];
    const HgmLayerOffsets at = hgm_layer_offsets(topology, i);
    const gboolean is_head = i == hgm_topology_head(topology);
    HgmTensor *t = &backprop->tensors[i];
    hgm_convolution_forward(t->convolution, parameters + at.weights,
                            backprop->tensors[layer->source].y, t->x);

    float scale[HGM_NETWORK_MAX_CHANNELS], shift[HGM_NETWORK_MAX_CHANNELS];
    kernels->moments(t->x, t->x, t->n_cells, layer->channels, t->mean, t->variance);
    for (guint c = 0; c < layer->channels; c++) {
      const float mean = t->mean[c] / (float)t->n_cells;
      t->variance[c] = is_head ? 1 : fmaxf(t->variance[c] / (float)t->n_cells - mean * mean, 0);
      t->mean[c] = is_head ? 0 : mean;
      scale[c] = parameters[at.gains + c] / sqrtf(t->variance[c] + HGM_NORMALISER_EPSILON);
      shift[c] = parameters[at.shifts + c] - scale[c] * t->mean[c];
    }
    kernels->activate(t->x, scale, shift, addend(backprop, i), is_head ? -INFINITY : 0, t->n_cells,
                      layer->channels, t->y);
  }
}

/* Turns the gradient before the ReLU, in @d_y, into that of the convolution's output, in @x. */
static void denormalise(HgmTensor *t, guint channels, gboolean is_head, const float *gains,
                        float *d_gains, float *d_shifts) {
  const HgmTensorKernels *kernels = hgm_tensor_kernels();
  float a[HGM_NETWORK_MAX_CHANNELS], b[HGM_NETWORK_MAX_CHANNELS], c[HGM_NETWORK_MAX_CHANNELS];
  kernels->moments(t->d_y, t->x, t->n_cells, channels, d_shifts, d_gains);
  const float share = is_head ? 0 : 1 / (float)t->n_cells; /* of one cell in the statistics */
  for (guint k = 0; k < channels; k++) {
    const float precision = 1 / sqrtf(t->variance[k] + HGM_NORMALISER_EPSILON);
    d_gains[k] = (d_gains[k] - t->mean[k] * d_shifts[k]) * precision;
    a[k] = gains[k] * precision;
    b[k] = -a[k] * precision * d_gains[k] * share;
    c[k] = -a[k] * d_shifts[k] * share - b[k] * t->mean[k];
  }
  kernels->combine(a, t->d_y, b, t->x, c, t->n_cells, channels, t->x);
}

static gsize tensor_size(const HgmBackprop *backprop, guint index) {
  return backprop->tensors[index].n_cells * backprop->topology->layers[index].channels;
}

/* A layer's gradient is the sum over the layers that read it. @begun says which have a term. */
static float *begin_sum(HgmBackprop *backprop, guint index, gboolean *begun) {
  if (!begun[index])
    memset(backprop->tensors[index].d_y, 0, tensor_size(backprop, index) * sizeof(float));
  begun[index] = TRUE;
  return backprop->tensors[index].d_y;
}

void hgm_backprop_backward(HgmBackprop *backprop, const float *parameters, float *gradient) {
  const HgmTensorKernels *kernels = hgm_tensor_kernels();
  const HgmTopology *topology = backprop->topology;
  const guint head = hgm_topology_head(topology);
  gboolean begun[HGM_NETWORK_MAX_LAYERS] = {FALSE};
  begun[head] = TRUE;
  for (guint i = head; i > 0; i--) {
    const HgmLayer *layer = &topology->layers[i];
    const HgmLayerOffsets at = hgm_layer_offsets(topology, i);
    HgmTensor *t = &backprop->tensors[i], *source = &backprop->tensors[layer->source];
    begin_sum(backprop, i, begun);
    if (i != head)
      kernels->gate(t->y, tensor_size(backprop, i), t->d_y);

    if (layer->other != HGM_NO_LAYER && layer->other != 0) {
      const HgmLayer *other = &topology->layers[layer->other];
      float *sum = begin_sum(backprop, layer->other, begun);
      if (other->scale == layer->scale)
        kernels->accumulate(t->d_y, tensor_size(backprop, i), sum);
      else
        resample_batch(backprop, other, kernels->shrink, t->d_y, 4, sum, 1);
    }

    denormalise(t, layer->channels, i == head, parameters + at.gains, gradient + at.gains,
                gradient + at.shifts);
    const gboolean adds = source->d_y && begun[layer->source];
    hgm_convolution_backward(t->convolution, parameters + at.weights, t->x, gradient + at.weights,
                             adds ? backprop->spare : source->d_y);
    if (adds)
      kernels->accumulate(backprop->spare, tensor_size(backprop, layer->source), source->d_y);
    begun[layer->source] = TRUE;
  }
}
