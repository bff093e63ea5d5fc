/* SPDX-License-Identifier: MIT */

#include "image/image-kernels.h"

#include <math.h>

/* As many sums as stay in registers. */
#define SPAN 64

/* Sums are in 8.8 fixed point. Each product is rounded down, which the starting value makes up. */
G_ALWAYS_INLINE static inline void sum_span(const guint8 *rows, gssize stride, gboolean words,
                                            guint16 scale, const HgmTaps *taps, guint n,
                                            guint8 *restrict out) {
  guint16 sums[SPAN];
  for (guint i = 0; i < n; i++)
    sums[i] = 0;
  for (guint t = 0; t < taps->n_rows; t++) {
    const guint8 *row = rows + (gssize)(taps->first + t) * stride;
    const guint16 weight = taps->weights[t];
    for (guint i = 0; i < n; i++) {
      const guint16 value =
          words ? GUINT16_FROM_LE(((const guint16 *)row)[i]) * scale : row[i] << 8;
      sums[i] += (guint16)((guint32)value * weight >> 16);
    }
  }
  const guint16 rounding = 128 + taps->n_rows / 2, most = G_MAXUINT16 - rounding;
  for (guint i = 0; i < n; i++)
    out[i] = (guint16)(MIN(sums[i], most) + rounding) >> 8;
}

G_ALWAYS_INLINE static inline void sum_row(const guint8 *rows, gssize stride, gboolean words,
                                           guint16 scale, const HgmTaps *taps, guint n,
                                           guint8 *sum) {
  if (n < SPAN) {
    sum_span(rows, stride, words, scale, taps, n, sum);
    return;
  }
  for (guint next = 0; next < n; next += SPAN) {
    const guint x = MIN(next, n - SPAN);
    sum_span(rows + (words ? 2 * x : x), stride, words, scale, taps, SPAN, sum + x);
  }
}

static void sum_bytes(const guint8 *rows, gssize stride, const HgmTaps *taps, guint n,
                      guint8 *sum) {
  sum_row(rows, stride, FALSE, 1, taps, n, sum);
}

static void sum_words(const guint8 *rows, gssize stride, guint spare_bits, const HgmTaps *taps,
                      guint n, guint8 *sum) {
  sum_row(rows, stride, TRUE, 1 << spare_bits, taps, n, sum);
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

const HgmImageKernels HGM_KERNELS(hgm_image_kernels) = {sum_bytes, sum_words, yuv_to_rgb, tone_map};
