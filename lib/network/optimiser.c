/* SPDX-License-Identifier: MIT */

#include "network/optimiser.h"

#include <string.h>

#include "base/adam.h"
#include "base/parallel.h"
#include "base/random.h"
#include "network/backprop.h"

#define ADAM_STEP_SIZE 0.2F /* the typical root mean square of one, at rate 1 */

HgmOptimiser *hgm_optimiser_new(const HgmTopology *topology, guint64 seed) {
  const gsize n = hgm_parameter_count(topology);
  float *block = g_malloc0_n(n, HGM_OPTIMISER_VECTORS * sizeof(float));
  HgmOptimiser *optimiser = g_new(HgmOptimiser, 1);
  *optimiser = (HgmOptimiser){0, n, block, block + n, block + 2 * n};

  HgmRandom random = hgm_random_stream(seed, G_MAXUINT64);
  for (guint i = 1; i < topology->n_layers; i++) {
    const HgmLayer *layer = &topology->layers[i];
    const HgmLayerOffsets at = hgm_layer_offsets(topology, i);
    const float deviation = 1 / sqrtf((float)hgm_topology_fan_in(topology, i));
    for (gsize k = at.weights; k < at.gains; k++)
      block[k] = deviation * hgm_random_normal(&random);
    /* A residual layer starts as little more than its shortcut. */
    const gboolean residual =
        layer->other != HGM_NO_LAYER && topology->layers[layer->other].scale == layer->scale;
    for (gsize k = at.gains; k < at.shifts; k++)
      block[k] = residual ? 0.3F : 1;
  }
  return optimiser;
}

void hgm_optimiser_free(HgmOptimiser *optimiser) {
  g_free(optimiser->parameters);
  g_free(optimiser);
}

/* Five Newton-Schulz steps X <- P X, with P = a + b G + c G^2 and G = X X'. They are taken on the
 * small square G alone, as G <- P G P, and their product is applied to X once. */
void hgm_orthogonalise(float *matrix, guint n_rows, guint n_columns) {
  const float a = 3.4445F, b = -4.7750F, c = 2.0315F;
  const gsize square = (gsize)n_rows * n_rows, size = (gsize)n_rows * n_columns;
  g_autofree float *block = g_new0(float, 4 * square + size);
  float *gram = block, *p = gram + square, *product = p + square, *spare = product + square;
  float *x = spare + square;

  double squares = 1e-30;
  for (gsize i = 0; i < size; i++)
    squares += (double)matrix[i] * matrix[i];
  const float normaliser = (float)(1 / sqrt(squares));
  for (gsize i = 0; i < size; i++)
    x[i] = matrix[i] * normaliser;

  hgm_multiply(n_rows, n_rows, n_columns, x, x, TRUE, gram);
  for (gsize i = 0; i < square; i += n_rows + 1) {
    product[i] = 1;
    gram[i] += 1e-6F; /* rounding must not make an eigenvalue negative: it would run away */
  }
  for (guint step = 0; step < 5; step++) {
    hgm_multiply(n_rows, n_rows, n_rows, gram, gram, FALSE, p);
    for (gsize i = 0; i < square; i++)
      p[i] = b * gram[i] + c * p[i];
    for (gsize i = 0; i < square; i += n_rows + 1)
      p[i] += a;
    hgm_multiply(n_rows, n_rows, n_rows, p, product, FALSE, spare);
    memcpy(product, spare, square * sizeof(float));
    hgm_multiply(n_rows, n_rows, n_rows, p, gram, FALSE, spare);
    hgm_multiply(n_rows, n_rows, n_rows, spare, p, FALSE, gram);
  }
  hgm_multiply(n_rows, n_columns, n_rows, product, x, FALSE, matrix);
}

typedef struct {
  HgmOptimiser *optimiser;
  const HgmTopology *topology;
  float *gradient;
  float rate, decay;
} Step;

static void adam(const Step *step, gsize start, gsize end) {
  const HgmOptimiser *o = step->optimiser;
  hgm_adam_step(o->step, step->rate, end - start, step->gradient + start, o->momentum + start,
                o->second_moment + start, o->parameters + start);
}

static void muon(const Step *step, gsize start, guint n_rows, guint n_columns) {
  const gsize size = (gsize)n_rows * n_columns;
  float *restrict update = step->gradient + start;
  float *restrict momentum = step->optimiser->momentum + start;
  float *restrict weights = step->optimiser->parameters + start;
  for (gsize i = 0; i < size; i++) {
    momentum[i] = HGM_MOMENTUM * momentum[i] + update[i];
    update[i] += HGM_MOMENTUM * momentum[i];
  }
  hgm_orthogonalise(update, n_rows, n_columns);
  const float length = step->rate * ADAM_STEP_SIZE * sqrtf((float)MAX(n_rows, n_columns));
  const float kept = 1 - step->rate * step->decay;
  for (gsize i = 0; i < size; i++)
    weights[i] = kept * weights[i] - length * update[i];
}

static void step_layer(guint job, guint worker, gpointer data) {
  const Step *step = data;
  const guint index = job + 1, channels = step->topology->layers[index].channels;
  const HgmLayerOffsets at = hgm_layer_offsets(step->topology, index);
  if (index == hgm_topology_head(step->topology))
    adam(step, at.weights, at.gains);
  else
    muon(step, at.weights, channels, hgm_topology_fan_in(step->topology, index));
  adam(step, at.gains, at.shifts + channels);
}

void hgm_optimiser_step(HgmOptimiser *optimiser, const HgmTopology *topology, float *gradient,
                        float rate, float decay, guint n_threads) {
  optimiser->step++;
  hgm_parallel_for(n_threads, topology->n_layers - 1, step_layer,
                   &(Step){optimiser, topology, gradient, rate, decay});
}
