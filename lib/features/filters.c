/* SPDX-License-Identifier: MIT */

/* A small bank of filters, averaged over each window, after He, Zemel and Carreira-Perpinan
 * ("Multiscale Conditional Random Fields for Image Labeling"): colour, and the strength of edges in
 * four directions and of spots. Differences between windows stand in for their differences of
 * Gaussians. */

#include <stdlib.h>

#include "features/feature-set.h"
#include "features/grey.h"
#include "features/windows.h"

enum {
  BRIGHTNESS,
  RED_GREEN,
  YELLOW_BLUE,
  CHROMA,
  ACROSS,
  DOWN,
  FALLING,
  RISING,
  SPOT,
  N_FILTERS
};

/* Added to the opponent colours, which may be negative. */
#define NEUTRAL 255

typedef struct {
  const HgmImage *image;
  HgmGrey grey;
} Source;

static guint count(gconstpointer self) {
  return HGM_N_WINDOWS * N_FILTERS;
}

static void channels(gconstpointer data, guint y, guint16 *values) {
  const Source *source = data;
  const gssize width = source->grey.width;
  guint8 *const *planes = source->image->planes;
  const guint8 *r = planes[0] + y * width, *g = planes[1] + y * width, *b = planes[2] + y * width;
  const gint16 *row = source->grey.pixels + y * source->grey.stride;
  const gint16 *above = row - source->grey.stride, *below = row + source->grey.stride;
#pragma omp simd
  for (gssize x = 0; x < width; x++) {
    const int red_green = r[x] - g[x], yellow_blue = (r[x] + g[x]) / 2 - b[x];
    values[BRIGHTNESS * width + x] = row[x];
    values[RED_GREEN * width + x] = NEUTRAL + red_green;
    values[YELLOW_BLUE * width + x] = NEUTRAL + yellow_blue;
    values[CHROMA * width + x] = abs(red_green) + abs(yellow_blue);
    values[ACROSS * width + x] = abs(row[x + 1] - row[x - 1]);
    values[DOWN * width + x] = abs(below[x] - above[x]);
    values[FALLING * width + x] = abs(below[x + 1] - above[x - 1]);
    values[RISING * width + x] = abs(above[x + 1] - below[x - 1]);
    values[SPOT * width + x] = abs(4 * row[x] - row[x - 1] - row[x + 1] - above[x] - below[x]);
  }
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const guint *sides = ((const HgmWindowSizes *)self)->sides;
  const Source source = {image, hgm_grey(image, workspace)};
  const HgmWindows windows = hgm_windows_of(image, channels, &source, N_FILTERS, workspace);
  for (guint i = 0; i < columns->n_rows; i++)
    for (guint w = 0; w < HGM_N_WINDOWS; w++) {
      float *means = hgm_matrix_row(columns, i) + w * N_FILTERS;
      hgm_windows_mean(&windows, &hierarchy->regions[i], sides[w], means);
      /* As shares of the brightness, colours change less with the light. */
      for (guint filter = RED_GREEN; filter <= YELLOW_BLUE; filter++)
        means[filter] = (means[filter] - NEUTRAL) / (means[BRIGHTNESS] + 32);
      for (guint filter = CHROMA; filter < N_FILTERS; filter++)
        means[filter] = logf(1 + means[filter]);
    }
}

const HgmFeatureSet hgm_filter_features = {
    {"filters", sizeof(HgmWindowSizes), hgm_window_params}, count, describe};
