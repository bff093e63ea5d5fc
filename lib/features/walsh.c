/* SPDX-License-Identifier: MIT */

/* Texture features h4 (Yang 2011, section 4.4.1): the magnitude of the grey image's response to
 * nine Walsh filters; first its nine means over the region, then its nine standard deviations.
 *
 * Filter 3i + j is the outer product of kernel i down and kernel j across, from the orthogonal
 * kernels (1, 1, 1), (-1, 0, 1) and (1, -2, 1), which change sign no, one and two times. White
 * counts as 1. */

#include "features/feature-set.h"
#include "features/moments.h"
#include "features/texture-kernels.h"

G_STATIC_ASSERT(9 * 255 <= HGM_MAX_MOMENT_VALUE);

static void channels(gconstpointer grey, guint y, guint16 *values) {
  hgm_texture_kernels()->walsh(grey, y, values);
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  const HgmGrey grey = hgm_grey(image, workspace);
  const HgmMoments *moments =
      hgm_region_moments(hierarchy, channels, &grey, HGM_WALSH_FILTERS, workspace);
  for (guint i = 0; i < hgm_hierarchy_size(hierarchy); i++) {
    const guint area = hierarchy->regions[i].area;
    float *row = hgm_matrix_row(columns, i);
    for (guint filter = 0; filter < HGM_WALSH_FILTERS; filter++, moments++) {
      row[filter] = hgm_moments_mean(moments, area) / 255;
      row[HGM_WALSH_FILTERS + filter] = hgm_moments_deviation(moments, area) / 255;
    }
  }
}

static guint count(gconstpointer self) {
  return 2 * HGM_WALSH_FILTERS;
}

const HgmFeatureSet hgm_walsh_features = {{"walsh"}, count, describe};
