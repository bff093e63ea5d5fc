/* SPDX-License-Identifier: MIT */

#include "base/pieces.h"

#include <math.h>
#include <string.h>

#include "base/disjoint-sets.h"
#include "base/pieces-kernels.h"

static inline void add_piece(HgmPiece *to, HgmPiece part) {
  to->area += part.area;
  for (guint plane = 0; plane < 3; plane++)
    to->colour[plane] += part.colour[plane];
}

/* Makes one piece of each of @sets. */
static void merge(HgmPieces *p, guint32 *sets) {
  const guint n_before = p->n_pieces;
  p->n_pieces = hgm_sets_number(sets, n_before);
  for (guint i = 0; i < n_before; i++) {
    const HgmPiece part = p->pieces[i];
    p->pieces[i] = (HgmPiece){0};
    add_piece(&p->pieces[sets[i]], part);
  }
  for (gsize run = 0, n = p->n_runs; run < n; run++)
    p->piece_of_run[run] = sets[p->piece_of_run[run]];
  HgmBorder *kept = p->contacts;
  for (const HgmBorder *c = p->contacts, *end = c + p->n_contacts; c < end; c++) {
    const guint32 a = sets[c->a], b = sets[c->b];
    *kept = (HgmBorder){a, b, c->length};
    kept += a != b;
  }
  p->n_contacts = (guint)(kept - p->contacts);
}

static float colour_distance(const HgmPiece *a, const HgmPiece *b) {
  const float per_a = 1 / (float)a->area, per_b = 1 / (float)b->area;
  float distance = 0;
  for (guint plane = 0; plane < 3; plane++)
    distance += fabsf((float)a->colour[plane] * per_a - (float)b->colour[plane] * per_b);
  return distance;
}

/* Keeps, of @from's @n contacts, those of a small piece, with their ends renamed to roots. */
static guint small_contacts(const HgmPiece *pieces, const guint32 *sets, guint min_area,
                            const HgmBorder *from, guint n, HgmBorder *to) {
  guint kept = 0;
  for (guint i = 0; i < n; i++) {
    const guint32 a = sets[from[i].a], b = sets[from[i].b];
    to[kept] = (HgmBorder){a, b};
    kept += (a != b) & (MIN(pieces[a].area, pieces[b].area) < min_area);
  }
  return kept;
}

/* Moves each piece's sums to the root of its set, and leaves @sets pointing at roots. */
static void gather(HgmPieces *p, guint32 *sets) {
  for (guint i = 0, n = p->n_pieces; i < n; i++) {
    const HgmPiece part = p->pieces[i];
    p->pieces[i] = (HgmPiece){0};
    add_piece(&p->pieces[sets[i] = sets[sets[i]]], part);
  }
}

/* One round, in which each small piece joins a neighbour. */
static void absorb_once(HgmPieces *p, guint32 *sets, guint min_area, const HgmBorder *contacts,
                        guint n_contacts, guint64 *nearest) {
  /* The bits of a positive float order as it does, so one minimum finds distance and neighbour. */
  memset(nearest, 0xff, p->n_pieces * sizeof *nearest);
  for (const HgmBorder *c = contacts; c < contacts + n_contacts; c++) {
    const float distance = colour_distance(&p->pieces[c->a], &p->pieces[c->b]);
    guint32 bits;
    memcpy(&bits, &distance, sizeof bits);
    nearest[c->a] = MIN(nearest[c->a], (guint64)bits << 32 | c->b);
    nearest[c->b] = MIN(nearest[c->b], (guint64)bits << 32 | c->a);
  }
  guint n_small = 0;
  for (guint i = 0, n = p->n_pieces; i < n; i++) {
    const guint64 neighbour = nearest[i];
    nearest[n_small] = (guint64)i << 32 | (guint32)neighbour;
    n_small += (neighbour != G_MAXUINT64) & (p->pieces[i].area < min_area);
  }
  for (guint i = 0; i < n_small; i++)
    hgm_sets_join(sets, (guint32)(nearest[i] >> 32), (guint32)nearest[i]);
  gather(p, sets);
}

/* The pieces have been gathered into their @sets. */
static void absorb(HgmPieces *pieces, guint32 *sets, guint min_area, HgmWorkspace *workspace) {
  guint64 *nearest = hgm_scratch(workspace, guint64, pieces->n_pieces);
  HgmBorder *open = hgm_scratch(workspace, HgmBorder, pieces->n_contacts + 1);
  guint n_open =
      small_contacts(pieces->pieces, sets, min_area, pieces->contacts, pieces->n_contacts, open);
  while (n_open > 0) {
    absorb_once(pieces, sets, min_area, open, n_open, nearest);
    n_open = small_contacts(pieces->pieces, sets, min_area, open, n_open, open);
  }
  merge(pieces, sets);
}

HgmPieces hgm_pieces_find(const HgmImage *image, const guint32 *ids, guint band, guint min_area,
                          HgmWorkspace *workspace) {
  const guint n_rows = image->height / band;
  guint64 *starts = hgm_scratch(workspace, guint64, n_rows * hgm_row_words(image->width));
  const guint n_runs = hgm_pieces_kernels()->cut(ids, image->width, n_rows, starts);
  HgmPieces pieces = {.n_runs = n_runs,
                      .run_ends = hgm_scratch(workspace, guint16, n_runs),
                      .first_run = hgm_scratch0(workspace, guint32, n_rows + 1),
                      .piece_of_run = hgm_scratch(workspace, guint32, n_runs),
                      .pieces = hgm_scratch(workspace, HgmPiece, n_runs),
                      .contacts = hgm_scratch(workspace, HgmBorder, HGM_MAX_CONTACTS(n_runs))};
  guint32 *sets = hgm_sets_new(n_runs, workspace);
  hgm_pieces_kernels()->scan(image, ids, band, starts, &pieces, sets, workspace);
  gather(&pieces, sets);
  absorb(&pieces, sets, min_area, workspace);
  while (pieces.n_pieces > HGM_MAX_REGIONS) {
    min_area += min_area / 2 + 2;
    absorb(&pieces, hgm_sets_new(pieces.n_pieces, workspace), min_area, workspace);
  }
  return pieces;
}
