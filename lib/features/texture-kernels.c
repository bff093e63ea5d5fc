/* SPDX-License-Identifier: MIT */

#include "features/texture-kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VOTE_UNIT 32 /* a central difference of one grey level */
#define CLIP 0.2F    /* of a descriptor's length */

/* One histogram. It is as wide on every instruction set, so that all of them round alike. */
typedef float Floats __attribute__((vector_size(32), aligned(4), may_alias));
typedef gint32 Ints __attribute__((vector_size(32), aligned(4), may_alias));
typedef guint32 Sums __attribute__((vector_size(32), aligned(4), may_alias));

static inline void walsh_across(gint16 left, gint16 centre, gint16 right, gsize width,
                                guint16 *out) {
  out[0] = abs((gint16)(left + centre + right));
  out[width] = abs((gint16)(right - left));
  out[2 * width] = abs((gint16)(left - 2 * centre + right));
}

static void walsh(const HgmGrey *grey, guint y, guint16 *magnitudes) {
  const gssize width = grey->width;
  const gint16 *b = grey->pixels + y * grey->stride, *a = b - grey->stride, *c = b + grey->stride;
#pragma omp simd
  for (gssize x = 0; x < width; x++) {
    const gssize l = x - 1, r = x + 1;
    walsh_across(a[l] + b[l] + c[l], a[x] + b[x] + c[x], a[r] + b[r] + c[r], width, magnitudes + x);
    walsh_across(c[l] - a[l], c[x] - a[x], c[r] - a[r], width, magnitudes + 3 * width + x);
    walsh_across(a[l] - 2 * b[l] + c[l], a[x] - 2 * b[x] + c[x], a[r] - 2 * b[r] + c[r], width,
                 magnitudes + 6 * width + x);
  }
}

/* From 0 to 8 for a whole turn, clockwise from the right, to within 0.01. */
static inline float eighths(float across, float down) {
  const float x = fabsf(across), y = fabsf(down);
  const float tangent = MIN(x, y) / MAX(MAX(x, y), 1);
  const float octant = tangent + 0.3476F * tangent * (1 - tangent);
  const float quadrant = y > x ? 2 - octant : octant;
  const float half = across < 0 ? 4 - quadrant : quadrant;
  return down < 0 ? 8 - half : half;
}

static void vote(const HgmGrey *grey, guint y, const HgmVotes *votes) {
  const gssize width = grey->width, stride = grey->stride;
  const gint16 *row = grey->pixels + y * stride;
  const HgmVotes out = *votes;
#pragma omp simd
  for (gssize x = 0; x < width; x++) {
    const float across = (float)(row[x + 1] - row[x - 1]);
    const float down = (float)(row[x + stride] - row[x - stride]);
    const float length = VOTE_UNIT * sqrtf(across * across + down * down);
    const float angle = eighths(across, down), share = angle - (float)(int)angle;
    out.direction[x] = (int)angle % HGM_SIFT_DIRECTIONS;
    out.lower[x] = (int)(length * (1 - share));
    out.upper[x] = (int)(length * share);
  }
}

/* A triangular filter is the second difference of a double sum. The sums may wrap round. */
static void smooth_across(const HgmVotes *votes, guint width, guint cell, guint32 *scratch,
                          gint32 *smooth) {
  static const guint32 masks[2 * HGM_SIFT_DIRECTIONS + 1] = {[0] = ~0U, [8] = ~0U, [16] = ~0U};
  const HgmVotes in = *votes;
  Sums *sums = (Sums *)scratch, once = {0}, twice = {0};
  memset(sums, 0, 2 * cell * sizeof *sums);
  for (gsize x = 0; x < width + 2 * cell; x++) {
    sums[2 * cell + x] = twice;
    if (x < width) {
      const guint32 *mask = masks + HGM_SIFT_DIRECTIONS - in.direction[x];
      once += (*(const Sums *)mask & (guint32)in.lower[x]) |
              (*(const Sums *)(mask - 1) & (guint32)in.upper[x]);
    }
    twice += once;
  }
  for (gsize x = 0; x < width + 2 * cell; x++)
    ((Sums *)smooth)[x] = sums[x] - 2 * sums[x + cell] + sums[x + 2 * cell];
}

static inline float add_lanes(const Floats *lanes) {
  typedef float Four __attribute__((vector_size(16)));
  const Floats v = *lanes;
  const Four half = (Four){v[0], v[1], v[2], v[3]} + (Four){v[4], v[5], v[6], v[7]};
  const Four quarter = half + (Four){half[2], half[3], half[2], half[3]};
  return quarter[0] + quarter[1];
}

static void smooth_down(const gint32 *const rows[3], guint n, gint32 *slopes, gint32 *totals,
                        const HgmCells *cells) {
  const Ints *a = (const Ints *)rows[0], *b = (const Ints *)rows[1], *c = (const Ints *)rows[2];
  const HgmCells out = *cells;
  for (gsize x = 0; x < n; x++) {
    const Ints slope = ((Ints *)slopes)[x] += a[x] - 2 * b[x] + c[x];
    const Ints total = ((Ints *)totals)[x] += slope;
    const Floats histogram = __builtin_convertvector(total, Floats),
                 squares = histogram * histogram;
    ((Floats *)out.histograms)[x] = histogram;
    out.energies[x] = add_lanes(&squares);
  }
}

static inline void clip(const float *histogram, float limit, Floats *clipped) {
  float values[HGM_SIFT_DIRECTIONS];
#pragma omp simd
  for (guint i = 0; i < HGM_SIFT_DIRECTIONS; i++)
    values[i] = MIN(histogram[i], limit);
  *clipped = *(Floats *)values;
}

static void find_limits(const HgmCells rows[HGM_SIFT_SIDE], gsize cell, gsize width,
                        float *limits) {
  memset(limits, 0, width * sizeof *limits);
  for (guint i = 0; i < HGM_SIFT_SIDE; i++) {
    const float *e = rows[i].energies;
#pragma omp simd
    for (gsize x = 0; x < width; x++)
      limits[x] += e[x] + e[x + cell] + e[x + 2 * cell] + e[x + 3 * cell];
  }
  for (gsize x = 0; x < width; x++)
    limits[x] = CLIP * sqrtf(limits[x]);
}

/* What brings each clipped descriptor to the length HGM_SIFT_UNIT. */
static void find_gains(const HgmCells rows[HGM_SIFT_SIDE], gsize cell, gsize width,
                       const float *limits, float *gains) {
  for (gsize x = 0; x < width; x++) {
    Floats squares[HGM_SIFT_SIDE] = {{0}};
    for (guint i = 0; i < HGM_SIFT_SIDE; i++)
      for (guint j = 0; j < HGM_SIFT_SIDE; j++) {
        Floats clipped;
        clip(rows[i].histograms + (x + j * cell) * HGM_SIFT_DIRECTIONS, limits[x], &clipped);
        squares[j] += clipped * clipped;
      }
    const Floats all = (squares[0] + squares[1]) + (squares[2] + squares[3]);
    gains[x] = add_lanes(&all);
  }
  for (gsize x = 0; x < width; x++)
    gains[x] = HGM_SIFT_UNIT / sqrtf(gains[x] + 1);
}

/* Two of the four rows of cells, which is as many sums as stay in registers. */
static inline void pool_half(const HgmCells *rows, gsize cell, HgmRun run, const float *limits,
                             const float *gains, Sums *sums) {
  Floats totals[2 * HGM_SIFT_SIDE] = {{0}};
  for (gsize x = run.start; x < run.end; x++)
    for (guint k = 0; k < 2 * HGM_SIFT_SIDE; k++) {
      Floats clipped;
      clip(rows[k / HGM_SIFT_SIDE].histograms +
               (x + k % HGM_SIFT_SIDE * cell) * HGM_SIFT_DIRECTIONS,
           limits[x], &clipped);
      totals[k] += clipped * gains[x];
    }
  for (guint k = 0; k < 2 * HGM_SIFT_SIDE; k++)
    sums[k] += (Sums) __builtin_convertvector(totals[k] + 0.5F, Ints);
}

static void pool(const HgmCells rows[HGM_SIFT_SIDE], guint cell, const HgmRun *runs, guint width,
                 float *scales, guint32 *sums) {
  float *limits = scales, *gains = scales + width;
  find_limits(rows, cell, width, limits);
  find_gains(rows, cell, width, limits, gains);
  for (guint x = 0; x < width; x = runs++->end) {
    Sums *region = (Sums *)(sums + (gsize)runs->region * HGM_SIFT_LENGTH);
    pool_half(rows, cell, *runs, limits, gains, region);
    pool_half(rows + 2, cell, *runs, limits, gains, region + 2 * HGM_SIFT_SIDE);
  }
}

const HgmTextureKernels HGM_KERNELS(hgm_texture_kernels) = {walsh, vote, smooth_across, smooth_down,
                                                            pool};
