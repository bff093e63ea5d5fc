/* SPDX-License-Identifier: MIT */

/* Colour features h2 (Yang 2011, section 4.4.1): the mean and standard deviation of red, green and
 * blue, and the mean hue, saturation and value. Hue is in turns, and the rest from 0 to 1.
 *
 * Hue is an angle, and a grey pixel has none. So each pixel counts as the vector
 *
 *     (R - (G + B) / 2, sqrt(3) * (G - B) / 2),
 *
 * whose direction is its hue and whose length is its chroma, and the mean hue is the direction of
 * their sum. It wraps round at magenta, which is rare in streets, and not at red, which is not. */

#include "features/feature-set.h"
#include "features/moments.h"
#include "pixels-orc.h"

enum {
  MEANS,
  DEVIATIONS = MEANS + 3,
  HUE = DEVIATIONS + 3, /* from -1/6 to 5/6 */
  SATURATION,
  VALUE,
  N_FEATURES,
};

enum {
  SATURATION_CHANNEL = 3,
  VALUE_CHANNEL,
  N_CHANNELS,
};

static void channels(gconstpointer source, guint y, guint16 *values) {
  const HgmImage *image = source;
  const int width = (int)image->width;
  const gsize start = (gsize)y * image->width;
  for (int c = 0; c < 3; c++)
    hgm_orc_widen_bytes(values + c * width, image->planes[c] + start, width);
  hgm_orc_saturation_value(values + SATURATION_CHANNEL * width, values + VALUE_CHANNEL * width,
                           image->planes[0] + start, image->planes[1] + start,
                           image->planes[2] + start, width);
}

static float hue(const float rgb[3]) {
  const float turns =
      atan2f(sqrtf(3) * (rgb[1] - rgb[2]), 2 * rgb[0] - rgb[1] - rgb[2]) / (2 * (float)G_PI);
  return turns < -1.0F / 6 ? turns + 1 : turns;
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const HgmMoments *moments = hgm_region_moments(hierarchy, channels, image, N_CHANNELS, workspace);
  for (guint i = 0; i < hgm_hierarchy_size(hierarchy); i++, moments += N_CHANNELS) {
    const guint area = hierarchy->regions[i].area;
    float *row = hgm_matrix_row(columns, i);
    for (guint c = 0; c < 3; c++) {
      row[MEANS + c] = hgm_moments_mean(&moments[c], area) / 255;
      row[DEVIATIONS + c] = hgm_moments_deviation(&moments[c], area) / 255;
    }
    row[HUE] = hue(row + MEANS);
    row[SATURATION] = hgm_moments_mean(&moments[SATURATION_CHANNEL], area) / 255;
    row[VALUE] = hgm_moments_mean(&moments[VALUE_CHANNEL], area) / 255;
  }
}

static guint count(gconstpointer self) {
  return N_FEATURES;
}

const HgmFeatureSet hgm_colour_features = {{"colour"}, count, describe};
