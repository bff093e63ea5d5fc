/* SPDX-License-Identifier: MIT */

/* The loops of the superpixel segmenter. They work on square tiles, each the home of one cluster.
 */

#pragma once

#include "base/cpu.h"
#include "base/image.h"

#define HGM_TILE 8
#define HGM_TILE_AREA (HGM_TILE * HGM_TILE)
#define HGM_MAX_COMPACTNESS 12

/* Brightness and two opponent colours, all from 0 to 255. */
typedef struct {
  gint16 planes[3][HGM_TILE_AREA];
} HgmTile;

/* Positions are in half pixels, from the corner of the cluster's own tile. */
typedef struct {
  gint16 colour[3], x, y;
  gint16 compactness; /* for the pixels of its own tile */
} HgmCluster;

/* A colour's sum wraps round past 257 of the 288 pixels in reach, which only moves the cluster
 * oddly. */
typedef struct {
  guint16 colour[3];
  gint16 x, y, count, unused[2];
} HgmClusterSums;

/* @clusters and @sums have a margin of one all round, so rows are @columns + 2 long. */
typedef struct {
  guint columns, rows;
  gint16 compactness, stiffness;
  HgmTile *tiles;
  HgmCluster *clusters;
  HgmClusterSums *sums;
} HgmTiling;

typedef struct {
  /* Fills one row of tiles from @image, lightly blurred, and starts their clusters at their means.
   * @lines has room for 4 rows of (columns + 2) * HGM_TILE values. */
  void (*load)(const HgmTiling *tiling, const HgmImage *image, guint row, gint16 *lines);

  /* Adds the pixels of every other row to the sums of the nearest of the nine clusters around. */
  void (*measure)(const HgmTiling *tiling);

  /* Writes the index of that cluster for every pixel. @ids has rows of @width, and room for all the
   * tiles' rows and one more. */
  void (*assign)(const HgmTiling *tiling, guint width, guint32 *ids);
} HgmSuperpixelKernels;

HGM_DECLARE_KERNELS(HgmSuperpixelKernels, hgm_superpixel_kernels)
