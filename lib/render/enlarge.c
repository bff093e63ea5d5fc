/* SPDX-License-Identifier: MIT */

#include "render/enlarge.h"

#include <string.h>

#include "base/runs.h"
#include "image/layout.h"
#include "image/orient.h"

#define LEAST_SCALE 1.2F /* below it, blocks are too small to share */
#define GAIN 5.0F        /* k */
#define NOISE 500.0F     /* n */
#define MOST_PULL 0.7F   /* m */
#define LEAST_HOLD 0.02F /* s is at least this, so that blurring never wipes out a thin line */
#define UNIT 65536.0F    /* of the fixed-point scores */

#define REACH 2
#define WINDOW (2 * REACH + 1)
#define N_LANES 8

/* A row of the window, and three lanes that count for nothing. */
typedef gint16 Lanes __attribute__((vector_size(2 * N_LANES), aligned(2), may_alias));

/* A row of the map and the frame's colours at the centres of its blocks, padded at both ends. */
typedef struct {
  gint16 *keys, *colours[3];
} GuideRow;

typedef struct {
  const guint8 *keys; /* lying as the frame does */
  guint width, height;
  const guint8 *values;
  const HgmFrame *frame;
  const HgmLayout *layout;
  HgmComponent components[3]; /* grey has the same one three times */
  guint *lefts, *tops;        /* where each block starts, and where the last one ends */
  guint *luma_at, *chroma_at; /* for each column of the frame, the element of its row */
  float scale_x, scale_y;
  GuideRow guide[WINDOW]; /* row y is at y % WINDOW */
  guint8 *plane;
  gint stride;
} Enlarger;

/* The rule for one block, in fixed point. */
typedef struct {
  gint corner, per_column, per_row;
  gint weights[3], bias;
  guint8 own, rival;
} Split;

/* Frame pixel i is in block floor((i + 1/2) n_blocks / n_pixels). */
static guint *block_starts(guint n_blocks, guint n_pixels, HgmWorkspace *workspace) {
  guint *starts = hgm_scratch(workspace, guint, n_blocks + 1);
  for (guint i = 0; i <= n_blocks; i++)
    starts[i] = (2 * i * n_pixels + n_blocks - 1) / (2 * n_blocks);
  return starts;
}

static guint *element_table(const HgmComponent *component, guint width, HgmWorkspace *workspace) {
  guint *elements = hgm_scratch(workspace, guint, width);
  for (guint x = 0; x < width; x++)
    elements[x] = (x >> component->x_shift) * component->step;
  return elements;
}

static inline const guint8 *component_row(const Enlarger *self, guint c, guint y) {
  const HgmComponent *component = &self->components[c];
  return self->frame->planes[component->plane] +
         (gssize)(y >> component->y_shift) * self->frame->strides[component->plane] +
         component->offset * self->layout->element_size;
}

/* The top 8 bits. @shift is 0 for bytes. */
static inline gint sample(const guint8 *row, guint element, guint shift) {
  return shift ? (guint8)(((const guint16 *)row)[element] >> shift) : row[element];
}

static guint sample_shift(const Enlarger *self) {
  return self->layout->element_size == 1 ? 0 : 8 - self->layout->spare_bits;
}

static guint block_centre(const guint *starts, guint block, guint n_pixels) {
  return MIN((starts[block] + starts[block + 1]) / 2, n_pixels - 1);
}

static void pad(gint16 *row, gint width) {
  for (gint i = 1; i <= REACH; i++) {
    row[-i] = row[0];
    row[width - 1 + i] = row[width - 1];
  }
}

static void load_guide(const Enlarger *self, guint y) {
  const GuideRow *guide = &self->guide[y % WINDOW];
  const guint8 *keys = self->keys + (gsize)y * self->width;
  const guint width = self->width;
  const guint centre_y = block_centre(self->tops, y, self->frame->height);
  const guint8 *rows[] = {component_row(self, 0, centre_y), component_row(self, 1, centre_y),
                          component_row(self, 2, centre_y)};
  const guint shift = sample_shift(self);
  for (guint x = 0; x < width; x++)
    guide->keys[x] = keys[x];
  for (guint x = 0; x < width; x++) {
    const guint centre = block_centre(self->lefts, x, self->frame->width);
    guide->colours[0][x] = sample(rows[0], self->luma_at[centre], shift);
    guide->colours[1][x] = sample(rows[1], self->chroma_at[centre], shift);
    guide->colours[2][x] = sample(rows[2], self->chroma_at[centre], shift);
  }
  pad(guide->keys, (gint)width);
  for (guint c = 0; c < 3; c++)
    pad(guide->colours[c], (gint)width);
}

static inline float total(Lanes lanes) {
  return lanes[0] + lanes[1] + lanes[2] + lanes[3] + lanes[4];
}

static inline Split plan_split(const Enlarger *self, const GuideRow *const *window, guint x,
                               guint y, gint16 own, gint16 rival) {
  static const Lanes blur = {1, 4, 6, 4, 1};
  static const Lanes slope = {-2, -4, 0, 4, 2};
  Lanes level = {0}, tilt = {0}, n_own = {0}, n_rival = {0};
  Lanes own_sums[3] = {{0}}, rival_sums[3] = {{0}};
  for (guint i = 0; i < WINDOW; i++) {
    const Lanes keys = *(const Lanes *)(window[i]->keys + x - REACH);
    const Lanes is_own = keys == own, is_rival = keys == rival; /* true is -1 */
    level += (is_rival - is_own) * blur[i];
    tilt += (is_rival - is_own) * slope[i];
    n_own -= is_own;
    n_rival -= is_rival;
    for (guint c = 0; c < 3; c++) {
      const Lanes colours = *(const Lanes *)(window[i]->colours[c] + x - REACH);
      own_sums[c] += colours & is_own;
      rival_sums[c] += colours & is_rival;
    }
  }

  const float per_own = 1 / total(n_own), per_rival = 1 / total(n_rival);
  float differences[3], middle = 0, contrast = NOISE;
  for (guint c = 0; c < 3; c++) {
    const float a = total(own_sums[c]) * per_own, b = total(rival_sums[c]) * per_rival;
    differences[c] = a - b;
    middle += (a + b) / 2 * (a - b);
    contrast += (a - b) * (a - b);
  }
  const float gain = UNIT * GAIN / contrast;
  const float hold = MAX(total(level * blur) / 256, LEAST_HOLD);
  const float g_x = total(level * slope) / 256, g_y = total(tilt * blur) / 256;
  const float o_x = ((float)self->lefts[x] + 0.5F) * self->scale_x - ((float)x + 0.5F);
  const float o_y = ((float)self->tops[y] + 0.5F) * self->scale_y - ((float)y + 0.5F);
  return (Split){
      .corner = (gint)(UNIT * (hold + g_x * o_x + g_y * o_y)),
      .per_column = (gint)(UNIT * g_x * self->scale_x),
      .per_row = (gint)(UNIT * g_y * self->scale_y),
      .weights = {(gint)(gain * differences[0]), (gint)(gain * differences[1]),
                  (gint)(gain * differences[2])},
      .bias = (gint)(-gain * middle),
      .own = self->values[own],
      .rival = self->values[rival],
  };
}

static inline void split_block(const Enlarger *self, Split split, guint x, guint y, guint shift) {
  const gint most = (gint)(UNIT * MOST_PULL);
  const guint left = self->lefts[x], right = self->lefts[x + 1];
  const guint *luma_at = self->luma_at, *chroma_at = self->chroma_at;
  for (guint row = self->tops[y]; row < self->tops[y + 1]; row++, split.corner += split.per_row) {
    const guint8 *rows[] = {component_row(self, 0, row), component_row(self, 1, row),
                            component_row(self, 2, row)};
    guint8 *out = self->plane + (gssize)row * self->stride;
    gint score = split.corner;
    for (guint column = left; column < right; column++, score += split.per_column) {
      const gint pull = split.bias + split.weights[0] * sample(rows[0], luma_at[column], shift) +
                        split.weights[1] * sample(rows[1], chroma_at[column], shift) +
                        split.weights[2] * sample(rows[2], chroma_at[column], shift);
      out[column] = score + MIN(MAX(pull, -most), most) >= 0 ? split.own : split.rival;
    }
  }
}

static void split_row(const Enlarger *self, guint y) {
  const GuideRow *window[WINDOW];
  for (gint i = 0; i < WINDOW; i++)
    window[i] = &self->guide[CLAMP((gint)y + i - REACH, 0, (gint)self->height - 1) % WINDOW];
  const gint16 *above = window[REACH - 1]->keys, *below = window[REACH + 1]->keys;
  const gint16 *keys = window[REACH]->keys;
  const guint shift = sample_shift(self);
  for (gint x = 0; x < (gint)self->width; x++) {
    const gint16 own = keys[x];
    const gint16 across = keys[x - 1] != own ? keys[x - 1] : keys[x + 1];
    const gint16 down = above[x] != own ? above[x] : below[x];
    const gint16 rival = across != own ? across : down;
    if (self->values[rival] != self->values[own])
      split_block(self, plan_split(self, window, x, y, own, rival), x, y, shift);
  }
}

static void fill_row(const Enlarger *self, guint y) {
  const guint8 *keys = self->keys + (gsize)y * self->width;
  if (self->tops[y] == self->tops[y + 1])
    return;
  guint8 *first = self->plane + (gssize)self->tops[y] * self->stride;
  for (guint x = 0, end; x < self->width; x = end) {
    end = hgm_run_end(keys, x, self->width);
    memset(first + self->lefts[x], self->values[keys[x]], self->lefts[end] - self->lefts[x]);
  }
  for (guint row = self->tops[y] + 1; row < self->tops[y + 1]; row++)
    memcpy(self->plane + (gssize)row * self->stride, first, self->frame->width);
}

static void prepare_guide(Enlarger *self, HgmWorkspace *workspace) {
  self->layout = hgm_format_layout(self->frame->format);
  for (guint c = 0; c < 3; c++)
    self->components[c] = self->layout->components[c % self->layout->n_components];
  self->luma_at = element_table(&self->components[0], self->frame->width, workspace);
  self->chroma_at = element_table(&self->components[1], self->frame->width, workspace);

  const gsize length = self->width + N_LANES;
  gint16 *rows = hgm_scratch0(workspace, gint16, length * 4 * WINDOW) + REACH;
  for (guint i = 0; i < WINDOW; i++, rows += 4 * length)
    self->guide[i] = (GuideRow){rows, {rows + length, rows + 2 * length, rows + 3 * length}};
  for (guint y = 0; y < MIN(REACH, self->height); y++)
    load_guide(self, y);
}

static void lay_keys_as_stored(Enlarger *self, HgmOrientation orientation,
                               HgmWorkspace *workspace) {
  const guint width = self->width, height = self->height;
  guint8 *turned = hgm_scratch(workspace, guint8, (gsize)width * height);
  hgm_orient_size(orientation, &self->width, &self->height);
  hgm_orient_plane(hgm_orientation_inverse(orientation), self->keys, (gint)width, width, height,
                   turned, (gint)self->width);
  self->keys = turned;
}

void hgm_enlarge(const guint8 *keys, const HgmGeometry *geometry,
                 const guint8 values[HGM_MAX_CLASSES], const HgmFrame *frame, guint8 *plane,
                 gint stride, HgmWorkspace *workspace) {
  Enlarger self = {keys,  geometry->width, geometry->height, values,
                   frame, .plane = plane,  .stride = stride};
  if (geometry->orientation != HGM_ORIENTATION_UPRIGHT)
    lay_keys_as_stored(&self, geometry->orientation, workspace);
  self.lefts = block_starts(self.width, frame->width, workspace);
  self.tops = block_starts(self.height, frame->height, workspace);
  self.scale_x = (float)self.width / (float)frame->width;
  self.scale_y = (float)self.height / (float)frame->height;

  const gboolean splits = MIN(self.scale_x, self.scale_y) * LEAST_SCALE <= 1;
  if (splits)
    prepare_guide(&self, workspace);
  for (guint y = 0; y < self.height; y++) {
    fill_row(&self, y);
    if (splits && y + REACH < self.height)
      load_guide(&self, y + REACH);
    if (splits)
      split_row(&self, y);
  }
}
