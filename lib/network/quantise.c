/* SPDX-License-Identifier: MIT */

/* Normalisation is folded into each output's scale and bias. A layer's bytes share one unit, set so
 * that the largest value of a typical batch just fits. Each output's weights have their own.
 */

#include "network/quantise.h"

#include <math.h>

#include "network/network.h"

void hgm_activity_add(HgmActivity *activity, const HgmBackprop *backprop) {
  activity->n_batches++;
  for (guint i = 1; i < hgm_topology_head(backprop->topology); i++) {
    const HgmTensor *tensor = &backprop->tensors[i];
    const guint channels = backprop->topology->layers[i].channels;
    for (guint c = 0; c < channels; c++) {
      activity->layers[i].sum[c] += tensor->mean[c];
      activity->layers[i].squares[c] += tensor->variance[c] + tensor->mean[c] * tensor->mean[c];
    }
    float peak = 1e-3F;
#pragma omp simd reduction(max : peak)
    for (gsize k = 0; k < tensor->n_cells * channels; k++)
      peak = MAX(peak, tensor->y[k]);
    activity->layers[i].peaks += peak;
  }
}

/* What a byte of 1 stands for in the output of layer @index. */
static float unit(const HgmActivity *activity, guint index) {
  const double range = activity->layers[index].peaks / activity->n_batches;
  return (float)((index == 0 ? 1 : range) / 255);
}

/* Appends @n @weights to @bytes, and returns their unit. Each takes up what rounding left of the
 * last one, so that their sum, which multiplies the mean of the inputs, stays true. */
static float round_weights(const float *weights, guint n, guint inputs, GByteArray *bytes) {
  float largest = 1e-12F;
  for (guint i = 0; i < n; i++)
    largest = MAX(largest, fabsf(weights[i]));
  const float step = largest / HGM_NETWORK_MAX_WEIGHT;
  float owed[HGM_NETWORK_MAX_CHANNELS] = {0}; /* by each input channel */
  for (guint i = 0; i < n; i++) {
    const float wanted = weights[i] / step + owed[i % inputs];
    const float given = CLAMP(rintf(wanted), -HGM_NETWORK_MAX_WEIGHT, HGM_NETWORK_MAX_WEIGHT);
    owed[i % inputs] = wanted - given;
    g_byte_array_append(bytes, &(guint8){(guint8)(gint8)given}, 1);
  }
  return step;
}

typedef struct {
  GByteArray *weights;
  GArray *scales, *biases;
} Numbers;

static void quantise_layer(const HgmTopology *topology, guint index, const float *parameters,
                           const HgmActivity *activity, const Numbers *numbers) {
  const HgmLayer *layer = &topology->layers[index];
  const HgmLayerOffsets at = hgm_layer_offsets(topology, index);
  const guint fan_in = hgm_topology_fan_in(topology, index);
  for (gsize c = 0; c < layer->channels; c++) {
    const double mean = activity->layers[index].sum[c] / activity->n_batches;
    const double variance = activity->layers[index].squares[c] / activity->n_batches - mean * mean;
    const double gain = parameters[at.gains + c] / sqrt(MAX(variance, 0) + HGM_NORMALISER_EPSILON);
    const float step = round_weights(parameters + at.weights + c * fan_in, fan_in,
                                     topology->layers[layer->source].channels, numbers->weights);
    const float scale = (float)gain * step * unit(activity, layer->source) / unit(activity, index);
    const float bias = (float)(parameters[at.shifts + c] - gain * mean) / unit(activity, index);
    g_array_append_val(numbers->scales, scale);
    g_array_append_val(numbers->biases, bias);
  }
}

static GVariant *pack_head(const HgmTopology *topology, const float *parameters, float last_unit) {
  const guint head = hgm_topology_head(topology), inputs = hgm_topology_fan_in(topology, head);
  const HgmLayerOffsets at = hgm_layer_offsets(topology, head);
  g_autoptr(HgmMatrix) table = hgm_matrix_new(inputs + 1, topology->n_classes);
  for (gsize c = 0; c < topology->n_classes; c++) {
    const float gain = last_unit * parameters[at.gains + c] / sqrtf(1 + HGM_NORMALISER_EPSILON);
    for (guint k = 0; k < inputs; k++)
      hgm_matrix_row(table, k)[c] = gain * parameters[at.weights + c * inputs + k];
    hgm_matrix_row(table, inputs)[c] = parameters[at.shifts + c];
  }
  return hgm_pack_floats(table->values, (gsize)table->n_rows * table->stride);
}

GVariant *hgm_quantise(const HgmTopology *topology, const float *parameters,
                       const HgmActivity *activity) {
  const guint head = hgm_topology_head(topology);
  g_autoptr(GByteArray) weights = g_byte_array_new();
  g_autoptr(GArray) scales = g_array_new(FALSE, FALSE, sizeof(float));
  g_autoptr(GArray) biases = g_array_new(FALSE, FALSE, sizeof(float));
  float carries[HGM_NETWORK_MAX_LAYERS];
  for (guint i = 1; i < head; i++) {
    const guint other = topology->layers[i].other;
    quantise_layer(topology, i, parameters, activity, &(Numbers){weights, scales, biases});
    carries[i - 1] = other == HGM_NO_LAYER ? 0 : unit(activity, other) / unit(activity, i);
  }
  GVariant *fields[] = {g_variant_new_uint32(topology->n_classes),
                        hgm_pack_array("y", weights->data, weights->len, 1),
                        hgm_pack_floats((const float *)scales->data, scales->len),
                        hgm_pack_floats((const float *)biases->data, biases->len),
                        hgm_pack_floats(carries, head - 1),
                        pack_head(topology, parameters, unit(activity, head - 1))};
  return g_variant_new_tuple(fields, G_N_ELEMENTS(fields));
}
