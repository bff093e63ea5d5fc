/* SPDX-License-Identifier: MIT */

#include "render/enlarge-kernels.h"

#include <string.h>

#include "base/vector.h"

#define GAIN 5.0F        /* k */
#define NOISE 500.0F     /* n */
#define MOST_PULL 0.35F  /* m */
#define LEAST_HOLD 0.02F /* s is at least this, so that blurring never wipes out a thin line */

typedef gint32 Unaligned __attribute__((vector_size(4 * HGM_LANES), aligned(1), may_alias));
typedef guint32 Unsigned __attribute__((vector_size(4 * HGM_LANES)));
typedef guint8 Bytes __attribute__((vector_size(HGM_LANES)));

static inline HgmInts load(const void *from) {
  return *(const Unaligned *)from;
}

/* Lane i is word @index[i] of the vector at @from. */
static inline HgmInts pick(const void *from, HgmInts index) {
#if HGM_LANES == 16
  return (HgmInts)_mm512_permutexvar_epi32((__m512i)index, (__m512i)load(from));
#elif HGM_LANES == 8
  return (HgmInts)_mm256_permutevar8x32_epi32((__m256i)load(from), (__m256i)index);
#else
  const HgmInts words = load(from);
  return (HgmInts){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
#endif
}

static inline gboolean any(HgmInts lanes) {
#if HGM_LANES == 16
  return _mm512_test_epi32_mask((__m512i)lanes, (__m512i)lanes) != 0;
#elif HGM_LANES == 8
  return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
#else
  return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
#endif
}

static inline HgmInts choose(HgmInts mask, HgmInts yes, HgmInts no) {
  return (mask & yes) | (~mask & no);
}

/* The first of the four neighbours that has another value, or else the block itself. */
static inline HgmInts find_rivals(const HgmGuideRow *const *middle, gsize x, HgmInts own) {
  const gint32 *neighbours[] = {middle[1]->keys + x, middle[-1]->keys + x, middle[0]->keys + x + 1,
                                middle[0]->keys + x - 1};
  HgmInts rival = own;
  for (guint i = 0; i < G_N_ELEMENTS(neighbours); i++)
    rival = choose((load(neighbours[i]) ^ own) > 255, load(neighbours[i]), rival);
  return rival;
}

typedef struct {
  HgmInts first, second; /* as in HgmGuideRow */
  HgmInts shape;         /* the blur and its two slopes, in 10 bits each */
} Sums;

static Sums sum_window(const HgmGuideRow *const *window, gsize x, HgmInts key) {
  static const gint32 blur[] = {1, 4, 6, 4, 1}, slope[] = {-2, -4, 0, 4, 2};
  Sums sums = {{0}};
  for (gint i = 0; i < HGM_WINDOW; i++) {
#pragma GCC unroll 5
    for (gint j = 0; j < HGM_WINDOW; j++) {
      const gssize at = (gssize)x + j - HGM_WINDOW_REACH;
      const HgmInts same = load(window[i]->keys + at) == key;
      sums.first += same & load(window[i]->first + at);
      sums.second += same & load(window[i]->second + at);
      sums.shape +=
          same & (blur[i] * (blur[j] + 1024 * slope[j]) + 1024 * 1024 * slope[i] * blur[j]);
    }
  }
  return sums;
}

static inline void mean_colour(Sums sums, HgmFloats colour[3]) {
  const HgmFloats each = 1 / hgm_floats(sums.second >> 16);
  colour[0] = each * hgm_floats(sums.first & 0xffff);
  colour[1] = each * hgm_floats(sums.first >> 16);
  colour[2] = each * hgm_floats(sums.second & 0xffff);
}

static inline void plan_shape(HgmInts shape, const HgmSplits *splits, gsize x) {
  shape += 512 + 512 * 1024 + 512 * 1024 * 1024; /* so that no field borrows from the next */
  hgm_store(splits->hold + x,
            hgm_greater(hgm_floats((shape & 1023) - 512) / 256, hgm_splat(LEAST_HOLD)));
  hgm_store(splits->slope_x + x, hgm_floats((shape >> 10 & 1023) - 512) / 256);
  hgm_store(splits->slope_y + x, hgm_floats((shape >> 20) - 512) / 256);
}

static inline void plan_colours(Sums own, Sums rival, const HgmSplits *splits, gsize x) {
  HgmFloats a[3], b[3], middle = {0}, contrast = {0};
  mean_colour(own, a);
  mean_colour(rival, b);
  for (guint c = 0; c < 3; c++) {
    middle += (a[c] + b[c]) / 2 * (a[c] - b[c]);
    contrast += (a[c] - b[c]) * (a[c] - b[c]);
  }
  const HgmFloats gain = GAIN / (contrast + NOISE);
  for (guint c = 0; c < 3; c++)
    hgm_store(splits->weights[c] + x, gain * (a[c] - b[c]));
  hgm_store(splits->bias + x, -gain * middle);
}

static void plan(const HgmGuideRow *const window[HGM_WINDOW], guint n_blocks,
                 const HgmSplits *splits) {
  for (gsize x = 0; x < n_blocks; x += HGM_LANES) {
    const HgmInts own = load(window[HGM_WINDOW_REACH]->keys + x);
    const HgmInts rival = find_rivals(window + HGM_WINDOW_REACH, x, own);
    *(HgmInts *)(splits->values + x) = own >> 8 | (rival & 0xff00);
    if (!any(own ^ rival))
      continue;
    const Sums own_sums = sum_window(window, x, own), rival_sums = sum_window(window, x, rival);
    plan_shape(own_sums.shape - rival_sums.shape, splits, x);
    plan_colours(own_sums, rival_sums, splits, x);
  }
}

/* How to read one component for a vector of columns. */
typedef struct {
  const guint8 *start;
  HgmInts words, shifts;
} Reader;

static inline Reader make_reader(const HgmSamples *samples, gsize x) {
  const gint start = MIN(samples->offsets[x], samples->row_size - 4 * HGM_LANES);
  const HgmInts offsets = load(samples->offsets + x) - start;
  return (Reader){samples->pixels + start, offsets >> 2, (offsets & 3) * 8 + samples->shift};
}

static inline HgmFloats read_row(const Reader *reader, const HgmSamples *samples, guint y) {
  const HgmInts words =
      pick(reader->start + (y >> samples->y_shift) * samples->stride, reader->words);
  return hgm_floats((HgmInts)((Unsigned)words >> (Unsigned)reader->shifts) & 255);
}

static inline void write_row(guint8 *to, HgmInts values, gsize room) {
  const Bytes bytes = __builtin_convertvector(values, Bytes);
  if (room >= sizeof bytes)
    memcpy(to, &bytes, sizeof bytes);
  else
    memcpy(to, &bytes, room);
}

static inline void split_columns(const HgmSplits *splits, const HgmColumns *columns, HgmBand band,
                                 gsize x, HgmInts values) {
  const gint32 first = columns->blocks[x];
  const HgmInts blocks = load(columns->blocks + x) - first;
  const HgmFloats slope_y = (HgmFloats)pick(splits->slope_y + first, blocks);
  const HgmFloats bias = (HgmFloats)pick(splits->bias + first, blocks);
  const HgmFloats hold =
      (HgmFloats)pick(splits->hold + first, blocks) +
      (HgmFloats)pick(splits->slope_x + first, blocks) * hgm_load(columns->places + x);
  HgmFloats weights[3];
  Reader readers[3];
  for (guint c = 0; c < 3; c++) {
    weights[c] = (HgmFloats)pick(splits->weights[c] + first, blocks);
    readers[c] = make_reader(&columns->components[c], x);
  }
  for (guint y = band.top; y < band.bottom; y++, band.place += band.step) {
    const HgmFloats shape = hold + slope_y * band.place;
    HgmFloats pull = bias;
    for (guint c = 0; c < 3; c++)
      pull += weights[c] * read_row(&readers[c], &columns->components[c], y);
    const HgmInts keeps = (shape >= MOST_PULL) | ((shape >= -MOST_PULL) & (shape + pull >= 0));
    write_row(columns->plane + y * columns->stride + x, choose(keeps, values, values >> 8),
              columns->width - x);
  }
}

static void split(const HgmSplits *splits, const HgmColumns *columns, HgmBand band) {
  const HgmColumns own = *columns; /* which the writes cannot change */
  for (gsize x = 0; x < own.width; x += HGM_LANES) {
    const HgmInts values =
        pick(splits->values + own.blocks[x], load(own.blocks + x) - own.blocks[x]);
    if (any((values ^ values >> 8) & 255))
      split_columns(splits, &own, band, x, values);
  }
}

const HgmEnlargeKernels HGM_KERNELS(hgm_enlarge_kernels) = {plan, split};
