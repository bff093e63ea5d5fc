/* SPDX-License-Identifier: MIT */

/* Superpixels: k-means in colour and position, one cluster for each 8x8 tile (after Achanta et al.,
 * "SLIC Superpixels Compared to State-of-the-art Superpixel Methods"), with the distance
 *
 *     |brightness| + 2 |red-green| + 2 |yellow-blue| + compactness (dx^2 + dy^2) / 8.
 *
 * Compactness grows by stiffness / 16 for each level of a tile's roughness. Otherwise foliage falls
 * into thousands of specks, which cost time and add nothing.
 *
 * Clusters start from the same grid in every frame, which keeps them steady. A cluster that falls
 * into pieces keeps them all, down to a few pixels, and so a pole stays apart from the wall behind
 * it. Upright borders matter most in a street, so pixels may be taken in bands of two rows, which
 * halves most of the work. A coarser level comes from two rounds in which each region joins its
 * nearest neighbour in colour. */

#include <math.h>

#include "base/disjoint-sets.h"
#include "segment/segmenter.h"
#include "segment/superpixels-kernels.h"

#define MERGING_ROUNDS 2

typedef struct {
  guint compactness, iterations, min_area, stiffness, band;
  float merge_limits[HGM_MAX_LEVELS - 1];
} Superpixels;

static const HgmParam params[] = {
    {"compactness", HGM_PARAM_UINT, offsetof(Superpixels, compactness), "3", 1,
     HGM_MAX_COMPACTNESS},
    {"stiffness", HGM_PARAM_UINT, offsetof(Superpixels, stiffness), "0", 0, 100},
    {"iterations", HGM_PARAM_UINT, offsetof(Superpixels, iterations), "1", 0, 20},
    {"band", HGM_PARAM_UINT, offsetof(Superpixels, band), "1", 1, 2},
    {"min-area", HGM_PARAM_UINT, offsetof(Superpixels, min_area), "10", 4, HGM_TILE_AREA},
    {"merge-limits", HGM_PARAM_FLOAT, offsetof(Superpixels, merge_limits), "90, 150", 0, 765,
     HGM_MAX_LEVELS - 1},
    {NULL},
};

static const guint32 *cluster(const Superpixels *self, const HgmImage *image,
                              HgmWorkspace *workspace) {
  const HgmSuperpixelKernels *kernels = hgm_superpixel_kernels();
  HgmTiling tiling = {.columns = (image->width + HGM_TILE - 1) / HGM_TILE,
                      .rows = (image->height + HGM_TILE - 1) / HGM_TILE,
                      .band = self->band,
                      .compactness = (gint16)self->compactness,
                      .stiffness = (gint16)self->stiffness};
  const guint n_clusters = (tiling.columns + 2) * (tiling.rows + 2);
  tiling.tiles = hgm_scratch(workspace, HgmTile, tiling.columns * tiling.rows);
  tiling.clusters = hgm_scratch(workspace, HgmCluster, n_clusters);
  tiling.choices = hgm_scratch(workspace, HgmChoices, tiling.columns * tiling.rows);
  gint16 *lines = hgm_scratch(workspace, gint16, 4 * (tiling.columns + 2) * HGM_TILE);
  guint32 *ids =
      hgm_scratch(workspace, guint32, (gsize)image->width * (tiling.rows * HGM_TILE + 1));

  /* The margin's clusters have a brightness that no pixel comes near. */
  for (guint i = 0; i < n_clusters; i++)
    tiling.clusters[i] = (HgmCluster){{2400, 128, 128}, HGM_TILE, HGM_TILE};
  for (guint row = 0; row < tiling.rows; row++)
    kernels->load(&tiling, image, row, lines);
  for (guint iteration = 0; iteration < self->iterations; iteration++)
    kernels->iterate(&tiling);
  kernels->assign(&tiling, image->width, ids);
  return ids;
}

typedef struct {
  float colour[3], area;
  guint64 nearest; /* a distance, above the group that lies at it */
} Group;

static void find_nearest(const HgmHierarchy *h, const guint32 *sets, Group *groups) {
  const guint level = h->n_levels - 1, first = h->first_region[level];
  for (guint i = h->first_border[level]; i < h->first_border[level + 1]; i++) {
    const guint32 a = sets[h->borders[i].a - first], b = sets[h->borders[i].b - first];
    float distance = 0;
    for (guint plane = 0; plane < 3; plane++)
      distance += fabsf(groups[a].colour[plane] - groups[b].colour[plane]);
    const guint64 key = (guint64)(guint32)(256 * distance) << 32 | -(guint64)(a == b);
    groups[a].nearest = MIN(groups[a].nearest, key | b);
    groups[b].nearest = MIN(groups[b].nearest, key | a);
  }
}

static void join_nearest(guint n, float limit, guint32 *sets, Group *groups) {
  for (guint i = 0; i < n; i++) {
    if (groups[i].nearest >> 32 < (guint64)(256 * limit))
      hgm_sets_join(sets, i, (guint32)groups[i].nearest);
    groups[i].nearest = G_MAXUINT64;
  }
  for (guint i = 0; i < n; i++) {
    sets[i] = sets[sets[i]];
    if (sets[i] == i)
      continue;
    Group *root = &groups[sets[i]];
    root->area += groups[i].area;
    for (guint plane = 0; plane < 3; plane++)
      root->colour[plane] +=
          groups[i].area / root->area * (groups[i].colour[plane] - root->colour[plane]);
    groups[i].area = 0;
  }
}

static void add_level(HgmHierarchy *hierarchy, float limit, HgmWorkspace *workspace) {
  const guint first = hierarchy->first_region[hierarchy->n_levels - 1];
  const guint n = hgm_hierarchy_size(hierarchy) - first;
  guint32 *sets = hgm_sets_new(n, workspace);
  Group *groups = hgm_scratch(workspace, Group, n);
  for (guint i = 0; i < n; i++) {
    const HgmRegion *region = &hierarchy->regions[first + i];
    const float *rgb = region->colour;
    groups[i] = (Group){{rgb[0], rgb[1], rgb[2]}, (float)region->area, G_MAXUINT64};
  }
  for (guint round = 0; round < MERGING_ROUNDS; round++) {
    find_nearest(hierarchy, sets, groups);
    join_nearest(n, limit, sets, groups);
  }
  hgm_hierarchy_add_groups(hierarchy, sets, n, workspace);
}

static HgmHierarchy *segment(gconstpointer data, const HgmImage *image, HgmWorkspace *workspace) {
  const Superpixels *self = data;
  HgmHierarchy *hierarchy = hgm_hierarchy_new_banded(image, cluster(self, image, workspace),
                                                     self->band, self->min_area, workspace);
  for (guint level = 1; level < HGM_MAX_LEVELS; level++)
    add_level(hierarchy, self->merge_limits[level - 1], workspace);
  return hierarchy;
}

const HgmSegmenter hgm_superpixels = {{"superpixels", sizeof(Superpixels), params}, segment};
