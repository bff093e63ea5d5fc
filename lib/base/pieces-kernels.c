/* SPDX-License-Identifier: MIT */

#include "base/pieces-kernels.h"

#include <string.h>

static guint count_runs(const guint32 *ids, guint width, guint height) {
  guint n = height;
  for (gsize y = 0; y < height; y++)
    for (gsize x = 1; x < width; x++)
      n += ids[y * width + x] != ids[y * width + x - 1];
  return n;
}

/* Bit i says whether pixels i and i + 1 differ, for @n up to 64. */
static inline guint64 changes(const guint32 *pixels, guint n) {
  guint64 words[8] = {0}, bits = 0;
  guint8 *differ = (guint8 *)words;
  for (gsize i = 0; i < n; i++)
    differ[i] = pixels[i] != pixels[i + 1];
  for (guint i = 0; i < 8; i++) /* the product gathers eight low bits in its top byte */
    bits |= (words[i] * 0x0102040810204080U) >> 56 << 8 * i;
  return bits;
}

static guint cut_row(const guint32 *row, guint width, guint16 *ends) {
  guint n = 0;
  for (guint x = 0; x + 1 < width; x += 64) {
    guint64 bits = x + 64 < width ? changes(row + x, 64) : changes(row + x, width - x - 1);
    for (; bits; bits &= bits - 1)
      ends[n++] = (guint16)(x + 1 + (guint)__builtin_ctzll(bits));
  }
  ends[n] = (guint16)width;
  return n + 1;
}

static inline guint64 colour_at(const HgmImage *image, gsize at) {
  return image->planes[0][at] | (guint64)image->planes[1][at] << HGM_COLOUR_BITS |
         (guint64)image->planes[2][at] << 2 * HGM_COLOUR_BITS;
}

static void sum_band(const HgmImage *image, guint y, guint band, guint64 *restrict sums) {
  const gsize width = image->width, start = y * width;
  for (gsize x = 0; x < width; x++)
    sums[x] = colour_at(image, start + x) + (band == 2 ? colour_at(image, start + width + x) : 0);
  guint64 sum = 0;
#pragma GCC unroll 8
  for (gsize x = 0; x < width; x++)
    sums[x] = sum += sums[x];
}

const HgmPiecesKernels HGM_KERNELS(hgm_pieces_kernels) = {count_runs, cut_row, sum_band};
