/* SPDX-License-Identifier: MIT */

/* What the hierarchy already knows of a region, and so costs nothing: its place, its size and
 * shape, and its colour as brightness and two opponent axes. */

#include <math.h>

#include "features/feature-set.h"

enum {
  X,
  Y,
  SIDE,
  SLENDERNESS,
  BRIGHTNESS,
  RED_GREEN,
  YELLOW_BLUE,
  N_FEATURES
};

static guint count(gconstpointer self) {
  return N_FEATURES;
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  for (guint i = 0; i < columns->n_rows; i++) {
    const HgmRegion *region = &hierarchy->regions[i];
    const float *rgb = region->colour;
    float *row = hgm_matrix_row(columns, i);
    row[X] = region->x / (float)image->width;
    row[Y] = region->y / (float)image->height;
    row[SIDE] = sqrtf((float)region->area);
    row[SLENDERNESS] =
        (float)(region->bottom - region->top) / (float)(region->right - region->left);
    row[BRIGHTNESS] = (rgb[0] + rgb[1] + rgb[2]) / 3;
    row[RED_GREEN] = rgb[0] - rgb[1];
    row[YELLOW_BLUE] = (rgb[0] + rgb[1]) / 2 - rgb[2];
  }
}

const HgmFeatureSet hgm_summary_features = {{.name = "summary"}, count, describe};
