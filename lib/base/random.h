/* SPDX-License-Identifier: MIT */

/* SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators"). Each
 * piece of parallel work draws from its own stream, so results do not depend on scheduling. */

#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
  guint64 state;
} HgmRandom;

static inline guint64 hgm_random_bits(HgmRandom *random) {
  guint64 z = random->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

static inline HgmRandom hgm_random_stream(guint64 seed, guint64 stream) {
  HgmRandom random = {seed};
  random.state = hgm_random_bits(&random) ^ stream;
  random.state = hgm_random_bits(&random);
  return random;
}

/* Uniform in [0, n). */
static inline guint hgm_random_below(HgmRandom *random, guint n) {
  return (guint)(((hgm_random_bits(random) >> 32) * n) >> 32);
}

/* Uniform between @low and @high. */
static inline float hgm_random_uniform(HgmRandom *random, float low, float high) {
  return low + (high - low) * (float)(hgm_random_bits(random) >> 40) * 0x1p-24F;
}

static inline gboolean hgm_random_chance(HgmRandom *random, float probability) {
  return hgm_random_uniform(random, 0, 1) < probability;
}

/* Standard normal, by Box and Muller's transform. */
static inline float hgm_random_normal(HgmRandom *random) {
  const float radius = sqrtf(-2 * logf(1 - hgm_random_uniform(random, 0, 1)));
  return radius * cosf(hgm_random_uniform(random, 0, 2 * (float)G_PI));
}

/* Between 1 / @most and @most. */
static inline float hgm_random_factor(HgmRandom *random, float most) {
  return powf(most, hgm_random_uniform(random, -1, 1));
}
