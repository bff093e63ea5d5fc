/* SPDX-License-Identifier: MIT */

/* The loops that go down an id map, cut it into runs and name them. A run takes the provisional
 * name of a run above with its id, or else a new one. Names that turn out to meet are joined. */

#pragma once

#include "base/cpu.h"
#include "base/pieces.h"

/* Bit x of a row's words stands for column x. */
#define HGM_WORD_COLUMNS 64

typedef struct {
  /* Marks in @starts, a row of words for each row of @ids, where runs start. Returns their number.
   */
  guint (*cut)(const guint32 *ids, guint width, guint height, guint64 *starts);

  /* Fills @pieces, which has room for its n_runs, under provisional names. Joins their @sets. */
  void (*scan)(const HgmImage *image, const guint32 *ids, guint band, const guint64 *starts,
               HgmPieces *pieces, guint32 *sets, HgmWorkspace *workspace);
} HgmPiecesKernels;

HGM_DECLARE_KERNELS(HgmPiecesKernels, hgm_pieces_kernels)

static inline gsize hgm_row_words(guint width) {
  return (width + HGM_WORD_COLUMNS - 1) / HGM_WORD_COLUMNS;
}

/* Room for the contacts of @n_runs. */
#define HGM_RECENT_BITS 11
#define HGM_MAX_CONTACTS(n_runs) (3 * (gsize)(n_runs) + (1 << HGM_RECENT_BITS))
