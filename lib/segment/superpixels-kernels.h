/* SPDX-License-Identifier: MIT */

/* The loops of the superpixel segmenter. They work on square tiles, each the home of one cluster.
 */

#pragma once

#include "base/cpu.h"
#include "base/image.h"

#define HGM_TILE 8
#define HGM_TILE_AREA (HGM_TILE * HGM_TILE)
#define HGM_MAX_COMPACTNESS 12

#define HGM_HALF_TILE (HGM_TILE_AREA / 2)

/* Brightness and two opponent colours, all from 0 to 255. The even rows come first, and clusters
 * are moved by those alone. With bands of two rows, they stand for the bands, and the rest is
 * unused. */
typedef struct {
  gint16 planes[3][HGM_TILE_AREA];
} HgmTile;

/* Positions are in half pixels, from the corner of the cluster's own tile. */
typedef struct {
  gint16 colour[3], x, y;
  gint16 compactness; /* for the pixels of its own tile */
} HgmCluster;

/* For each pixel of a tile's even rows, the nearest of the nine clusters around. */
typedef struct {
  gint16 of[HGM_HALF_TILE];
} HgmChoices;

/* @clusters has a margin of one all round, so its rows are @columns + 2 long. */
typedef struct {
  guint columns, rows, band;
  gint16 compactness, stiffness;
  HgmTile *tiles;
  HgmChoices *choices;
  HgmCluster *clusters;
} HgmTiling;

typedef struct {
  /* Fills one row of tiles from @image, lightly blurred, and starts their clusters at their means.
   * @lines has room for 4 rows of (columns + 2) * HGM_TILE values. */
  void (*load)(const HgmTiling *tiling, const HgmImage *image, guint row, gint16 *lines);

  /* Moves each cluster to the mean of the pixels that are nearest to it. */
  void (*iterate)(const HgmTiling *tiling);

  /* Writes the index of the nearest cluster for every column of every band. @ids has rows of
   * @width, and room for all the tiles' bands and one more. */
  void (*assign)(const HgmTiling *tiling, guint width, guint32 *ids);
} HgmSuperpixelKernels;

HGM_DECLARE_KERNELS(HgmSuperpixelKernels, hgm_superpixel_kernels)
