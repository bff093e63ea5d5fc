/* SPDX-License-Identifier: MIT */

/* Vectors as wide as the instruction set that a kernel file is being compiled for. They load from
 * any address. Rows padded with hgm_padded() hold a whole number of them at every width. */

#pragma once

#include <glib.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define HGM_LANES 16
#elif defined(__AVX2__)
#define HGM_LANES 8
#else
#define HGM_LANES 4
#endif

typedef float HgmFloats __attribute__((vector_size(4 * HGM_LANES), aligned(4), may_alias));
typedef gint32 HgmInts __attribute__((vector_size(4 * HGM_LANES), aligned(4), may_alias));

static inline HgmFloats hgm_load(const float *from) {
  return *(const HgmFloats *)from;
}

static inline void hgm_store(float *to, HgmFloats values) {
  *(HgmFloats *)to = values;
}

/* @values where @mask, the result of a comparison, holds; 0 elsewhere. */
static inline HgmFloats hgm_where(HgmInts mask, HgmFloats values) {
  return (HgmFloats)(mask & (HgmInts)values);
}

static inline HgmFloats hgm_splat(float value) {
  return value - (HgmFloats){0};
}

static inline HgmFloats hgm_choose(HgmInts mask, HgmFloats yes, HgmFloats no) {
  return (HgmFloats)((mask & (HgmInts)yes) | (~mask & (HgmInts)no));
}

static inline HgmFloats hgm_lesser(HgmFloats a, HgmFloats b) {
#if HGM_LANES == 16
  return _mm512_min_ps(a, b);
#elif HGM_LANES == 8
  return _mm256_min_ps(a, b);
#else
  return hgm_choose(a < b, a, b);
#endif
}

static inline HgmFloats hgm_greater(HgmFloats a, HgmFloats b) {
  return -hgm_lesser(-a, -b);
}

/* A bit for each lane in which @mask, the result of a comparison, holds. */
static inline guint hgm_lane_bits(HgmInts mask) {
#if HGM_LANES == 16
  return _mm512_movepi32_mask((__m512i)mask);
#elif HGM_LANES == 8
  return (guint)_mm256_movemask_ps((HgmFloats)mask);
#else
  const HgmInts bits = mask & (HgmInts){1, 2, 4, 8};
  return (guint)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* HGM_LANES bytes, widened. GCC would take them one at a time. */
static inline HgmInts hgm_load_bytes(const guint8 *from) {
#if HGM_LANES == 16
  return (HgmInts)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
#elif HGM_LANES == 8
  return (HgmInts)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
  return (HgmInts){from[0], from[1], from[2], from[3]};
#endif
}

static inline HgmFloats hgm_floats(HgmInts values) {
  return __builtin_convertvector(values, HgmFloats);
}

/* @first, @first + 1 and so on. */
static inline HgmFloats hgm_ramp(float first) {
  static const float lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return hgm_load(lanes) + first;
}

#define HGM_WORD_LANES (2 * HGM_LANES)
typedef guint16 HgmWords __attribute__((vector_size(2 * HGM_WORD_LANES), aligned(1), may_alias));

/* Eight values under every instruction set. */
typedef gint16 HgmShorts __attribute__((vector_size(16), aligned(1), may_alias));

/* The sum of the vector's groups of eight. */
static inline HgmShorts hgm_fold(HgmWords v) {
#if HGM_LANES == 16
  const __m256i half = _mm256_add_epi16(_mm512_castsi512_si256((__m512i)v),
                                        _mm512_extracti64x4_epi64((__m512i)v, 1));
#elif HGM_LANES == 8
  const __m256i half = (__m256i)v;
#endif
#if HGM_LANES == 4
  return (HgmShorts)v;
#else
  return (HgmShorts)_mm_add_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
#endif
}

/* Of 8x8 values. Compilers do not find this for a loop that interleaves eight rows. */
static inline void hgm_transpose(HgmShorts rows[8]) {
  for (int round = 0; round < 3; round++) {
    HgmShorts mixed[8];
    for (gsize i = 0; i < 4; i++) {
      mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    for (gsize i = 0; i < 8; i++)
      rows[i] = mixed[i];
  }
}
