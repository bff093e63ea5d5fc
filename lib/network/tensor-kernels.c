/* SPDX-License-Identifier: MIT */

#include "network/tensor-kernels.h"

#include <string.h>

#include "base/vector.h"
#include "network/input.h"
#include "network/topology.h"

static inline HgmShorts doubled_size(HgmShorts difference) {
  const HgmShorts size = 2 * ((difference ^ (difference >> 15)) - (difference >> 15));
  return (size | (size > 255)) & 255;
}

/* Each value here is two bytes: a pair of neighbouring pixels, or of channels. The last eight cells
 * may overlap those before them. */
static void pack_row(const HgmImage *image, guint y, guint8 height, guint8 *cells) {
  const gsize width = image->width;
  for (gsize next = 0; next < width; next += 16) {
    const gsize x = MIN(next, width - 16);
    HgmShorts pairs[8];
    for (gsize i = 0; i < 6; i++)
      pairs[i] = *(const HgmShorts *)(image->planes[i / 2] + (y + i % 2) * width + x);
    const HgmShorts a = pairs[2] & 255, b = (pairs[2] >> 8) & 255;
    const HgmShorts c = pairs[3] & 255, d = (pairs[3] >> 8) & 255;
    pairs[6] = doubled_size(a + c - b - d) | doubled_size(a + b - c - d) << 8;
    pairs[7] = (HgmShorts){0} + (gint16)(height | 128 << 8);
    hgm_transpose(pairs);
    for (gsize i = 0; i < 8; i++)
      ((HgmShorts *)cells)[x / 2 + i] = pairs[i];
  }
}

static void moments(const float *a, const float *b, gsize n, guint channels, float *sum,
                    float *dot) {
  /* Summing a block at a time keeps the partial sums in registers, and their rounding small. */
  enum {
    BLOCK = 64
  };
  memset(sum, 0, channels * sizeof(float));
  memset(dot, 0, channels * sizeof(float));
  for (gsize start = 0; start < n; start += BLOCK)
    for (guint c = 0; c < channels; c += HGM_LANES) {
      HgmFloats block_sum = {0}, block_dot = {0};
      for (gsize i = start; i < MIN(start + BLOCK, n); i++) {
        const HgmFloats value = hgm_load(a + i * channels + c);
        block_sum += value;
        block_dot += value * hgm_load(b + i * channels + c);
      }
      hgm_store(sum + c, hgm_load(sum + c) + block_sum);
      hgm_store(dot + c, hgm_load(dot + c) + block_dot);
    }
}

static void activate(const float *x, const float *scale, const float *shift, const float *other,
                     float floor, gsize n, guint channels, float *y) {
  for (gsize i = 0; i < n * channels; i += channels)
    for (guint c = 0; c < channels; c += HGM_LANES) {
      HgmFloats value = hgm_load(x + i + c) * hgm_load(scale + c) + hgm_load(shift + c);
      if (other)
        value += hgm_load(other + i + c);
      hgm_store(y + i + c, hgm_where(value > floor, value));
    }
}

static void gate(const float *y, gsize n_values, float *gradient) {
  for (gsize i = 0; i < n_values; i += HGM_LANES)
    hgm_store(gradient + i, hgm_where(hgm_load(y + i) > 0, hgm_load(gradient + i)));
}

static void combine(const float *a, const float *g, const float *b, const float *x, const float *c,
                    gsize n, guint channels, float *y) {
  for (gsize i = 0; i < n * channels; i += channels)
    for (guint k = 0; k < channels; k += HGM_LANES)
      hgm_store(y + i + k, hgm_load(a + k) * hgm_load(g + i + k) +
                               hgm_load(b + k) * hgm_load(x + i + k) + hgm_load(c + k));
}

static void accumulate(const float *x, gsize n_values, float *sum) {
  for (gsize i = 0; i < n_values; i += HGM_LANES)
    hgm_store(sum + i, hgm_load(sum + i) + hgm_load(x + i));
}

/* A fine cell takes 3/4 of the coarse cell that it lies in and 1/4 of this one, along each axis. */
static inline gsize second_nearest(guint fine, guint n_coarse) {
  return fine % 2 ? MIN(fine / 2 + 1, n_coarse - 1) : MAX(fine / 2, 1) - 1;
}

typedef struct {
  gsize near, beside, above, diagonal;
} Corners;

static inline Corners corners(guint x, guint y, guint columns, guint rows, guint channels) {
  const gsize x0 = x / 2, x1 = second_nearest(x, columns), y0 = y / 2, y1 = second_nearest(y, rows);
  return (Corners){(y0 * columns + x0) * channels, (y0 * columns + x1) * channels,
                   (y1 * columns + x0) * channels, (y1 * columns + x1) * channels};
}

static void enlarge(const float *coarse, guint columns, guint rows, guint channels, float *fine) {
  for (guint y = 0; y < 2 * rows; y++)
    for (guint x = 0; x < 2 * columns; x++, fine += channels) {
      const Corners at = corners(x, y, columns, rows, channels);
      for (guint c = 0; c < channels; c += HGM_LANES) {
        const float *from = coarse + c;
        hgm_store(fine + c, (9 * hgm_load(from + at.near) + hgm_load(from + at.diagonal) +
                             3 * (hgm_load(from + at.beside) + hgm_load(from + at.above))) /
                                16);
      }
    }
}

static void shrink(const float *fine, guint columns, guint rows, guint channels, float *coarse) {
  for (guint y = 0; y < 2 * rows; y++)
    for (guint x = 0; x < 2 * columns; x++, fine += channels) {
      const Corners at = corners(x, y, columns, rows, channels);
      for (guint c = 0; c < channels; c += HGM_LANES) {
        const HgmFloats part = hgm_load(fine + c) / 16;
        float *to = coarse + c;
        hgm_store(to + at.near, hgm_load(to + at.near) + 9 * part);
        hgm_store(to + at.beside, hgm_load(to + at.beside) + 3 * part);
        hgm_store(to + at.above, hgm_load(to + at.above) + 3 * part);
        hgm_store(to + at.diagonal, hgm_load(to + at.diagonal) + part);
      }
    }
}

static void enlarge_bytes(const guint8 *restrict coarse, guint columns, guint rows, guint channels,
                          guint16 *restrict line, guint8 *restrict fine) {
  const gsize cell = channels, length = (columns + 1) / 2 * cell;
  for (guint y = 0; y < rows; y++) {
    const guint8 *near = coarse + y / 2 * length;
    const guint8 *far = coarse + second_nearest(y, (rows + 1) / 2) * length;
    for (gsize i = 0; i < length; i++)
      line[cell + i] = (guint16)(3 * near[i] + far[i] + 2);
    memcpy(line, line + cell, cell * sizeof *line);
    memcpy(line + length + cell, line + length, cell * sizeof *line);
    for (gsize x = 0; x < columns; x++, fine += cell) {
      const guint16 *own = line + (x / 2 + 1) * cell, *beside = line + (x / 2 + x % 2 * 2) * cell;
      for (gsize block = 0; block < cell; block += 16)
#pragma omp simd simdlen(16)
        for (gsize c = 0; c < 16; c++)
          fine[block + c] = (guint8)((guint16)(3 * own[block + c] + beside[block + c]) >> 4);
    }
  }
}

const HgmTensorKernels HGM_KERNELS(hgm_tensor_kernels) = {
    pack_row, moments, activate, gate, combine, accumulate, enlarge, shrink, enlarge_bytes,
};
