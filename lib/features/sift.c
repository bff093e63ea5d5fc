/* SPDX-License-Identifier: MIT */

/* SIFT features h5 (Yang 2011, section 4.4.1): an upright SIFT descriptor at every pixel, averaged
 * over the region and scaled to sum to 1. A region without any gradient near it gets zeros.
 *
 * A descriptor is 4x4 cells, row by row, each a histogram of eight directions of the grey gradient.
 * With c the cell size, the histogram at position p is
 *
 *     h(p) = sum_q max(0, c - |p.x - q.x|) * max(0, c - |p.y - q.y|) * votes(q),
 *
 * and a pixel's cells lie 1/2 and 3/2 cells to each side of it. The descriptor is scaled to length
 * 1, clipped at 0.2 and scaled again (Lowe 2004). Its window is flat, so neighbouring pixels share
 * their histograms, and each is computed once. The image is swept row by row, in one band for each
 * thread. Sums across rows are whole numbers, so the bands do not show in the result. */

#include <string.h>

#include "base/parallel.h"
#include "features/feature-set.h"
#include "features/texture-kernels.h"

typedef struct {
  guint cell;
} Sift;

/* Row y of a ring is kept at y modulo its length. */
typedef struct {
  HgmVotes votes;
  guint32 *scratch;
  gint32 *across; /* a ring of 2c + 1 rows, smoothed across */
  gint32 *slopes, *totals;
  HgmCells cells; /* a ring of 3c + 1 rows */
  float *scales;
  guint32 *sums; /* a descriptor for each region of level 0 */
} Band;

typedef struct {
  const HgmHierarchy *hierarchy;
  HgmGrey grey;
  guint cell;
  guint n_positions; /* in a row of cells; the first lies 3c/2 left of the image */
  guint n_bands;
  Band *bands;
} Sweep;

static gsize ring_start(const Sweep *sweep, int y, guint ring_cells) {
  const int length = (int)(ring_cells * sweep->cell + 1);
  return (gsize)((y % length + length) % length) * sweep->n_positions;
}

static gint32 *across_row(const Sweep *sweep, const Band *band, int y) {
  return band->across + ring_start(sweep, y, 2) * HGM_SIFT_DIRECTIONS;
}

static HgmCells cells_row(const Sweep *sweep, const Band *band, int y) {
  const gsize start = ring_start(sweep, y, 3);
  return (HgmCells){band->cells.histograms + start * HGM_SIFT_DIRECTIONS,
                    band->cells.energies + start};
}

/* Takes in the image's row @y, which completes the cells of row y + 1 - c. */
static void take_row(const Sweep *sweep, const Band *band, int y) {
  const HgmTextureKernels *kernels = hgm_texture_kernels();
  const int cell = (int)sweep->cell;
  gint32 *row = across_row(sweep, band, y);
  if (y >= 0 && y < (int)sweep->grey.height) {
    kernels->vote(&sweep->grey, y, &band->votes);
    kernels->smooth_across(&band->votes, sweep->grey.width, cell, band->scratch,
                           row + cell / 2 * HGM_SIFT_DIRECTIONS);
  } else {
    memset(row, 0, sweep->n_positions * HGM_SIFT_DIRECTIONS * sizeof *row);
  }
  const gint32 *const rows[] = {row, across_row(sweep, band, y - cell),
                                across_row(sweep, band, y - 2 * cell)};
  const HgmCells cells = cells_row(sweep, band, y + 1 - cell);
  kernels->smooth_down(rows, sweep->n_positions, band->slopes, band->totals, &cells);
}

static void sweep_band(guint index, guint worker, gpointer data) {
  const Sweep *sweep = data;
  const Band *band = &sweep->bands[index];
  const HgmHierarchy *hierarchy = sweep->hierarchy;
  const int cell = (int)sweep->cell, reach = 3 * cell / 2;
  const int top = (int)(index * hierarchy->height / sweep->n_bands);
  const int bottom = (int)((index + 1) * hierarchy->height / sweep->n_bands);

  int next = top - reach - cell + 1;
  for (int y = top; y < bottom; y++) {
    for (; next < y - reach + HGM_SIFT_SIDE * cell; next++)
      take_row(sweep, band, next);
    HgmCells rows[HGM_SIFT_SIDE];
    for (int i = 0; i < HGM_SIFT_SIDE; i++)
      rows[i] = cells_row(sweep, band, y - reach + i * cell);
    hgm_texture_kernels()->pool(rows, cell, hierarchy->runs + hierarchy->first_run[y],
                                hierarchy->width, band->scales, band->sums);
  }
}

static Band new_band(const Sweep *sweep, HgmWorkspace *workspace) {
  const gsize width = sweep->grey.width, cell = sweep->cell;
  const gsize row = (gsize)sweep->n_positions * HGM_SIFT_DIRECTIONS;
  Band band;
  gint32 *votes = hgm_scratch(workspace, gint32, 3 * width);
  band.votes = (HgmVotes){votes, votes + width, votes + 2 * width};
  band.scratch = hgm_scratch(workspace, guint32, (width + 4 * cell) * HGM_SIFT_DIRECTIONS);
  band.across = hgm_scratch0(workspace, gint32, (2 * cell + 1) * row);
  band.slopes = hgm_scratch0(workspace, gint32, row);
  band.totals = hgm_scratch0(workspace, gint32, row);
  band.cells.histograms = hgm_scratch(workspace, float, (3 * cell + 1) * row);
  band.cells.energies = hgm_scratch(workspace, float, (3 * cell + 1) * sweep->n_positions);
  band.scales = hgm_scratch(workspace, float, 2 * width);
  band.sums = hgm_scratch0(workspace, guint32, sweep->hierarchy->first_region[1] * HGM_SIFT_LENGTH);
  return band;
}

static void collect(const Sweep *sweep, const HgmMatrix *columns) {
  const guint n_regions = sweep->hierarchy->first_region[1];
  guint32 *sums = sweep->bands[0].sums;
  for (guint band = 1; band < sweep->n_bands; band++)
    for (guint i = 0; i < n_regions * HGM_SIFT_LENGTH; i++)
      sums[i] += sweep->bands[band].sums[i];
  for (guint region = 0; region < n_regions; region++) {
    float *row = hgm_matrix_row(columns, region);
    for (guint i = 0; i < HGM_SIFT_LENGTH; i++)
      row[i] = (float)*sums++;
  }
}

static void normalise(float *descriptor) {
  float total = 0;
  for (guint i = 0; i < HGM_SIFT_LENGTH; i++)
    total += descriptor[i];
  for (guint i = 0; i < HGM_SIFT_LENGTH; i++)
    descriptor[i] /= MAX(total, 1);
}

static void describe(gconstpointer data, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const Sift *self = data;
  Sweep sweep = {hierarchy, hgm_grey(image, workspace), self->cell, image->width + 3 * self->cell};
  /* A band reads five cells' worth of rows beyond its own, so a thin one does not pay. */
  sweep.n_bands = MIN(hgm_workspace_threads(workspace), image->height / (5 * self->cell) + 1);
  sweep.bands = hgm_scratch(workspace, Band, sweep.n_bands);
  for (guint i = 0; i < sweep.n_bands; i++)
    sweep.bands[i] = new_band(&sweep, workspace);
  hgm_parallel_for(sweep.n_bands, sweep.n_bands, sweep_band, &sweep);

  collect(&sweep, columns);
  hgm_hierarchy_sum_upwards(hierarchy, columns->values, columns->stride, HGM_SIFT_LENGTH);
  for (guint region = 0; region < hgm_hierarchy_size(hierarchy); region++)
    normalise(hgm_matrix_row(columns, region));
}

static guint count(gconstpointer self) {
  return HGM_SIFT_LENGTH;
}

static const HgmParam params[] = {
    {"cell", HGM_PARAM_UINT, offsetof(Sift, cell), "10", 2, HGM_SIFT_MAX_CELL},
    {NULL},
};

const HgmFeatureSet hgm_sift_features = {{"sift", sizeof(Sift), params}, count, describe};
