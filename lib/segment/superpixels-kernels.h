/* SPDX-License-Identifier: MIT */

/* The loops of the superpixel segmenter. They work on square tiles, each the home of one cluster.
 */

#pragma once

#include "base/cpu.h"
#include "base/image.h"

#define HGM_TILE 8
#define HGM_TILE_AREA (HGM_TILE * HGM_TILE)

/* Brightness and two opponent colours, all from 0 to 255. */
typedef struct {
  gint16 planes[3][HGM_TILE_AREA];
} HgmTile;

/* Positions are in half pixels, from the corner of the cluster's own tile. */
typedef struct {
  gint16 colour[3], x, y;
} HgmCluster;

typedef struct {
  gint32 colour[3], x, y, count;
} HgmClusterSums;

/* @clusters and @sums have a margin of one all round, so rows are @columns + 2 long. */
typedef struct {
  guint columns, rows;
  gint16 compactness;
  HgmTile *tiles;
  HgmCluster *clusters;
  HgmClusterSums *sums;
} HgmTiling;

typedef struct {
  /* Fills one row of tiles from @image, lightly blurred, and starts their clusters at their means.
   * @lines has room for 4 rows of (columns + 2) * HGM_TILE values. */
  void (*load)(const HgmTiling *tiling, const HgmImage *image, guint row, gint16 *lines);

  /* Gives each pixel of one row of tiles to the nearest of the nine clusters around it. If @ids is
   * NULL it adds the pixel to that cluster's sums; otherwise it writes the cluster's index there.
   */
  void (*assign)(const HgmTiling *tiling, guint row, guint width, guint height, guint32 *ids);
} HgmSuperpixelKernels;

HGM_DECLARE_KERNELS(HgmSuperpixelKernels, hgm_superpixel_kernels)
