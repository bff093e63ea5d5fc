/* SPDX-License-Identifier: MIT */

/* The 4-connected pieces of an id map, found run by run. This is the first half of building a
 * hierarchy. All the memory is scratch. */

#pragma once

#include "base/hierarchy.h"

typedef struct {
  guint32 area, colour[3]; /* sums over the pixels */
} HgmPiece;

typedef struct {
  guint n_runs, n_pieces, n_contacts;
  guint16 *run_ends;     /* a run starts where the last one ended, or at 0 on a new row */
  guint32 *first_run;    /* of each row, and one more */
  guint32 *piece_of_run; /* pieces are numbered in the order of their first pixels */
  HgmPiece *pieces;
  HgmBorder *contacts; /* between different pieces, in any order, and maybe several for a pair */
} HgmPieces;

/* A row of @ids, and so of runs, stands for a @band of the image's rows. Each piece under @min_area
 * joins its nearest neighbour in colour, until none is left or there is only one piece. @min_area
 * is raised while there are over HGM_MAX_REGIONS. */
HgmPieces hgm_pieces_find(const HgmImage *image, const guint32 *ids, guint band, guint min_area,
                          HgmWorkspace *workspace);
