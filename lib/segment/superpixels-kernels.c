/* SPDX-License-Identifier: MIT */

#include "segment/superpixels-kernels.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

#define COMPACTNESS_SHIFT 5
#define SMOOTH_ENOUGH 7

static inline gsize row_start(gsize y) {
  return (y % 2 * HGM_TILE + y - y % 2) * HGM_TILE / 2;
}

/* Row @y in the tiles' colours, at four times their scale. A single row is blurred by 1 2 1
 * downwards, and a band of two is their mean. */
static void load_row(const HgmImage *image, guint y, guint band, gsize stride,
                     gint16 *restrict lines) {
  const gsize width = image->width, at = y * width;
  const gsize down = y + 1 < image->height ? at + width : at;
  const gsize up = band == 2 ? down : y > 0 ? at - width : at;
  const guint8 *restrict r = image->planes[0], *restrict g = image->planes[1];
  const guint8 *restrict b = image->planes[2];
#pragma omp simd
  for (gsize x = 0; x < width; x++) {
    const gint16 red = (gint16)(r[up + x] + 2 * r[at + x] + r[down + x]);
    const gint16 green = (gint16)(g[up + x] + 2 * g[at + x] + g[down + x]);
    const gint16 blue = (gint16)(b[up + x] + 2 * b[at + x] + b[down + x]);
    lines[x + 1] = (gint16)((gint16)(red + 2 * green + blue) >> 2);
    lines[stride + x + 1] = (gint16)((gint16)(red - green + 1024) >> 1);
    lines[2 * stride + x + 1] = (gint16)((gint16)(red + green - 2 * blue + 2048) >> 2);
  }
}

static inline gint16 magnitude(gint16 value) {
  return (gint16)(value < 0 ? -value : value);
}

/* The mean difference in brightness between a pixel and the one below it, beyond a little. Leaves
 * are rough, and upright edges are not. */
static inline int roughness(const HgmTile *tile, guint band) {
  const int below = band == 2 ? HGM_TILE : HGM_HALF_TILE;
  const int n = band == 2 ? HGM_HALF_TILE - HGM_TILE : HGM_HALF_TILE;
  gint16 sum = 0;
  for (int i = 0; i < n; i++)
    sum = (gint16)(sum + magnitude((gint16)(tile->planes[0][i] - tile->planes[0][i + below])));
  return MAX(sum / (n * (int)band) - SMOOTH_ENOUGH, 0);
}

HGM_SPECIALISED void start_clusters(const HgmTiling *tiling, gsize row, guint band) {
  const HgmTile *tile = tiling->tiles + row * tiling->columns;
  HgmCluster *cluster = tiling->clusters + (row + 1) * (tiling->columns + 2) + 1;
  for (guint column = 0; column < tiling->columns; column++, tile++, cluster++) {
    cluster->x = HGM_TILE - 1;
    cluster->y = (gint16)(HGM_TILE - band);
    cluster->compactness = (gint16)MIN(
        tiling->compactness + roughness(tile, band) * tiling->stiffness / 16, HGM_MAX_COMPACTNESS);
    for (guint plane = 0; plane < 3; plane++) {
      gint16 sum = 0;
      for (guint i = 0; i < HGM_TILE_AREA / band; i++)
        sum = (gint16)(sum + tile->planes[plane][i]);
      cluster->colour[plane] = (gint16)(sum * band / HGM_TILE_AREA);
    }
  }
}

static void load(const HgmTiling *tiling, const HgmImage *image, guint row, gint16 *lines) {
  const gsize padded = (gsize)tiling->columns * HGM_TILE, stride = padded + 2 * HGM_TILE;
  HgmTile *tiles = tiling->tiles + (gsize)row * tiling->columns;
  gint16 *restrict blurred = lines + 3 * stride;
  for (guint y = 0; y < HGM_TILE; y += tiling->band) {
    load_row(image, MIN(row * HGM_TILE + y, image->height - 1), tiling->band, stride, lines);
    for (guint plane = 0; plane < 3; plane++) {
      gint16 *restrict line = lines + plane * stride;
      line[0] = line[1];
      for (gsize x = image->width; x <= padded; x++)
        line[x + 1] = line[x];
      for (gsize x = 0; x < padded; x++)
        blurred[x] = (gint16)((gint16)(line[x] + 6 * line[x + 1] + line[x + 2]) >> 5);
      for (gsize column = 0; column < tiling->columns; column++)
        memcpy(tiles[column].planes[plane] + row_start(y), blurred + column * HGM_TILE,
               HGM_TILE * sizeof(gint16));
    }
  }

  if (tiling->band == 2)
    start_clusters(tiling, row, 2);
  else
    start_clusters(tiling, row, 1);
}

/* Each pixel's position, in half pixels, from the corners of the tiles before, at and after it. */
typedef struct {
  gint16 x[3][HGM_TILE_AREA], y[3][HGM_TILE_AREA];
} Grid;

static void grid_init(Grid *grid) {
  for (int side = 0; side < 3; side++)
    for (int i = 0; i < HGM_TILE_AREA; i++) {
      const gsize at = row_start((gsize)i / HGM_TILE) + i % HGM_TILE;
      grid->x[side][at] = (gint16)(2 * (i % HGM_TILE + (1 - side) * HGM_TILE));
      grid->y[side][at] = (gint16)(2 * (i / HGM_TILE + (1 - side) * HGM_TILE));
    }
}

/* For the tile's first @n pixels. A distance and its candidate share 16 bits, so that one minimum
 * keeps both. */
static inline void find_nearest(const HgmTile *tile, const Grid *grid, const HgmCluster *corner,
                                gsize stride, guint n, guint16 *restrict nearest) {
  const gint16 compactness = corner[stride + 1].compactness;
  for (guint i = 0; i < n; i++)
    nearest[i] = G_MAXUINT16;
#pragma GCC unroll 9
  for (guint k = 0; k < 9; k++) {
    const HgmCluster *c = &corner[k / 3 * stride + k % 3];
    for (guint i = 0; i < n; i++) {
      const gint16 dx = (gint16)(grid->x[k % 3][i] - c->x), dy = (gint16)(grid->y[k / 3][i] - c->y);
      const guint16 chroma = (guint16)(magnitude((gint16)(tile->planes[1][i] - c->colour[1])) +
                                       magnitude((gint16)(tile->planes[2][i] - c->colour[2])));
      const guint16 colour =
          (guint16)(magnitude((gint16)(tile->planes[0][i] - c->colour[0])) + 2 * chroma);
      const guint16 space = (guint16)((guint16)(dx * dx + dy * dy) * compactness);
      const guint16 key = (guint16)((guint16)(colour + (space >> COMPACTNESS_SHIFT)) * 16 + k);
      nearest[i] = MIN(nearest[i], key);
    }
  }
}

static void choose(const HgmTiling *tiling, const Grid *grid, gsize row) {
  const gsize stride = tiling->columns + 2;
  for (gsize column = 0, at = row * tiling->columns; column < tiling->columns; column++, at++) {
    guint16 nearest[HGM_HALF_TILE];
    find_nearest(&tiling->tiles[at], grid, tiling->clusters + row * stride + column, stride,
                 HGM_HALF_TILE, nearest);
    for (guint i = 0; i < HGM_HALF_TILE; i++)
      tiling->choices[at].of[i] = nearest[i] % 16;
  }
}

enum {
  X = 3,
  Y,
  COUNT,
  N_SUMS
};

static inline HgmWords words_at(const gint16 *values) {
  return *(const HgmWords *)values;
}

/* Adds the pixels of @tile that chose its @k th cluster, each to its own lane. */
HGM_SPECIALISED void add_chosen(const HgmTile *tile, const HgmChoices *choices, const Grid *grid,
                                guint16 k, HgmWords lanes[N_SUMS]) {
  for (guint i = 0; i < HGM_HALF_TILE; i += HGM_WORD_LANES) {
    const HgmWords chosen = (HgmWords)(words_at(choices->of + i) == k);
    for (guint plane = 0; plane < 3; plane++)
      lanes[plane] += chosen & words_at(tile->planes[plane] + i);
    lanes[X] += chosen & words_at(grid->x[k % 3] + i);
    lanes[Y] += chosen & words_at(grid->y[k / 3] + i);
    lanes[COUNT] -= chosen;
  }
}

static inline HgmShorts add_across(const HgmWords lanes[N_SUMS]) {
  HgmShorts rows[8], sums = {0};
#pragma GCC unroll 8
  for (guint i = 0; i < 8; i++)
    rows[i] = i < N_SUMS ? hgm_fold(lanes[i]) : sums;
  hgm_transpose(rows);
  for (guint i = 0; i < 8; i++)
    sums += rows[i];
  return sums;
}

/* A colour's sum wraps round past 257 of the 288 pixels in reach, which only moves the cluster
 * oddly. */
static inline void move(const HgmTiling *tiling, const Grid *grid, gsize row, gsize column) {
  const HgmWords zero = {0};
  HgmWords lanes[N_SUMS] = {zero, zero, zero, zero, zero, zero};
#pragma GCC unroll 9
  for (guint16 k = 0; k < 9; k++) {
    const gsize y = row + 1 - k / 3, x = column + 1 - k % 3, at = y * tiling->columns + x;
    if (y < tiling->rows && x < tiling->columns)
      add_chosen(&tiling->tiles[at], &tiling->choices[at], grid, k, lanes);
  }
  const HgmShorts sums = add_across(lanes);
  if (sums[COUNT] == 0)
    return;

  HgmCluster *cluster = &tiling->clusters[(row + 1) * (tiling->columns + 2) + column + 1];
  const float per_pixel = 1 / (float)sums[COUNT];
  for (guint plane = 0; plane < 3; plane++)
    cluster->colour[plane] = (gint16)lrintf((float)(guint16)sums[plane] * per_pixel);
  cluster->x = (gint16)lrintf((float)sums[X] * per_pixel);
  cluster->y = (gint16)lrintf((float)sums[Y] * per_pixel);
}

/* A row of clusters moves as soon as the tiles below it have chosen. */
static void iterate(const HgmTiling *tiling) {
  Grid grid;
  grid_init(&grid);
  choose(tiling, &grid, 0);
  for (gsize row = 0; row < tiling->rows; row++) {
    if (row + 1 < tiling->rows)
      choose(tiling, &grid, row + 1);
    for (gsize column = 0; column < tiling->columns; column++)
      move(tiling, &grid, row, column);
  }
}

/* From right to left, so that what the last tile writes past the edge is overwritten. */
HGM_SPECIALISED void assign_bands(const HgmTiling *tiling, guint width, guint band, guint32 *ids) {
  Grid grid;
  grid_init(&grid);
  const guint stride = tiling->columns + 2;
  for (gsize row = 0; row < tiling->rows; row++)
    for (gsize column = tiling->columns; column-- > 0;) {
      const guint32 corner = (guint32)(row * stride + column);
      guint16 nearest[HGM_TILE_AREA];
      guint32 clusters[HGM_TILE_AREA];
      find_nearest(&tiling->tiles[row * tiling->columns + column], &grid, tiling->clusters + corner,
                   stride, HGM_TILE_AREA / band, nearest);
      for (guint i = 0; i < HGM_TILE_AREA / band; i++) {
        const guint16 k = nearest[i] % 16, down = (guint16)(k * 11) >> 5; /* k / 3 */
        clusters[i] = corner + (guint16)(down * (guint16)(stride - 3) + k);
      }
      for (gsize y = 0; y < HGM_TILE; y += band)
        memcpy(ids + (row * HGM_TILE + y) / band * width + column * HGM_TILE,
               clusters + row_start(y), HGM_TILE * sizeof *ids);
    }
}

static void assign(const HgmTiling *tiling, guint width, guint32 *ids) {
  if (tiling->band == 2)
    assign_bands(tiling, width, 2, ids);
  else
    assign_bands(tiling, width, 1, ids);
}

const HgmSuperpixelKernels HGM_KERNELS(hgm_superpixel_kernels) = {load, iterate, assign};
