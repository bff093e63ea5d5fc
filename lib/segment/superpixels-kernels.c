/* SPDX-License-Identifier: MIT */

#include "segment/superpixels-kernels.h"

#include <string.h>

#include "base/vector.h"

#define COMPACTNESS_SHIFT 5
#define SMOOTH_ENOUGH 7

/* A tile holds its even rows first. Clusters are moved by those alone, at half the cost. */
static inline gsize row_start(gsize y) {
  return (y % 2 * HGM_TILE + y - y % 2) * HGM_TILE / 2;
}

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

static inline gint16 magnitude(gint16 value) {
  return (gint16)(value < 0 ? -value : value);
}

/* The mean difference in brightness between a pixel and the one below it, beyond a little. Leaves
 * are rough, and upright edges are not. */
static inline int roughness(const HgmTile *tile) {
  gint16 sum = 0;
  for (guint i = 0; i < HGM_TILE_AREA / 2; i++)
    sum =
        (gint16)(sum +
                 magnitude((gint16)(tile->planes[0][i] - tile->planes[0][i + HGM_TILE_AREA / 2])));
  return MAX(sum / (HGM_TILE_AREA / 2) - SMOOTH_ENOUGH, 0);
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
        memcpy(tiles[column].planes[plane] + row_start(y), blurred + column * HGM_TILE,
               HGM_TILE * sizeof(gint16));
    }
  }

  HgmCluster *clusters = tiling->clusters + (gsize)(row + 1) * (tiling->columns + 2) + 1;
  for (guint column = 0; column < tiling->columns; column++) {
    clusters[column].x = clusters[column].y = HGM_TILE - 1;
    clusters[column].compactness =
        (gint16)MIN(tiling->compactness + roughness(&tiles[column]) * tiling->stiffness / 16,
                    HGM_MAX_COMPACTNESS);
    for (guint plane = 0; plane < 3; plane++) {
      gint16 sum = 0;
      for (guint i = 0; i < HGM_TILE_AREA; i++)
        sum = (gint16)(sum + tiles[column].planes[plane][i]);
      clusters[column].colour[plane] = (gint16)(sum / HGM_TILE_AREA);
    }
  }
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

/* A pixel's values lie side by side, so that it costs one short vector addition. Positions are
 * summed from this tile's corner, and then moved to the cluster's. */
static inline void add_to_sums(const HgmTile *tile, const Grid *grid, const guint16 *nearest,
                               HgmClusterSums *corner, gsize stride) {
  HgmShorts pixels[HGM_TILE_AREA / 2], sums[9] = {{0}};
  for (gsize i = 0; i < HGM_TILE_AREA / 2; i += 8) {
    for (gsize plane = 0; plane < 3; plane++)
      pixels[i + plane] = *(const HgmShorts *)(tile->planes[plane] + i);
    pixels[i + 3] = *(const HgmShorts *)(grid->x[1] + i);
    pixels[i + 4] = *(const HgmShorts *)(grid->y[1] + i);
    pixels[i + 5] = pixels[i + 6] = pixels[i + 7] = (HgmShorts){0} + 1;
    hgm_transpose(pixels + i);
  }
#pragma GCC unroll 32
  for (guint i = 0; i < HGM_TILE_AREA / 2; i++) {
    const guint scattered = i * 13 % (HGM_TILE_AREA / 2); /* neighbours would wait on one sum */
    sums[nearest[scattered] % 16] += pixels[scattered];
  }
#pragma GCC unroll 9
  for (int k = 0; k < 9; k++) {
    const HgmShorts shift = {0, 0, 0, (gint16)(2 * HGM_TILE * (1 - k % 3)),
                             (gint16)(2 * HGM_TILE * (1 - k / 3))};
    const HgmShorts count = __builtin_shufflevector(sums[k], sums[k], 5, 5, 5, 5, 5, 5, 5, 5);
    *(HgmShorts *)&corner[k / 3 * stride + k % 3] += sums[k] + shift * count;
  }
}

static void measure(const HgmTiling *tiling) {
  Grid grid;
  grid_init(&grid);
  const gsize stride = tiling->columns + 2;
  const HgmTile *tile = tiling->tiles;
  for (gsize row = 0; row < tiling->rows; row++)
    for (gsize corner = row * stride; corner < row * stride + tiling->columns; corner++, tile++) {
      guint16 nearest[HGM_TILE_AREA / 2];
      find_nearest(tile, &grid, tiling->clusters + corner, stride, HGM_TILE_AREA / 2, nearest);
      add_to_sums(tile, &grid, nearest, tiling->sums + corner, stride);
    }
}

/* From right to left, so that what the last tile writes past the edge is overwritten. */
static void assign(const HgmTiling *tiling, guint width, guint32 *ids) {
  Grid grid;
  grid_init(&grid);
  const guint stride = tiling->columns + 2;
  for (gsize row = 0; row < tiling->rows; row++)
    for (gsize column = tiling->columns; column-- > 0;) {
      const guint32 corner = (guint32)(row * stride + column);
      guint16 nearest[HGM_TILE_AREA];
      guint32 clusters[HGM_TILE_AREA];
      find_nearest(&tiling->tiles[row * tiling->columns + column], &grid, tiling->clusters + corner,
                   stride, HGM_TILE_AREA, nearest);
      for (guint i = 0; i < HGM_TILE_AREA; i++) {
        const guint16 k = nearest[i] % 16, down = (guint16)(k * 11) >> 5; /* k / 3 */
        clusters[i] = corner + (guint16)(down * (guint16)(stride - 3) + k);
      }
      for (gsize y = 0; y < HGM_TILE; y++)
        memcpy(ids + (row * HGM_TILE + y) * width + column * HGM_TILE, clusters + row_start(y),
               HGM_TILE * sizeof *ids);
    }
}

const HgmSuperpixelKernels HGM_KERNELS(hgm_superpixel_kernels) = {load, measure, assign};
