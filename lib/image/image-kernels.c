/* SPDX-License-Identifier: MIT */

#include "image/image-kernels.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

#define SPAN 64 /* samples that are worked on together */

/* Sums are in 8.8 fixed point. Each product is rounded down, which is made up at the end. */

static inline HgmWords weigh_words(HgmWords values, guint16 weight) {
#pragma omp simd
  for (guint i = 0; i < HGM_WORD_LANES; i++)
    values[i] = (guint32)values[i] * weight >> 16;
  return values;
}

/* The high byte of each word is its level. */
static inline HgmWords round_sums(HgmWords sums, const HgmTaps *taps) {
  const HgmWords rounded = sums + (guint16)(128 + taps->n_rows / 2);
  return rounded | (HgmWords)(rounded < sums);
}

/* Even and odd bytes are summed apart, so nothing needs shuffling. */
HGM_SPECIALISED void sum_some_bytes(const guint8 *rows, gssize stride, const HgmTaps *taps, gsize n,
                                    guint8 *sum) {
  HgmWords low = {0}, high = {0};
  for (guint t = 0; t < taps->n_rows; t++) {
    HgmWords pairs = {0};
    memcpy(&pairs, rows + (gssize)(taps->first + t) * stride, n);
    low += weigh_words(pairs << 8, taps->weights[t]);
    high += weigh_words(pairs & 0xff00, taps->weights[t]);
  }
  const HgmWords levels = round_sums(low, taps) >> 8 | (round_sums(high, taps) & 0xff00);
  memcpy(sum, &levels, n);
}

/* The last vector overlaps the one before. */
static void sum_bytes(const guint8 *rows, gssize stride, const HgmTaps *taps, guint n,
                      guint8 *sum) {
  const HgmTaps own = *taps; /* which no store can change */
  if (n < sizeof(HgmWords)) {
    sum_some_bytes(rows, stride, &own, n, sum);
    return;
  }
  for (gsize next = 0; next < n; next += sizeof(HgmWords)) {
    const gsize x = MIN(next, n - sizeof(HgmWords));
    sum_some_bytes(rows + x, stride, &own, sizeof(HgmWords), sum + x);
  }
}

HGM_SPECIALISED void sum_some_words(const guint8 *rows, gssize stride, guint spare_bits,
                                    const HgmTaps *taps, gsize n, guint8 *sum) {
  typedef guint8 Levels __attribute__((vector_size(HGM_WORD_LANES)));
  G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
  HgmWords sums = {0};
  for (guint t = 0; t < taps->n_rows; t++) {
    HgmWords values = {0};
    memcpy(&values, rows + (gssize)(taps->first + t) * stride, 2 * n);
    sums += weigh_words(values << spare_bits, taps->weights[t]);
  }
  const Levels levels = __builtin_convertvector(round_sums(sums, taps) >> 8, Levels);
  memcpy(sum, &levels, n);
}

static void sum_words(const guint8 *rows, gssize stride, guint spare_bits, const HgmTaps *taps,
                      guint n, guint8 *sum) {
  if (n < HGM_WORD_LANES) {
    sum_some_words(rows, stride, spare_bits, taps, n, sum);
    return;
  }
  for (gsize next = 0; next < n; next += HGM_WORD_LANES) {
    const gsize x = MIN(next, n - HGM_WORD_LANES);
    sum_some_words(rows + 2 * x, stride, spare_bits, taps, HGM_WORD_LANES, sum + x);
  }
}

/* Sixteen rows of 16-byte blocks are transposed, each block on its own, by interleaving rows i and
 * i + 8 four times over. Every instruction set does that in one step, within its 16-byte lanes. */
#define BLOCK 16
#define N_BLOCKS (HGM_LANES / 4)
typedef guint8 Blocks __attribute__((vector_size(BLOCK * N_BLOCKS), aligned(1), may_alias));

#define PAIR(i) (i), (i) + BLOCK *N_BLOCKS
#define HALF(i)                                                                                    \
  PAIR(i), PAIR((i) + 1), PAIR((i) + 2), PAIR((i) + 3), PAIR((i) + 4), PAIR((i) + 5),              \
      PAIR((i) + 6), PAIR((i) + 7)
#if N_BLOCKS == 4
#define HALVES(i) HALF(i), HALF((i) + 16), HALF((i) + 32), HALF((i) + 48)
#elif N_BLOCKS == 2
#define HALVES(i) HALF(i), HALF((i) + 16)
#else
#define HALVES(i) HALF(i)
#endif

static inline void transpose_tile(const guint8 *from, gssize from_stride, guint8 *to,
                                  gssize to_stride) {
  Blocks rows[BLOCK], mixed[BLOCK];
#pragma GCC unroll 16
  for (gssize i = 0; i < BLOCK; i++)
    rows[i] = *(const Blocks *)(from + i * from_stride);
#pragma GCC unroll 4
  for (guint pass = 0; pass < 4; pass++) {
#pragma GCC unroll 8
    for (guint i = 0; i < BLOCK / 2; i++) {
      mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 8], HALVES(0));
      mixed[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 8], HALVES(8));
    }
#pragma GCC unroll 16
    for (guint i = 0; i < BLOCK; i++)
      rows[i] = mixed[i];
  }
#pragma GCC unroll 64
  for (gssize i = 0; i < (gssize)sizeof(Blocks); i++)
    memcpy(to + i * to_stride, (const guint8 *)&rows[i % BLOCK] + i / BLOCK * BLOCK, BLOCK);
}

/* Down a strip at a time, so that the rows being written stay in the cache. The last tiles overlap.
 */
static void transpose(const guint8 *from, gssize from_stride, guint width, guint height, guint8 *to,
                      gssize to_stride) {
  if (width < sizeof(Blocks) || height < BLOCK) {
    for (gssize x = 0; x < width; x++)
      for (gssize y = 0; y < height; y++)
        to[x * to_stride + y] = from[y * from_stride + x];
    return;
  }
  for (gsize left = 0; left < width; left += sizeof(Blocks))
    for (gsize top = 0; top < height; top += BLOCK) {
      const gssize x = MIN(left, width - sizeof(Blocks)), y = MIN(top, height - BLOCK);
      transpose_tile(from + y * from_stride + x, from_stride, to + x * to_stride + y, to_stride);
    }
}

/* In sixteenths of a level. */
static inline gint16 weigh(gint16 value, gint16 weight) {
  return (gint16)((gint16)(value * 128) * weight >> 16);
}

static inline guint8 to_level(gint16 sixteenths) {
  const gint16 level = (gint16)(sixteenths + 9) >> 4, positive = MAX(level, 0);
  return MIN(positive, 255);
}

static void yuv_to_rgb(HgmYuvWeights weights, guint8 *const planes[3], guint n) {
  guint8 *a = planes[0], *b = planes[1], *c = planes[2];
#pragma omp simd
  for (gsize i = 0; i < n; i++) {
    const gint16 y = weigh(a[i] - weights.black, weights.y), u = b[i] - 128, v = c[i] - 128;
    a[i] = to_level(y + weigh(v, weights.v_in_red));
    b[i] = to_level(y + weigh(u, weights.u_in_green) + weigh(v, weights.v_in_green));
    c[i] = to_level(y + weigh(u, weights.u_in_blue));
  }
}

static inline gint step_of(float light) {
  const float positive = light > 0 ? light : 0;
  return (gint)(sqrtf(positive < 1 ? positive : 1) * HGM_TONE_STEPS + 0.5F);
}

/* The coefficients are those of ITU-R BT.2020 (luminance) and BT.2407 (primaries). */
static void tone_map(const HgmToneCurves *curves, guint8 *const planes[3], guint n) {
  for (guint start = 0; start < n; start += SPAN) {
    const guint count = MIN(SPAN, n - start);
    float r[SPAN], g[SPAN], b[SPAN], gain[SPAN];
    gint steps[3][SPAN];
    for (guint i = 0; i < count; i++) {
      r[i] = curves->light[planes[0][start + i]];
      g[i] = curves->light[planes[1][start + i]];
      b[i] = curves->light[planes[2][start + i]];
    }
    for (guint i = 0; i < count; i++)
      steps[0][i] = step_of(0.2627F * r[i] + 0.6780F * g[i] + 0.0593F * b[i]);
    for (guint i = 0; i < count; i++)
      gain[i] = curves->gain[steps[0][i]];
    for (guint i = 0; i < count; i++) {
      steps[0][i] = step_of(gain[i] * (1.6605F * r[i] - 0.5876F * g[i] - 0.0728F * b[i]));
      steps[1][i] = step_of(gain[i] * (1.1329F * g[i] - 0.1246F * r[i] - 0.0083F * b[i]));
      steps[2][i] = step_of(gain[i] * (1.1187F * b[i] - 0.0182F * r[i] - 0.1006F * g[i]));
    }
    for (guint c = 0; c < 3; c++) {
      guint8 *codes = planes[c] + start;
      for (guint i = 0; i < count; i++)
        codes[i] = curves->code[steps[c][i]];
    }
  }
}

const HgmImageKernels HGM_KERNELS(hgm_image_kernels) = {sum_bytes, sum_words, transpose, yuv_to_rgb,
                                                        tone_map};
