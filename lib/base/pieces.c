/* SPDX-License-Identifier: MIT */

#include "base/pieces.h"

#include <math.h>
#include <string.h>

#include "base/disjoint-sets.h"
#include "base/pieces-kernels.h"

/* Runs are a few pixels long and end unpredictably, so these loops write first and then decide, by
 * arithmetic, whether to keep what they wrote.
 *
 * Going down the rows, a run takes the provisional name of a run above with its id, or else a new
 * one. Names that turn out to meet are joined, and become one piece at the end. */

#define COLOUR_MASK ((1U << HGM_COLOUR_BITS) - 1)
#define NO_NAME G_MAXUINT32

/* Two pieces touch again and again, row after row. Their contacts gather in a small table, and
 * leave it when another pair needs the place. */
#define RECENT_BITS 11

typedef struct {
  guint64 pair;
  guint32 length;
} Recent;

typedef struct {
  HgmPieces pieces; /* under their provisional names */
  guint32 *sets;    /* of those names */
  Recent *recent;
  HgmBorder *same, *different; /* overlaps of one row's runs with those above */
  guint n_same, n_different;
  guint64 *sums;
  guint band;
} Scan;

static inline HgmBorder contact_of(Recent recent) {
  return (HgmBorder){(guint32)recent.pair, (guint32)(recent.pair >> 32), recent.length};
}

/* Returns the new end of the contacts. */
static inline HgmBorder *add_contact(Recent *table, HgmBorder *end, guint64 a, guint64 b,
                                     guint32 length) {
  const guint64 pair = MIN(a, b) | MAX(a, b) << 32;
  Recent *place = &table[pair * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
  const Recent old = *place;
  const guint32 known = old.pair == pair;
  *end = contact_of(old);
  *place = (Recent){pair, (old.length & -known) + length};
  return end + !known;
}

static void match_rows(Scan *scan, const guint32 *row, guint width, guint y) {
  const guint32 *row_above = row - width;
  const guint16 *ends = scan->pieces.run_ends;
  HgmBorder *same = scan->same, *different = scan->different;
  guint above = scan->pieces.first_run[y - 1], below = scan->pieces.first_run[y];
  for (guint x = 0; x < width;) {
    const guint end_above = ends[above], end_below = ends[below], end = MIN(end_above, end_below);
    const gsize agree = row[x] == row_above[x];
    *different = (HgmBorder){above, below, end - x};
    same->a = above;
    same->b = below;
    different += !agree;
    same += agree;
    above += end_above == end;
    below += end_below == end;
    x = end;
  }
  scan->n_same = (guint)(same - scan->same);
  scan->n_different = (guint)(different - scan->different);
}

static void inherit_names(const Scan *scan, guint32 *names) {
  for (const HgmBorder *s = scan->same, *end = s + scan->n_same; s < end; s++) {
    if (G_UNLIKELY(names[s->b] != NO_NAME))
      hgm_sets_join(scan->sets, names[s->a], names[s->b]);
    names[s->b] = names[s->a];
  }
}

/* Names the runs of row @y that have inherited none, and adds each to its piece. */
static void measure_runs(Scan *scan, guint y) {
  HgmPieces *p = &scan->pieces;
  const guint band = scan->band;
  guint32 n_names = p->n_pieces, x = 0;
  guint64 before = 0;
  for (gsize run = p->first_run[y], end = p->first_run[y + 1]; run < end; run++) {
    const guint32 name = MIN(p->piece_of_run[run], n_names), run_end = p->run_ends[run];
    const guint64 sums = scan->sums[run_end - 1] - before;
    n_names += name == n_names;
    p->piece_of_run[run] = name;
    HgmPiece *piece = &p->pieces[name];
    piece->area += band * (run_end - x);
    for (guint plane = 0; plane < 3; plane++)
      piece->colour[plane] += (sums >> plane * HGM_COLOUR_BITS) & COLOUR_MASK;
    before += sums;
    x = run_end;
  }
  p->n_pieces = n_names;
}

static void add_contacts(Scan *scan, guint y) {
  HgmPieces *p = &scan->pieces;
  const guint32 *names = p->piece_of_run;
  const guint band = scan->band;
  Recent *recent = scan->recent;
  HgmBorder *end = p->contacts + p->n_contacts;
  for (gsize run = p->first_run[y] + 1, last = p->first_run[y + 1]; run < last; run++)
    end = add_contact(recent, end, names[run - 1], names[run], band);
  for (const HgmBorder *d = scan->different, *last = d + scan->n_different; d < last; d++)
    end = add_contact(recent, end, names[d->a], names[d->b], d->length);
  p->n_contacts = (guint)(end - p->contacts);
}

static void scan_row(Scan *scan, const HgmImage *image, const guint32 *ids, guint y) {
  const HgmPiecesKernels *kernels = hgm_pieces_kernels();
  HgmPieces *p = &scan->pieces;
  const guint32 *row = ids + (gsize)y * image->width;
  const guint first = p->first_run[y], n = kernels->cut_row(row, image->width, p->run_ends + first);
  p->first_run[y + 1] = first + n;
  memset(p->piece_of_run + first, 0xff, n * sizeof *p->piece_of_run);
  memset(p->pieces + p->n_pieces, 0, n * sizeof *p->pieces);
  if (y > 0)
    match_rows(scan, row, image->width, y);
  inherit_names(scan, p->piece_of_run);
  kernels->sum_band(image, y * scan->band, scan->band, scan->sums);
  measure_runs(scan, y);
  add_contacts(scan, y);
}

/* Makes one piece of each of @sets. */
static void merge(HgmPieces *p, guint32 *sets) {
  const guint n_before = p->n_pieces;
  p->n_pieces = hgm_sets_number(sets, n_before);
  for (guint i = 0; i < n_before; i++) {
    const HgmPiece part = p->pieces[i];
    p->pieces[i] = (HgmPiece){0};
    p->pieces[sets[i]].area += part.area;
    for (guint plane = 0; plane < 3; plane++)
      p->pieces[sets[i]].colour[plane] += part.colour[plane];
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

HgmPieces hgm_pieces_find(const HgmImage *image, const guint32 *ids, guint band,
                          HgmWorkspace *workspace) {
  const guint width = image->width, height = image->height / band;
  const guint n_runs = hgm_pieces_kernels()->count_runs(ids, width, height);
  Scan scan = {.sets = hgm_sets_new(n_runs, workspace),
               .recent = hgm_scratch0(workspace, Recent, 1 << RECENT_BITS),
               .same = hgm_scratch(workspace, HgmBorder, width + 1),
               .different = hgm_scratch(workspace, HgmBorder, width + 1),
               .sums = hgm_scratch(workspace, guint64, width),
               .band = band};
  HgmPieces *p = &scan.pieces;
  *p = (HgmPieces){.n_runs = n_runs,
                   .run_ends = hgm_scratch(workspace, guint16, n_runs),
                   .first_run = hgm_scratch0(workspace, guint32, height + 1),
                   .piece_of_run = hgm_scratch(workspace, guint32, n_runs),
                   .pieces = hgm_scratch(workspace, HgmPiece, n_runs),
                   .contacts = hgm_scratch(workspace, HgmBorder, 3 * n_runs + (1 << RECENT_BITS))};
  for (guint y = 0; y < height; y++)
    scan_row(&scan, image, ids, y);
  for (guint i = 0; i < 1 << RECENT_BITS; i++)
    p->contacts[p->n_contacts++] = contact_of(scan.recent[i]);
  merge(p, scan.sets);
  return *p;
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

/* One round, in which each small piece joins a neighbour. Leaves @sets pointing at roots. */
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
  for (guint i = 0; i < p->n_pieces; i++)
    if (nearest[i] != G_MAXUINT64 && p->pieces[i].area < min_area)
      hgm_sets_join(sets, i, (guint32)nearest[i]);

  for (guint i = 0; i < p->n_pieces; i++) {
    sets[i] = sets[sets[i]];
    if (sets[i] == i)
      continue;
    HgmPiece *root = &p->pieces[sets[i]];
    root->area += p->pieces[i].area;
    for (guint plane = 0; plane < 3; plane++)
      root->colour[plane] += p->pieces[i].colour[plane];
    p->pieces[i] = (HgmPiece){0};
  }
}

void hgm_pieces_absorb(HgmPieces *pieces, guint min_area, HgmWorkspace *workspace) {
  const guint n_before = pieces->n_pieces;
  guint32 *sets = hgm_sets_new(n_before, workspace);
  guint64 *nearest = hgm_scratch(workspace, guint64, n_before);
  HgmBorder *open = hgm_scratch(workspace, HgmBorder, pieces->n_contacts + 1);
  guint n_open =
      small_contacts(pieces->pieces, sets, min_area, pieces->contacts, pieces->n_contacts, open);
  while (n_open > 0) {
    absorb_once(pieces, sets, min_area, open, n_open, nearest);
    n_open = small_contacts(pieces->pieces, sets, min_area, open, n_open, open);
  }

  merge(pieces, sets);
}
