/* SPDX-License-Identifier: MIT */

#include "base/pieces.h"

#include <math.h>
#include <string.h>

#include "base/disjoint-sets.h"

/* Runs are a few pixels long and end unpredictably, so these loops write first and then decide, by
 * arithmetic, whether to keep what they wrote. */

/* The three sums of a row fit one word: 8192 x 255 < 2^21. */
#define COLOUR_BITS 21
#define COLOUR_MASK ((1U << COLOUR_BITS) - 1)

static guint count_runs(const guint32 *ids, guint width, guint height) {
  guint n = height;
  for (gsize y = 0; y < height; y++)
    for (gsize x = 1; x < width; x++)
      n += ids[y * width + x] != ids[y * width + x - 1];
  return n;
}

/* Writes where each run of row @y ends, and the row's colour sums up to there. */
static guint cut_row(const HgmImage *image, const guint32 *ids, guint y, guint16 *restrict ends,
                     guint64 *restrict sums, guint64 *restrict colours) {
  const gsize width = image->width, start = y * width;
  const guint8 *red = image->planes[0] + start, *green = image->planes[1] + start;
  const guint8 *blue = image->planes[2] + start;
  for (gsize x = 0; x < width; x++)
    colours[x] = red[x] | (guint64)green[x] << COLOUR_BITS | (guint64)blue[x] << 2 * COLOUR_BITS;

  gsize n = 0;
  guint64 sum = colours[0];
  for (gsize x = 1; x < width; x++) {
    ends[n] = (guint16)x;
    sums[n] = sum;
    n += ids[start + x] != ids[start + x - 1];
    sum += colours[x];
  }
  ends[n] = (guint16)width;
  sums[n] = sum;
  return (guint)n + 1;
}

/* Lists the overlaps of row @y's runs with the row above: in @p's contacts where the ids differ,
 * and in @same, whose new length it returns, where they agree. */
static guint match_rows(HgmPieces *p, const guint32 *row, guint width, guint y, HgmBorder *same) {
  const guint32 *row_above = row - width;
  const guint16 *ends = p->run_ends;
  HgmBorder *contact = p->contacts + p->n_contacts;
  guint n_same = 0;
  for (guint above = p->first_run[y - 1], below = p->first_run[y], x = 0; x < width;) {
    const guint end_above = ends[above], end_below = ends[below], end = MIN(end_above, end_below);
    const guint agree = row[x] == row_above[x];
    *contact = same[n_same] = (HgmBorder){above, below, end - x};
    contact += !agree;
    n_same += agree;
    above += end_above == end;
    below += end_below == end;
    x = end;
  }
  p->n_contacts = (guint)(contact - p->contacts);
  return n_same;
}

/* Renames the ends of the contacts by @names, and drops those that are then inside a piece. */
static void rename_contacts(HgmPieces *p, const guint32 *names) {
  HgmBorder *kept = p->contacts;
  for (const HgmBorder *c = p->contacts, *end = c + p->n_contacts; c < end; c++) {
    const guint32 a = names[c->a], b = names[c->b];
    *kept = (HgmBorder){a, b, c->length};
    kept += a != b;
  }
  p->n_contacts = (guint)(kept - p->contacts);
}

static void measure(HgmPieces *p, guint height, const guint64 *sums) {
  for (guint y = 0; y < height; y++) {
    guint64 before = 0;
    for (guint run = p->first_run[y], x = 0; run < p->first_run[y + 1]; run++) {
      HgmPiece *piece = &p->pieces[p->piece_of_run[run]];
      piece->area += p->run_ends[run] - x;
      for (guint plane = 0; plane < 3; plane++)
        piece->colour[plane] += ((sums[run] - before) >> plane * COLOUR_BITS) & COLOUR_MASK;
      before = sums[run];
      x = p->run_ends[run];
    }
  }
}

HgmPieces hgm_pieces_find(const HgmImage *image, const guint32 *ids, HgmWorkspace *workspace) {
  const guint width = image->width, height = image->height, n_runs = count_runs(ids, width, height);
  HgmPieces p = {.n_runs = n_runs};
  p.run_ends = hgm_scratch(workspace, guint16, n_runs);
  p.first_run = hgm_scratch0(workspace, guint32, height + 1);
  p.piece_of_run = hgm_sets_new(n_runs, workspace);
  p.contacts = hgm_scratch(workspace, HgmBorder, 3 * n_runs + 1);
  guint64 *sums = hgm_scratch(workspace, guint64, n_runs);
  guint64 *colours = hgm_scratch(workspace, guint64, width);
  HgmBorder *same = hgm_scratch(workspace, HgmBorder, width + 1);

  for (guint y = 0; y < height; y++) {
    const guint first = p.first_run[y];
    const guint end = first + cut_row(image, ids, y, p.run_ends + first, sums + first, colours);
    p.first_run[y + 1] = end;
    for (guint run = first + 1; run < end; run++)
      p.contacts[p.n_contacts++] = (HgmBorder){run - 1, run, 1};
    const guint n_same = y > 0 ? match_rows(&p, ids + (gsize)y * width, width, y, same) : 0;
    for (guint i = 0; i < n_same; i++)
      hgm_sets_join(p.piece_of_run, same[i].a, same[i].b);
  }

  p.n_pieces = hgm_sets_number(p.piece_of_run, n_runs);
  p.pieces = hgm_scratch0(workspace, HgmPiece, p.n_pieces);
  measure(&p, height, sums);
  rename_contacts(&p, p.piece_of_run);
  return p;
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

  pieces->n_pieces = hgm_sets_number(sets, n_before);
  for (guint i = 0; i < n_before; i++)
    if (pieces->pieces[i].area > 0)
      pieces->pieces[sets[i]] = pieces->pieces[i];
  for (guint run = 0; run < pieces->n_runs; run++)
    pieces->piece_of_run[run] = sets[pieces->piece_of_run[run]];
  rename_contacts(pieces, sets);
}
