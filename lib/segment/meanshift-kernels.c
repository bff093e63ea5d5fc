/* SPDX-License-Identifier: MIT */

#include "segment/meanshift-kernels.h"

#include <stdlib.h>

#include "base/vector.h"

/* A step no longer than this in every coordinate is the last. */
#define SETTLED 1

enum {
  X,
  Y,
  COLOUR,
  COUNT = COLOUR + 3,
  N_SUMS,
};

typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));

static inline Four fold(HgmFloats values) {
  const union {
    HgmFloats whole;
    Four parts[HGM_LANES / 4];
  } lanes = {values};
  Four sum = lanes.parts[0];
  for (guint i = 1; i < HGM_LANES / 4; i++)
    sum += lanes.parts[i];
  return sum;
}

static inline Four add_pairs(Four a, Four b) {
  return (Four){a[0], a[2], b[0], b[2]} + (Four){a[1], a[3], b[1], b[3]};
}

/* Sums the offsets from @mode of the pixels in its window, each lane on its own. */
static inline void sum_window(const HgmShiftField *field, const HgmMode *mode,
                              HgmFloats sums[N_SUMS]) {
  const int radius = field->radius;
  for (int left = -radius; left <= radius; left += HGM_LANES) {
    const HgmFloats across = hgm_ramp((float)left);
    const HgmFloats reach = hgm_where(across <= (float)radius, hgm_splat(field->range));
    HgmInts counts = {0}, rising_counts = {0};
    gssize at = (mode->y - radius) * field->stride + mode->x + left;
    for (int down = -radius; down <= radius; down++, at += field->stride) {
      HgmFloats offsets[3];
      for (guint c = 0; c < 3; c++)
        offsets[c] = hgm_load(field->planes[c] + at) - (float)mode->colour[c];
      const HgmInts inside =
          offsets[0] * offsets[0] + offsets[1] * offsets[1] + offsets[2] * offsets[2] <
          reach * reach;
      for (guint c = 0; c < 3; c++)
        sums[COLOUR + c] += hgm_where(inside, offsets[c]);
      counts -= inside;
      rising_counts += counts;
    }
    /* The row at offset d went into rising_counts radius + 1 - d times. */
    const HgmFloats count = hgm_floats(counts);
    sums[X] += count * across;
    sums[Y] += count * (float)(radius + 1) - hgm_floats(rising_counts);
    sums[COUNT] += count;
  }
}

/* Returns the length of the step in the coordinate that changed most. */
static inline int step(const HgmShiftField *field, HgmMode *mode) {
  HgmFloats sums[N_SUMS] = {{0}};
  sum_window(field, mode, sums);
  const Four colour = add_pairs(add_pairs(fold(sums[COLOUR]), fold(sums[COLOUR + 1])),
                                add_pairs(fold(sums[COLOUR + 2]), fold(sums[COUNT])));
  const Four halves = add_pairs(fold(sums[X]), fold(sums[Y])), place = add_pairs(halves, halves);
  const float share = 1 / MAX(colour[3], 1);
  const float rounder = 0x1.8p23F; /* adding it leaves no binary places */
  const Four tint = colour * share + rounder - rounder, move = place * share + rounder - rounder;

  mode->x += (gint16)move[X];
  mode->y += (gint16)move[Y];
  int longest = MAX(abs((int)move[X]), abs((int)move[Y]));
  for (guint c = 0; c < 3; c++) {
    mode->colour[c] += (gint16)tint[c];
    longest = MAX(longest, abs((int)tint[c]));
  }
  return longest;
}

static guint shift(const HgmShiftField *field, HgmMode *modes, guint16 *moving, guint n) {
  guint n_left = 0;
  for (guint i = 0; i < n; i++) {
    moving[n_left] = moving[i];
    n_left += step(field, &modes[moving[i]]) > SETTLED;
  }
  return n_left;
}

const HgmShiftKernels HGM_KERNELS(hgm_shift_kernels) = {shift};
