/* SPDX-License-Identifier: MIT */

/* Basic features h1 (Yang 2011, section 4.4.1): a region's topology, size and place.
 *
 * Take a region's runs as nodes, and join those that touch from one row to the next. Then
 *
 *     Euler characteristic = components - holes = runs - joins,
 *     perimeter = 2 * runs + 2 * (area - pixels with the same region above).
 *
 * Components are 4-connected, so holes are 8-connected. The perimeter counts pixel sides, those on
 * the image's edge too. Sizes are shares of the image's, so that they mean the same at any size. */

#include <math.h>

#include "base/disjoint-sets.h"
#include "features/feature-set.h"
#include "features/level-runs.h"

enum {
  COMPONENTS,
  HOLES,
  EULER,
  AREA,
  PERIMETER,
  FORM_FACTOR,
  HEIGHT,
  WIDTH,
  FILL,
  CENTRE_Y,
  CENTRE_X,
  N_FEATURES,
};

typedef struct {
  gint32 components, runs, joins, covered;
} Counts;

/* Walks along row @y and the one above it together. */
static void count_joins(const HgmLevelRuns *level, guint y, Counts *counts) {
  const HgmRun *upper = level->runs + level->first_run[y - 1];
  const HgmRun *lower = level->runs + level->first_run[y];
  for (guint x = 0; lower < level->runs + level->first_run[y + 1];) {
    const guint end = MIN(upper->end, lower->end);
    const int same = upper->region == lower->region;
    counts[lower->region].joins += same;
    counts[lower->region].covered += same * (int)(end - x);
    upper += upper->end == end;
    lower += lower->end == end;
    x = end;
  }
}

static void count_runs(const HgmLevelRuns *level, guint height, Counts *counts) {
  for (guint i = 0; i < level->first_run[height]; i++)
    counts[level->runs[i].region].runs++;
  for (guint y = 1; y < height; y++)
    count_joins(level, y, counts);
}

/* Each region of level 0 is connected, so the components of a coarser one are groups of those. */
static void count_components(const HgmHierarchy *hierarchy, guint level, HgmWorkspace *workspace,
                             Counts *counts) {
  guint32 *sets = hgm_sets_new(hierarchy->first_region[1], workspace);
  for (guint i = 0; i < hierarchy->first_border[1]; i++) {
    const HgmBorder *border = &hierarchy->borders[i];
    if (hgm_hierarchy_ancestor(hierarchy, border->a, level) ==
        hgm_hierarchy_ancestor(hierarchy, border->b, level))
      hgm_sets_join(sets, border->a, border->b);
  }
  for (guint region = 0; region < hierarchy->first_region[1]; region++)
    counts[hgm_hierarchy_ancestor(hierarchy, region, level)].components += sets[region] == region;
}

static void fill_row(const HgmRegion *region, const Counts *counts, float image_width,
                     float image_height, float *row) {
  const float area = (float)region->area;
  const float perimeter = 2 * (float)(counts->runs + (int)region->area - counts->covered);
  const float width = (float)(region->right - region->left);
  const float height = (float)(region->bottom - region->top);
  row[COMPONENTS] = (float)counts->components;
  row[EULER] = (float)(counts->runs - counts->joins);
  row[HOLES] = row[COMPONENTS] - row[EULER];
  row[AREA] = area / (image_width * image_height);
  row[PERIMETER] = perimeter / sqrtf(image_width * image_height);
  row[FORM_FACTOR] = perimeter * perimeter / (4 * (float)G_PI * area);
  row[HEIGHT] = height / image_height;
  row[WIDTH] = width / image_width;
  row[FILL] = area / (width * height);
  row[CENTRE_Y] = region->y / image_height;
  row[CENTRE_X] = region->x / image_width;
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  HgmLevelRuns levels[HGM_MAX_LEVELS];
  hgm_level_runs(hierarchy, workspace, levels);
  Counts *counts = hgm_scratch0(workspace, Counts, hgm_hierarchy_size(hierarchy));
  for (guint level = 0; level < hierarchy->n_levels; level++) {
    count_runs(&levels[level], image->height, counts + hierarchy->first_region[level]);
    count_components(hierarchy, level, workspace, counts);
  }
  for (guint i = 0; i < hgm_hierarchy_size(hierarchy); i++)
    fill_row(&hierarchy->regions[i], &counts[i], (float)image->width, (float)image->height,
             hgm_matrix_row(columns, i));
}

static guint count(gconstpointer self) {
  return N_FEATURES;
}

const HgmFeatureSet hgm_basic_features = {{"basic"}, count, describe};
