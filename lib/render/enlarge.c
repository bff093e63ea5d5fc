/* SPDX-License-Identifier: MIT */

#include "render/enlarge.h"

#include <string.h>

#include "base/runs.h"
#include "image/layout.h"
#include "image/orient.h"
#include "render/enlarge-kernels.h"

#define LEAST_SCALE 1.2 /* below it, blocks are too small to share */
#define REACH HGM_WINDOW_REACH
#define SLACK 16 /* values: the widest vector */

typedef struct {
  const guint8 *keys; /* lying as the frame does */
  guint width, height;
  const guint8 *values;
  const HgmFrame *frame;
  guint *lefts, *tops; /* where each block starts, and where the last one ends */
  HgmColumns columns;

  /* Only if blocks are shared. */
  gint32 *centres[3];            /* for each block, the offset of each component's middle sample */
  HgmGuideRow guide[HGM_WINDOW]; /* row y is at y % HGM_WINDOW */
  HgmSplits splits;
} Enlarger;

/* Frame pixel i is in block floor((i + 1/2) n_blocks / n_pixels). */
static guint *block_starts(guint n_blocks, guint n_pixels, HgmWorkspace *workspace) {
  guint *starts = hgm_scratch(workspace, guint, n_blocks + 1);
  for (guint i = 0; i <= n_blocks; i++)
    starts[i] = (2 * i * n_pixels + n_blocks - 1) / (2 * n_blocks);
  return starts;
}

/* From the centre of @block to that of @pixel, in blocks. */
static float place_in_block(guint pixel, guint n_pixels, guint block, guint n_blocks) {
  return (float)((pixel + 0.5) * n_blocks / n_pixels - (block + 0.5));
}

static void fill_row(const Enlarger *self, guint y) {
  const guint8 *keys = self->keys + (gsize)y * self->width;
  if (self->tops[y] == self->tops[y + 1])
    return;
  guint8 *first = self->columns.plane + self->tops[y] * self->columns.stride;
  for (guint x = 0, end; x < self->width; x = end) {
    end = hgm_run_end(keys, x, self->width);
    memset(first + self->lefts[x], self->values[keys[x]], self->lefts[end] - self->lefts[x]);
  }
  for (guint row = self->tops[y] + 1; row < self->tops[y + 1]; row++)
    memcpy(self->columns.plane + row * self->columns.stride, first, self->frame->width);
}

/* @shift is 0 for bytes. */
static inline gint32 sample(const guint8 *at, gint shift) {
  return shift ? (guint8)(*(const guint16 *)at >> shift) : *at;
}

static void pad(gint32 *row, gint width) {
  for (gint i = 1; i <= REACH; i++) {
    row[-i] = row[0];
    row[width - 1 + i] = row[width - 1];
  }
}

static void load_guide(const Enlarger *self, guint y) {
  const HgmGuideRow guide = self->guide[y % HGM_WINDOW];
  const guint8 *keys = self->keys + (gsize)y * self->width, *values = self->values, *rows[3];
  const HgmSamples *components = self->columns.components;
  const guint middle = (self->tops[y] + self->tops[y + 1]) / 2, width = self->width;
  for (guint c = 0; c < 3; c++)
    rows[c] = components[c].pixels + (middle >> components[c].y_shift) * components[c].stride;
  const gint32 *const centres[] = {self->centres[0], self->centres[1], self->centres[2]};
  const gint shift = components->shift;
  for (gsize x = 0; x < width; x++) {
    guide.keys[x] = keys[x] | values[keys[x]] << 8;
    guide.first[x] = sample(rows[0] + centres[0][x], shift) | sample(rows[1] + centres[1][x], shift)
                                                                  << 16;
    guide.second[x] = sample(rows[2] + centres[2][x], shift) | 1 << 16;
  }
  pad(guide.keys, (gint)width);
  pad(guide.first, (gint)width);
  pad(guide.second, (gint)width);
}

static void split_row(const Enlarger *self, guint y) {
  if (y + REACH < self->height)
    load_guide(self, y + REACH);
  const HgmGuideRow *window[HGM_WINDOW];
  for (gint i = 0; i < HGM_WINDOW; i++)
    window[i] = &self->guide[CLAMP((gint)y + i - REACH, 0, (gint)self->height - 1) % HGM_WINDOW];
  const HgmBand band = {self->tops[y], self->tops[y + 1],
                        place_in_block(self->tops[y], self->frame->height, y, self->height),
                        (float)self->height / (float)self->frame->height};
  hgm_enlarge_kernels()->plan(window, self->width, &self->splits);
  hgm_enlarge_kernels()->split(&self->splits, &self->columns, band);
}

/* Grey has the same component three times. */
static HgmSamples locate_samples(const HgmFrame *frame, guint c, HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const HgmComponent *part = &layout->components[c % layout->n_components];
  const HgmSamples samples = {
      .pixels = frame->planes[part->plane],
      .stride = frame->strides[part->plane],
      .row_size = (gint)(hgm_frame_row_elements(frame, part->plane) * layout->element_size),
      .shift = layout->element_size == 1 ? 0 : 8 - (gint)layout->spare_bits,
      .y_shift = part->y_shift,
      .offsets = hgm_scratch(workspace, gint32, frame->width + SLACK)};
  for (guint x = 0; x < frame->width + SLACK; x++)
    samples.offsets[x] = (part->offset + (MIN(x, frame->width - 1) >> part->x_shift) * part->step) *
                         layout->element_size;
  return samples;
}

static void prepare_columns(Enlarger *self, HgmWorkspace *workspace) {
  HgmColumns *columns = &self->columns;
  columns->blocks = hgm_scratch(workspace, gint32, columns->width + SLACK);
  columns->places = hgm_scratch(workspace, float, columns->width + SLACK);
  for (guint x = 0, block = 0; x < columns->width + SLACK; x++) {
    block += x == self->lefts[block + 1] && x < columns->width;
    columns->blocks[x] = (gint32)block;
    columns->places[x] = place_in_block(x, columns->width, block, self->width);
  }
  for (guint c = 0; c < 3; c++) {
    columns->components[c] = locate_samples(self->frame, c, workspace);
    self->centres[c] = hgm_scratch(workspace, gint32, self->width);
    for (guint x = 0; x < self->width; x++)
      self->centres[c][x] =
          columns->components[c].offsets[(self->lefts[x] + self->lefts[x + 1]) / 2];
  }
}

static gpointer new_row(const Enlarger *self, HgmWorkspace *workspace) {
  return hgm_scratch0(workspace, gint32, self->width + 3 * SLACK) + SLACK;
}

static void prepare_splits(Enlarger *self, HgmWorkspace *w) {
  prepare_columns(self, w);
  self->splits = (HgmSplits){.values = new_row(self, w),
                             .hold = new_row(self, w),
                             .slope_x = new_row(self, w),
                             .slope_y = new_row(self, w),
                             .weights = {new_row(self, w), new_row(self, w), new_row(self, w)},
                             .bias = new_row(self, w)};
  for (guint i = 0; i < HGM_WINDOW; i++)
    self->guide[i] = (HgmGuideRow){new_row(self, w), new_row(self, w), new_row(self, w)};
  for (guint y = 0; y < MIN(REACH, self->height); y++)
    load_guide(self, y);
}

static gboolean shares_blocks(const Enlarger *self) {
  const double across = (double)self->frame->width / self->width;
  const double down = (double)self->frame->height / self->height;
  return MIN(across, down) >= 1 && MAX(across, down) >= LEAST_SCALE &&
         self->frame->width >= 2 * HGM_SAMPLE_SPAN;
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
  Enlarger self = {.keys = keys,
                   .width = geometry->width,
                   .height = geometry->height,
                   .values = values,
                   .frame = frame,
                   .columns = {.width = frame->width, .plane = plane, .stride = stride}};
  if (geometry->orientation != HGM_ORIENTATION_UPRIGHT)
    lay_keys_as_stored(&self, geometry->orientation, workspace);
  self.lefts = block_starts(self.width, frame->width, workspace);
  self.tops = block_starts(self.height, frame->height, workspace);

  const gboolean shares = shares_blocks(&self);
  if (shares)
    prepare_splits(&self, workspace);
  for (guint y = 0; y < self.height; y++) {
    fill_row(&self, y);
    if (shares)
      split_row(&self, y);
  }
}
