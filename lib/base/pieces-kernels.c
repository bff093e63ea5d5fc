/* SPDX-License-Identifier: MIT */

/* Runs are a few pixels long and end unpredictably, so rows are compared a word of columns at a
 * time, and the loops visit only the bits that are set. */

#include "base/pieces-kernels.h"

#include <string.h>

#include "base/disjoint-sets.h"
#include "base/vector.h"

#define NO_NAME G_MAXUINT32

/* The three sums of a run fit one word: 8192 x 255 < 2^21. */
#define COLOUR_BITS 21
#define COLOUR_MASK ((1U << COLOUR_BITS) - 1)

/* Two pieces touch again and again, row after row. Their contacts gather in a small table, and
 * leave it when another pair needs the place. */
typedef struct {
  guint64 pair;
  guint32 length;
} Recent;

typedef struct {
  HgmPieces pieces;
  guint32 *sets;
  Recent *recent;
  guint width, band;
  guint64 *unlike; /* the columns in which the row at hand differs from the one above */
  guint64 *sums;   /* of its colours, from the left */
} Scan;

/* Bit i says whether @a[i] and @b[i] differ, for the first @n, or the first 64. */
static inline guint64 differences(const guint32 *a, const guint32 *b, gsize n) {
  guint64 bits = 0;
  gsize i = 0;
  for (n = MIN(n, HGM_WORD_COLUMNS); i + HGM_LANES <= n; i += HGM_LANES)
    bits |= (guint64)hgm_lane_bits(*(const HgmInts *)(a + i) != *(const HgmInts *)(b + i)) << i;
  for (; i < n; i++)
    bits |= (guint64)(a[i] != b[i]) << i;
  return bits;
}

static guint cut(const guint32 *ids, guint width, guint height, guint64 *starts) {
  guint n_runs = 0;
  for (const guint32 *row = ids; row < ids + (gsize)width * height; row += width)
    for (gsize x = 0, carried = 1; x < width; x += HGM_WORD_COLUMNS) {
      const guint64 ends = differences(row + x, row + x + 1, width - x - 1);
      *starts = ends << 1 | carried;
      carried = ends >> (HGM_WORD_COLUMNS - 1);
      n_runs += (guint)__builtin_popcountll(*starts++);
    }
  return n_runs;
}

/* Every start but the first is an end. Returns how many runs there are. */
static guint list_ends(const guint64 *starts, guint width, guint16 *ends) {
  guint n = 0;
  for (guint x = 0; x < width; x += HGM_WORD_COLUMNS)
    for (guint64 bits = *starts++ ^ (x == 0); bits; bits &= bits - 1)
      ends[n++] = (guint16)(x + (guint)__builtin_ctzll(bits));
  ends[n] = (guint16)width;
  return n + 1;
}

/* A word of one row's starts, and the run that reaches it from the left. */
typedef struct {
  guint64 starts;
  gsize run_before;
} Word;

/* The run that holds the column of the lowest of @bits. */
static inline gsize run_at(Word word, guint64 bits) {
  return word.run_before + (gsize)__builtin_popcountll(word.starts & (bits ^ (bits - 1)));
}

static inline Word next_word(Word word, guint64 starts) {
  return (Word){starts, word.run_before + (gsize)__builtin_popcountll(word.starts)};
}

/* Two runs begin to overlap wherever either starts. */
static void inherit_names(const Scan *scan, const guint64 *starts, guint y) {
  const gsize n_words = hgm_row_words(scan->width);
  guint32 *names = scan->pieces.piece_of_run;
  Word above = {0, (gsize)scan->pieces.first_run[y - 1] - 1};
  Word below = {0, (gsize)scan->pieces.first_run[y] - 1};
  for (gsize i = 0; i < n_words; i++) {
    above = next_word(above, (starts - n_words)[i]);
    below = next_word(below, starts[i]);
    for (guint64 bits = (above.starts | below.starts) & ~scan->unlike[i]; bits; bits &= bits - 1) {
      const guint32 name = names[run_at(above, bits)];
      guint32 *own = &names[run_at(below, bits)];
      if (G_UNLIKELY(*own != NO_NAME))
        hgm_sets_join(scan->sets, name, *own);
      *own = name;
    }
  }
}

static inline guint64 colour_at(const HgmImage *image, gsize at) {
  return image->planes[0][at] | (guint64)image->planes[1][at] << COLOUR_BITS |
         (guint64)image->planes[2][at] << 2 * COLOUR_BITS;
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
      piece->colour[plane] += (sums >> plane * COLOUR_BITS) & COLOUR_MASK;
    before += sums;
    x = run_end;
  }
  p->n_pieces = n_names;
}

static inline HgmBorder contact_of(Recent recent) {
  return (HgmBorder){(guint32)recent.pair, (guint32)(recent.pair >> 32), recent.length};
}

/* Returns the new end of the contacts. It writes first, and decides by arithmetic what to keep. */
static inline HgmBorder *add_contact(Recent *table, HgmBorder *end, guint64 a, guint64 b,
                                     guint32 length) {
  const guint64 pair = MIN(a, b) | MAX(a, b) << 32;
  Recent *place = &table[pair * 0x9e3779b97f4a7c15U >> (64 - HGM_RECENT_BITS)];
  const Recent old = *place;
  const guint32 known = old.pair == pair;
  *end = contact_of(old);
  *place = (Recent){pair, (old.length & -known) + length};
  return end + !known;
}

static void add_contacts_across(Scan *scan, guint y) {
  HgmPieces *p = &scan->pieces;
  const guint32 *names = p->piece_of_run, band = scan->band;
  Recent *recent = scan->recent;
  HgmBorder *end = p->contacts + p->n_contacts;
  for (gsize run = p->first_run[y] + 1, last = p->first_run[y + 1]; run < last; run++)
    end = add_contact(recent, end, names[run - 1], names[run], band);
  p->n_contacts = (guint)(end - p->contacts);
}

static void add_contacts_upwards(Scan *scan, const guint64 *starts, guint y) {
  HgmPieces *p = &scan->pieces;
  const gsize n_words = hgm_row_words(scan->width);
  const guint32 *names = p->piece_of_run;
  const guint16 *ends = p->run_ends;
  Recent *recent = scan->recent;
  HgmBorder *end = p->contacts + p->n_contacts;
  Word above = {0, (gsize)p->first_run[y - 1] - 1}, below = {0, (gsize)p->first_run[y] - 1};
  for (gsize i = 0; i < n_words; i++) {
    above = next_word(above, (starts - n_words)[i]);
    below = next_word(below, starts[i]);
    for (guint64 bits = (above.starts | below.starts) & scan->unlike[i]; bits; bits &= bits - 1) {
      const gsize a = run_at(above, bits), b = run_at(below, bits);
      const guint x = (guint)i * HGM_WORD_COLUMNS + (guint)__builtin_ctzll(bits);
      end = add_contact(recent, end, names[a], names[b], MIN(ends[a], ends[b]) - x);
    }
  }
  p->n_contacts = (guint)(end - p->contacts);
}

static void scan_row(Scan *scan, const HgmImage *image, const guint32 *row, const guint64 *starts,
                     guint y) {
  HgmPieces *p = &scan->pieces;
  const guint first = p->first_run[y], n = list_ends(starts, scan->width, p->run_ends + first);
  p->first_run[y + 1] = first + n;
  memset(p->piece_of_run + first, 0xff, n * sizeof *p->piece_of_run);
  memset(p->pieces + p->n_pieces, 0, n * sizeof *p->pieces);
  if (y > 0) {
    for (gsize x = 0; x < scan->width; x += HGM_WORD_COLUMNS)
      scan->unlike[x / HGM_WORD_COLUMNS] =
          differences(row + x, row - scan->width + x, scan->width - x);
    inherit_names(scan, starts, y);
  }
  sum_band(image, y * scan->band, scan->band, scan->sums);
  measure_runs(scan, y);
  add_contacts_across(scan, y);
  if (y > 0)
    add_contacts_upwards(scan, starts, y);
}

static void scan_rows(const HgmImage *image, const guint32 *ids, guint band, const guint64 *starts,
                      HgmPieces *pieces, guint32 *sets, HgmWorkspace *workspace) {
  const gsize width = image->width, n_words = hgm_row_words(image->width);
  Scan scan = {*pieces,
               sets,
               hgm_scratch0(workspace, Recent, 1 << HGM_RECENT_BITS),
               image->width,
               band,
               hgm_scratch(workspace, guint64, n_words),
               hgm_scratch(workspace, guint64, width)};
  for (guint y = 0; y < image->height / band; y++)
    scan_row(&scan, image, ids + y * width, starts + y * n_words, y);
  *pieces = scan.pieces;
  for (guint i = 0; i < 1 << HGM_RECENT_BITS; i++)
    pieces->contacts[pieces->n_contacts++] = contact_of(scan.recent[i]);
}

const HgmPiecesKernels HGM_KERNELS(hgm_pieces_kernels) = {cut, scan_rows};
