/* SPDX-License-Identifier: MIT */

#include "track/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SCALE 4
#define BLOCK 8
#define REACH 12 /* of the search, in thumbnail pixels */

/* What a pixel of shift costs, in summed grey levels, so that plain blocks stay put. */
#define STILLNESS 6
#define GOOD_COST (4 * BLOCK * BLOCK) /* below it, no better match is looked for */

/* At a cut, the best matches leave at least this share of the blocks' own variation unexplained. */
#define CUT_RESIDUAL 0.75

HgmThumbnail *hgm_thumbnail_new(const HgmImage *image, HgmWorkspace *workspace) {
  const guint width = image->width / SCALE, height = image->height / SCALE;
  HgmThumbnail *thumbnail = g_malloc(sizeof *thumbnail + (gsize)width * height);
  thumbnail->width = width;
  thumbnail->height = height;
  guint16 *restrict sums = hgm_scratch(workspace, guint16, image->width);
  for (gsize y = 0, stride = image->width; y < height; y++) {
    const guint8 *restrict green = image->planes[1] + y * SCALE * stride;
    for (gsize x = 0; x < stride; x++)
      sums[x] = green[x] + green[x + stride] + green[x + 2 * stride] + green[x + 3 * stride];
    for (gsize x = 0; x < width; x++)
      thumbnail->pixels[y * width + x] =
          (guint8)((sums[4 * x] + sums[4 * x + 1] + sums[4 * x + 2] + sums[4 * x + 3] + 8) / 16);
  }
  return thumbnail;
}

typedef struct {
  guint8 pixels[BLOCK * BLOCK];
} Block;

static inline Block block_at(const HgmThumbnail *thumbnail, int x, int y) {
  Block block;
  for (int row = 0; row < BLOCK; row++)
    memcpy(block.pixels + row * BLOCK, thumbnail->pixels + (y + row) * (gssize)thumbnail->width + x,
           BLOCK);
  return block;
}

static inline int difference(const Block *a, const Block *b) {
  int sum = 0;
#pragma GCC unroll 1
  for (guint i = 0; i < BLOCK * BLOCK; i++)
    sum += abs(a->pixels[i] - b->pixels[i]);
  return sum;
}

typedef struct {
  const HgmThumbnail *last;
  Block block;
  int left, top;
  int x, y, cost; /* the best shift so far */
} Search;

static inline int cost_at(const Search *s, int x, int y) {
  if (s->left + x < 0 || s->left + x + BLOCK > (int)s->last->width || s->top + y < 0 ||
      s->top + y + BLOCK > (int)s->last->height)
    return G_MAXINT;
  const Block other = block_at(s->last, s->left + x, s->top + y);
  return difference(&s->block, &other) + STILLNESS * (abs(x) + abs(y));
}

static inline void try_shift(Search *s, int x, int y) {
  const int cost = cost_at(s, x, y);
  if (cost < s->cost) {
    s->cost = cost;
    s->x = x;
    s->y = y;
  }
}

/* Steps from the best shift to better neighbours. */
static void descend(Search *s) {
  for (int steps = 0, cost = G_MAXINT; steps < REACH && s->cost < cost; steps++) {
    const int x = s->x, y = s->y;
    cost = s->cost;
    for (int i = 0; i < 9; i++)
      if (i != 4)
        try_shift(s, x + i % 3 - 1, y + i / 3 - 1);
  }
}

/* Looks near standing still and near the shifts of the blocks before. A shift from further off must
 * be far better, or a row of windows would match the next one along. */
static void search(Search *s, const HgmShift *left, const HgmShift *above) {
  try_shift(s, 0, 0);
  for (guint i = 0; i < 2; i++) {
    const HgmShift *guess = i ? left : above;
    if (guess)
      try_shift(s, (int)lrintf(guess->x / SCALE), (int)lrintf(guess->y / SCALE));
  }
  descend(s);
  if (s->cost < GOOD_COST)
    return;
  Search far = *s;
  far.cost = G_MAXINT;
  for (int y = -REACH; y <= REACH; y += 3)
    for (int x = -REACH; x <= REACH; x += 3)
      try_shift(&far, x, y);
  descend(&far);
  if (3 * far.cost < 2 * s->cost)
    *s = far;
}

/* Where a V through three costs, the middle one least, has its point. */
static float refine(int before, int at, int after) {
  const int rise = MAX(before, after) - at;
  if (before == G_MAXINT || after == G_MAXINT || rise <= 0 || MIN(before, after) < at)
    return 0;
  return (float)(before - after) / (float)(2 * rise);
}

/* The summed distance of @a - @b from its own mean, so that a change of exposure is no cut. */
static double variation(const Block *a, const Block *b) {
  int sum = 0, spread = 0;
  for (guint i = 0; i < BLOCK * BLOCK; i++)
    sum += a->pixels[i] - b->pixels[i];
  for (guint i = 0; i < BLOCK * BLOCK; i++)
    spread += abs(a->pixels[i] - b->pixels[i] - sum / (BLOCK * BLOCK));
  return spread;
}

static float median(float a, float b, float c) {
  return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Each shift becomes the median of itself and its two neighbours, across or down. */
static HgmShift *drop_outliers(const HgmMotion *motion, gboolean down, HgmWorkspace *workspace) {
  const guint columns = motion->columns, rows = motion->rows;
  const guint step = down ? columns : 1, length = down ? rows : columns;
  HgmShift *shifts = hgm_scratch(workspace, HgmShift, columns * rows);
  for (guint row = 0, i = 0; row < rows; row++) {
    for (guint column = 0; column < columns; column++, i++) {
      const guint place = down ? row : column;
      const HgmShift *own = &motion->shifts[i];
      const HgmShift *a = place > 0 ? own - step : own, *b = place + 1 < length ? own + step : own;
      shifts[i] = (HgmShift){median(a->x, own->x, b->x), median(a->y, own->y, b->y)};
    }
  }
  return shifts;
}

HgmMotion hgm_motion_estimate(const HgmThumbnail *last, const HgmThumbnail *now,
                              HgmWorkspace *workspace) {
  static const Block black;
  HgmMotion motion = {now->width / BLOCK, now->height / BLOCK};
  motion.shifts = hgm_scratch(workspace, HgmShift, motion.columns * motion.rows);
  double unexplained = 0, all = 0;
  for (guint i = 0; i < motion.columns * motion.rows; i++) {
    const int left = (int)(i % motion.columns) * BLOCK, top = (int)(i / motion.columns) * BLOCK;
    Search s = {last, block_at(now, left, top), left, top, .cost = G_MAXINT};
    search(&s, left ? &motion.shifts[i - 1] : NULL,
           top ? &motion.shifts[i - motion.columns] : NULL);
    const float x = refine(cost_at(&s, s.x - 1, s.y), s.cost, cost_at(&s, s.x + 1, s.y));
    const float y = refine(cost_at(&s, s.x, s.y - 1), s.cost, cost_at(&s, s.x, s.y + 1));
    motion.shifts[i] = (HgmShift){SCALE * ((float)s.x + x), SCALE * ((float)s.y + y)};

    /* Square roots keep a few strong edges from deciding for the whole picture. */
    const Block match = block_at(last, left + s.x, top + s.y);
    unexplained += sqrt(variation(&s.block, &match));
    all += sqrt(MAX(variation(&s.block, &black), 2 * BLOCK * BLOCK));
  }
  motion.shifts = drop_outliers(&motion, FALSE, workspace);
  motion.shifts = drop_outliers(&motion, TRUE, workspace);
  motion.is_cut = unexplained > sqrt(CUT_RESIDUAL) * all;
  return motion;
}

HgmShift hgm_motion_at(const HgmMotion *motion, float x, float y) {
  if (motion->columns == 0 || motion->rows == 0)
    return (HgmShift){0, 0};
  x = CLAMP(x / (SCALE * BLOCK) - 0.5F, 0, (float)(motion->columns - 1));
  y = CLAMP(y / (SCALE * BLOCK) - 0.5F, 0, (float)(motion->rows - 1));
  const guint column = (guint)x, row = (guint)y;
  const float right = x - (float)column, down = y - (float)row;
  const HgmShift *a = motion->shifts + row * motion->columns + column, *b = a + (right > 0);
  const HgmShift *c = a + (down > 0 ? motion->columns : 0), *d = c + (right > 0);
  return (HgmShift){
      (1 - down) * (a->x + right * (b->x - a->x)) + down * (c->x + right * (d->x - c->x)),
      (1 - down) * (a->y + right * (b->y - a->y)) + down * (c->y + right * (d->y - c->y))};
}
