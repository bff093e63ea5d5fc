/* SPDX-License-Identifier: MIT */

/* A term of the energy over many nodes: a restricted Boltzmann machine laid over them, with its
 * hidden units summed out (He, Zemel and Carreira-Perpinan, "Multiscale Conditional Random Fields
 * for Image Labeling"). With v the labels as a vector,
 *
 *     E(x) = -sum_units log(1 + exp(strength * weights[unit] . v)). */

#pragma once

#include "base/matrix.h"

#define HGM_MAX_PATTERN_UNITS 256
#define HGM_MAX_PATTERN_INPUTS 32768

/* A node with label l adds @share to v[@column + l]. */
typedef struct {
  guint32 node, column;
  float share;
} HgmSite;

/* It borrows what it points to. */
typedef struct {
  const HgmMatrix *weights; /* units x inputs; the last input is always 1 */
  const HgmSite *sites;
  guint n_sites;
  float strength;
} HgmPattern;

/* Fills @inputs with v, padded, and @units with the log-odds that each unit is on. */
void hgm_pattern_respond(const HgmPattern *pattern, const guint8 *labels, float *inputs,
                         float *units);

double hgm_pattern_evaluate(const HgmPattern *pattern, const guint8 *labels);
