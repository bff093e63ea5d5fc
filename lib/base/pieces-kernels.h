/* SPDX-License-Identifier: MIT */

/* The loops over pixels that cut an id map into runs. */

#pragma once

#include "base/cpu.h"
#include "base/image.h"

/* The three sums of a run fit one word: 8192 x 255 < 2^21. */
#define HGM_COLOUR_BITS 21

typedef struct {
  guint (*count_runs)(const guint32 *ids, guint width, guint height);

  /* Writes where each run of @row ends, and returns their number. */
  guint (*cut_row)(const guint32 *row, guint width, guint16 *ends);

  /* Sets @sums[x] to the sums of red, green and blue over pixels 0 to x of @band rows from @y. */
  void (*sum_band)(const HgmImage *image, guint y, guint band, guint64 *sums);
} HgmPiecesKernels;

HGM_DECLARE_KERNELS(HgmPiecesKernels, hgm_pieces_kernels)
