/* SPDX-License-Identifier: MIT */

/* An image cut into regions at up to three levels. Level 0 is the finest, and each of its regions
 * is 4-connected. A region of a coarser level is the union of its children, so one id map serves
 * all levels, and a sum over a coarse region is a sum over its children.
 *
 * Regions are numbered through all levels, level 0 first, so children come before their parents. */

#pragma once

#include "base/image.h"
#include "base/matrix.h"
#include "base/workspace.h"

#define HGM_MAX_LEVELS 3
#define HGM_MAX_REGIONS 65535 /* on one level */
#define HGM_NO_REGION G_MAXUINT32

/* Pixels @start to @end - 1 of one row, all in one region of level 0. */
typedef struct {
  guint16 start, end, region;
} HgmRun;

typedef struct {
  guint32 parent; /* HGM_NO_REGION on the top level */
  guint32 area;
  guint16 left, top, right, bottom; /* @right and @bottom lie just outside */
  float x, y;                       /* the centroid; pixel (0, 0) is centred on (0.5, 0.5) */
  float colour[3];                  /* mean red, green and blue, from 0 to 255 */
} HgmRegion;

/* The square of the distance between their colours. */
static inline float hgm_colour_squares(const HgmRegion *a, const HgmRegion *b) {
  float sum = 0;
  for (guint plane = 0; plane < 3; plane++)
    sum += (a->colour[plane] - b->colour[plane]) * (a->colour[plane] - b->colour[plane]);
  return sum;
}

/* Two regions of one level that touch. */
typedef struct {
  guint32 a, b;   /* a < b */
  guint32 length; /* pairs of 4-adjacent pixels */
} HgmBorder;

typedef struct {
  guint width, height, n_levels;
  guint band;   /* rows come in bands of this many that are alike */
  guint16 *ids; /* each pixel's region on level 0 */
  HgmRun *runs; /* those of row y are first_run[y] to first_run[y + 1] - 1 */
  guint32 *first_run;
  HgmRegion *regions; /* those of level l are first_region[l] to first_region[l + 1] - 1 */
  guint first_region[HGM_MAX_LEVELS + 1];
  HgmBorder *borders; /* likewise, and in order of @a */
  guint first_border[HGM_MAX_LEVELS + 1];
} HgmHierarchy;

/* Level 0, from @ids, a value for each pixel. Each 4-connected piece of one value becomes a region,
 * in the order of their first pixels, but a piece under @min_area joins the neighbour nearest in
 * colour. @min_area is raised if there would be too many regions. */
HgmHierarchy *hgm_hierarchy_new(const HgmImage *image, const guint32 *ids, guint min_area,
                                HgmWorkspace *workspace);

/* The same from a row of @ids for each @band of 1 or 2 rows, which must divide the height. With 2,
 * no run of one value may be over 4096 pixels long. */
HgmHierarchy *hgm_hierarchy_new_banded(const HgmImage *image, const guint32 *ids, guint band,
                                       guint min_area, HgmWorkspace *workspace);

/* Adds a level, before the hierarchy is shared. @groups holds a value below @n_groups for each
 * region of the present top level; regions with the same value get the same parent. */
void hgm_hierarchy_add_groups(HgmHierarchy *hierarchy, const guint32 *groups, guint n_groups,
                              HgmWorkspace *workspace);

/* Adds a level from a coarser segmentation, @ids, with a value below @n_ids for each pixel. Each
 * region of the present top level goes to the segment that it overlaps most. */
void hgm_hierarchy_add_overlaps(HgmHierarchy *hierarchy, const guint32 *ids, guint n_ids,
                                HgmWorkspace *workspace);

void hgm_hierarchy_unref(HgmHierarchy *hierarchy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmHierarchy, hgm_hierarchy_unref)

/* The number of regions on all levels. */
static inline guint hgm_hierarchy_size(const HgmHierarchy *hierarchy) {
  return hierarchy->first_region[hierarchy->n_levels];
}

/* The region of @level that holds @region, which is on level 0. */
static inline guint hgm_hierarchy_ancestor(const HgmHierarchy *hierarchy, guint region,
                                           guint level) {
  for (; level > 0; level--)
    region = hierarchy->regions[region].parent;
  return region;
}

/* A column that @region, of level 0, has on the row of its centroid: the centroid's own, or else
 * the middle of a run. */
static inline guint hgm_hierarchy_inner_x(const HgmHierarchy *hierarchy, guint region) {
  const guint x = (guint)hierarchy->regions[region].x, y = (guint)hierarchy->regions[region].y;
  const guint16 *row = hierarchy->ids + (gsize)y * hierarchy->width;
  if (row[x] == region)
    return x;
  guint start = hierarchy->regions[region].left;
  while (row[start] != region)
    start++;
  guint end = start;
  while (end < hierarchy->width && row[end] == region)
    end++;
  return (start + end) / 2;
}

/* @table has a row of @stride values for each region. Adds the first @n of each region to those of
 * its parent, so that sums over level 0 become sums on every level. */
void hgm_hierarchy_sum_upwards(const HgmHierarchy *hierarchy, float *table, guint stride, guint n);
