/* SPDX-License-Identifier: MIT */

#include "segment/superpixels-kernels.h"

#include <string.h>

#define COMPACTNESS_SHIFT 5

/* Row @y in the tiles' colours, blurred by 1 2 1 downwards, at four times their scale. */
static void load_row(const HgmImage *image, guint y, gsize stride, gint16 *restrict lines) {
  const gsize width = image->width, at = y * width;
  const gsize up = y > 0 ? at - width : at, down = y + 1 < image->height ? at + width : at;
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

static void load(const HgmTiling *tiling, const HgmImage *image, guint row, gint16 *lines) {
  const gsize padded = (gsize)tiling->columns * HGM_TILE, stride = padded + 2 * HGM_TILE;
  HgmTile *tiles = tiling->tiles + (gsize)row * tiling->columns;
  gint16 *restrict blurred = lines + 3 * stride;
  for (guint y = 0; y < HGM_TILE; y++) {
    load_row(image, MIN(row * HGM_TILE + y, image->height - 1), stride, lines);
    for (guint plane = 0; plane < 3; plane++) {
      gint16 *restrict line = lines + plane * stride;
      line[0] = line[1];
      for (gsize x = image->width; x <= padded; x++)
        line[x + 1] = line[x];
      for (gsize x = 0; x < padded; x++)
        blurred[x] = (gint16)((gint16)(line[x] + 6 * line[x + 1] + line[x + 2]) >> 5);
      for (gsize column = 0; column < tiling->columns; column++)
        memcpy(tiles[column].planes[plane] + y * HGM_TILE, blurred + column * HGM_TILE,
               HGM_TILE * sizeof(gint16));
    }
  }

  HgmCluster *clusters = tiling->clusters + (gsize)(row + 1) * (tiling->columns + 2) + 1;
  for (guint column = 0; column < tiling->columns; column++) {
    clusters[column].x = clusters[column].y = HGM_TILE - 1;
    for (guint plane = 0; plane < 3; plane++) {
      gint16 sum = 0;
      for (guint i = 0; i < HGM_TILE_AREA; i++)
        sum = (gint16)(sum + tiles[column].planes[plane][i]);
      clusters[column].colour[plane] = (gint16)(sum / HGM_TILE_AREA);
    }
  }
}

static inline gint16 magnitude(gint16 value) {
  return (gint16)(value < 0 ? -value : value);
}

/* Each pixel's position in its tile, in half pixels. */
typedef struct {
  gint16 x[HGM_TILE_AREA], y[HGM_TILE_AREA];
} Grid;

/* A distance and its candidate share 16 bits, so that one minimum keeps both. */
static inline void find_nearest(const HgmTile *tile, const Grid *grid, const HgmCluster *home,
                                gssize stride, gint16 compactness, guint16 *restrict nearest) {
  memset(nearest, 0xff, HGM_TILE_AREA * sizeof *nearest);
  for (int k = 0; k < 9; k++) {
    const int across = k % 3 - 1, down = k / 3 - 1;
    const HgmCluster c = home[down * stride + across];
    const gint16 x = (gint16)(c.x + 2 * HGM_TILE * across), y = (gint16)(c.y + 2 * HGM_TILE * down);
#pragma omp simd
    for (guint i = 0; i < HGM_TILE_AREA; i++) {
      const gint16 dx = (gint16)(grid->x[i] - x), dy = (gint16)(grid->y[i] - y);
      const guint16 chroma = (guint16)(magnitude((gint16)(tile->planes[1][i] - c.colour[1])) +
                                       magnitude((gint16)(tile->planes[2][i] - c.colour[2])));
      const guint16 colour =
          (guint16)(magnitude((gint16)(tile->planes[0][i] - c.colour[0])) + 2 * chroma);
      const guint16 space = (guint16)((guint16)(dx * dx + dy * dy) * compactness);
      const guint16 key = (guint16)((guint16)(colour + (space >> COMPACTNESS_SHIFT)) * 16 + k);
      nearest[i] = MIN(nearest[i], key);
    }
  }
}

static inline void add_to_sums(const HgmTile *tile, const Grid *grid, const guint16 *nearest,
                               HgmClusterSums *home, gssize stride) {
  /* A pixel's values lie side by side, so that it costs one short vector addition. */
  typedef gint16 Values __attribute__((vector_size(16)));
  union {
    Values pixels[HGM_TILE_AREA];
    gint16 flat[8 * HGM_TILE_AREA];
  } values;
#pragma omp simd
  for (guint i = 0; i < HGM_TILE_AREA; i++) {
    values.flat[8 * i + 0] = tile->planes[0][i];
    values.flat[8 * i + 1] = tile->planes[1][i];
    values.flat[8 * i + 2] = tile->planes[2][i];
    values.flat[8 * i + 3] = grid->x[i];
    values.flat[8 * i + 4] = grid->y[i];
    values.flat[8 * i + 5] = values.flat[8 * i + 6] = values.flat[8 * i + 7] = 1;
  }
  Values sums[9] = {{0}};
  for (guint i = 0; i < HGM_TILE_AREA; i++) {
    const guint scattered = i * 27 % HGM_TILE_AREA; /* neighbours would wait on the same sum */
    sums[nearest[scattered] % 16] += values.pixels[scattered];
  }
  for (int k = 0; k < 9; k++) {
    const int across = k % 3 - 1, down = k / 3 - 1, count = sums[k][5];
    HgmClusterSums *to = home + down * stride + across;
    for (guint plane = 0; plane < 3; plane++)
      to->colour[plane] += sums[k][plane];
    to->x += sums[k][3] - 2 * HGM_TILE * across * count;
    to->y += sums[k][4] - 2 * HGM_TILE * down * count;
    to->count += count;
  }
}

static inline void write_ids(const guint16 *nearest, guint32 home, guint32 stride, guint n_columns,
                             guint n_rows, gsize width, guint32 *ids) {
  guint32 tile[HGM_TILE_AREA];
  for (guint i = 0; i < HGM_TILE_AREA; i++) {
    const guint16 k = nearest[i] % 16, down = (guint16)(k * 11) >> 5; /* k / 3 */
    tile[i] = home - stride - 1 + (guint16)(down * (guint16)(stride - 3) + k);
  }
  for (gsize y = 0; y < n_rows; y++)
    if (n_columns == HGM_TILE)
      memcpy(ids + y * width, tile + y * HGM_TILE, HGM_TILE * sizeof *ids);
    else
      memcpy(ids + y * width, tile + y * HGM_TILE, n_columns * sizeof *ids);
}

static void assign(const HgmTiling *tiling, guint row, guint width, guint height, guint32 *ids) {
  Grid grid;
  for (guint i = 0; i < HGM_TILE_AREA; i++) {
    grid.x[i] = (gint16)(2 * (i % HGM_TILE));
    grid.y[i] = (gint16)(2 * (i / HGM_TILE));
  }
  const guint stride = tiling->columns + 2, top = row * HGM_TILE;
  for (guint column = 0; column < tiling->columns; column++) {
    const HgmTile *tile = &tiling->tiles[(gsize)row * tiling->columns + column];
    const guint home = (row + 1) * stride + column + 1, left = column * HGM_TILE;
    guint16 nearest[HGM_TILE_AREA];
    find_nearest(tile, &grid, tiling->clusters + home, stride, tiling->compactness, nearest);
    if (ids)
      write_ids(nearest, home, stride, MIN(HGM_TILE, width - left), MIN(HGM_TILE, height - top),
                width, ids + (gsize)top * width + left);
    else
      add_to_sums(tile, &grid, nearest, tiling->sums + home, stride);
  }
}

const HgmSuperpixelKernels HGM_KERNELS(hgm_superpixel_kernels) = {load, assign};
