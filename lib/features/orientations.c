/* SPDX-License-Identifier: MIT */

/* How straight and square the edges around a region are, after Kumar and Hebert ("Discriminative
 * Random Fields"). In each window, a histogram sums the gradient's magnitude by its direction.
 * Made things give it a few sharp peaks, often at right angles; plants and clouds leave it flat. */

#include "features/feature-set.h"
#include "features/grey.h"
#include "features/windows.h"

#define N_BINS 16 /* over half a turn; the first is centred on upright edges */

enum {
  STRENGTH,
  PEAKS,
  SHARP_PEAKS,
  RIGHT_ANGLE,
  UPRIGHT,
  LEVEL,
  N_IN_WINDOW
};

/* After those of the windows: how well the main direction in each agrees with that in the next. */
#define FIRST_AGREEMENT (HGM_N_WINDOWS * N_IN_WINDOW)

static guint count(gconstpointer self) {
  return FIRST_AGREEMENT + HGM_N_WINDOWS - 1;
}

static inline gint16 bin_of(gint16 dx, gint16 dy) {
  /* 32 tan((k + 1/2) pi / N_BINS), for the borders of the bins in the first eighth of a turn. */
  static const gint16 slopes[N_BINS / 4] = {3, 10, 17, 26};
  const gint16 across = (gint16)ABS(dx), down = (gint16)ABS(dy);
  gint16 bin = 0;
  for (guint k = 0; k < G_N_ELEMENTS(slopes); k++)
    bin += ((gint16)(32 * down) > (gint16)(slopes[k] * across)) +
           ((gint16)(slopes[k] * down) > (gint16)(32 * across));
  return (gint16)(((dx ^ dy) < 0 ? N_BINS - bin : bin) & (N_BINS - 1));
}

/* Sobel's gradient. The last two channels hold its bin and magnitude until their turn comes. */
static void channels(gconstpointer source, guint y, guint16 *values) {
  const HgmGrey *grey = source;
  const gssize width = grey->width;
  const gint16 *row = grey->pixels + y * grey->stride;
  const gint16 *above = row - grey->stride, *below = row + grey->stride;
  guint16 *magnitudes = values + (N_BINS - 1) * width, *bins = magnitudes - width;
#pragma omp simd
  for (gssize x = 0; x < width; x++) {
    const gint16 falling = below[x + 1] - above[x - 1], rising = above[x + 1] - below[x - 1];
    const gint16 dx = falling + rising + 2 * (row[x + 1] - row[x - 1]);
    const gint16 dy = falling - rising + 2 * (below[x] - above[x]);
    magnitudes[x] = (guint16)(gint32)sqrtf((float)(dx * dx + dy * dy));
    bins[x] = (guint16)bin_of(dx, dy);
  }
  for (guint16 bin = 0; bin < N_BINS - 2; bin++)
    for (gssize x = 0; x < width; x++)
      values[bin * width + x] = magnitudes[x] & -(bins[x] == bin);
  for (gssize x = 0; x < width; x++) {
    const guint16 magnitude = magnitudes[x], bin = bins[x];
    bins[x] = bin == N_BINS - 2 ? magnitude : 0;
    magnitudes[x] = bin == N_BINS - 1 ? magnitude : 0;
  }
}

/* The cosine of twice the angle between two bins: 1 if parallel, -1 at right angles. */
static float alignment(guint a, guint b) {
  return cosf(2 * (float)G_PI * ((float)a - (float)b) / N_BINS);
}

static guint second_peak(const float *histogram, guint first) {
  guint best = first;
  for (guint bin = 0; bin < N_BINS; bin++)
    if (bin != first && histogram[bin] > histogram[(bin + 1) % N_BINS] &&
        histogram[bin] >= histogram[(bin + N_BINS - 1) % N_BINS] &&
        (best == first || histogram[bin] > histogram[best]))
      best = bin;
  return best;
}

/* Returns the highest bin. The peaks are the paper's heaved central-shift moments, over the mean.
 */
static guint summarise(const float *histogram, float *features) {
  float mean = 0, excess = 1e-3F, cubes = 0;
  for (guint bin = 0; bin < N_BINS; bin++)
    mean += histogram[bin] / N_BINS;
  for (guint bin = 0; bin < N_BINS; bin++) {
    const float above = MAX(histogram[bin] - mean, 0);
    excess += above;
    cubes += above * above * above;
  }
  const float unit = mean + 0.1F;
  const guint peak = hgm_argmax(histogram, N_BINS);
  features[STRENGTH] = logf(unit);
  features[PEAKS] = log1pf(excess / unit);
  features[SHARP_PEAKS] = log1pf(sqrtf(cubes / excess) / unit);
  features[RIGHT_ANGLE] = -alignment(peak, second_peak(histogram, peak));
  features[UPRIGHT] = log1pf(histogram[0] / unit);
  features[LEVEL] = log1pf(histogram[N_BINS / 2] / unit);
  return peak;
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const guint *sides = ((const HgmWindowSizes *)self)->sides;
  const HgmGrey grey = hgm_grey(image, workspace);
  const HgmWindows windows = hgm_windows_of(image, channels, &grey, N_BINS, workspace);
  for (guint i = 0; i < columns->n_rows; i++) {
    float *row = hgm_matrix_row(columns, i), histogram[N_BINS];
    guint peaks[HGM_N_WINDOWS];
    for (guint w = 0; w < HGM_N_WINDOWS; w++) {
      hgm_windows_mean(&windows, &hierarchy->regions[i], sides[w], histogram);
      peaks[w] = summarise(histogram, row + w * N_IN_WINDOW);
    }
    for (guint w = 0; w + 1 < HGM_N_WINDOWS; w++)
      row[FIRST_AGREEMENT + w] = fabsf(alignment(peaks[w], peaks[w + 1]));
  }
}

const HgmFeatureSet hgm_orientation_features = {
    {"orientations", sizeof(HgmWindowSizes), hgm_window_params}, count, describe};
