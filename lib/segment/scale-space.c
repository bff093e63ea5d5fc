/* SPDX-License-Identifier: MIT */

#include "segment/scale-space.h"

#include <math.h>
#include <string.h>

#include "scale-space-orc.h"

#define MIN_SIDE 8 /* of a scale that was halved */

/* Half of a Gaussian, cut at three standard deviations. Tap 0 is applied twice, like the others. */
typedef struct {
  int radius;
  int *weights;
} Filter;

static Filter gaussian(float variance, HgmWorkspace *workspace) {
  const int radius = (int)ceilf(3 * sqrtf(variance));
  float *bell = hgm_scratch(workspace, float, radius + 1);
  float total = 1;
  for (int i = 1; i <= radius; i++) {
    bell[i] = expf((float)(-i * i) / (2 * variance));
    total += 2 * bell[i];
  }

  int *weights = hgm_scratch(workspace, int, radius + 1);
  weights[0] = 1 << 15;
  for (int i = 1; i <= radius; i++) {
    weights[i] = (int)lrintf((1 << 16) * bell[i] / total);
    weights[0] -= weights[i];
  }
  return (Filter){radius, weights};
}

/* Row @y, or the nearest that there is. */
static guint16 *row_of(const HgmScale *scale, guint channel, int y) {
  return scale->planes[channel] + (gsize)CLAMP(y, 0, (int)scale->height - 1) * scale->width;
}

/* The pixels are not initialised. */
static HgmScale new_scale(guint width, guint height, guint octave, HgmWorkspace *workspace) {
  HgmScale scale = {width, height, octave};
  for (guint channel = 0; channel < 3; channel++)
    scale.planes[channel] = hgm_scratch(workspace, guint16, width * height);
  return scale;
}

/* @line has room for the filter's radius on either side of a row. */
static void blur_row(const HgmScale *scale, guint channel, int y, const Filter *filter,
                     guint16 *line, guint16 *out) {
  const int width = (int)scale->width;
  memset(line, 0, width * sizeof *line);
  for (int i = 0; i <= filter->radius; i++)
    hgm_orc_add_taps(line, row_of(scale, channel, y - i), row_of(scale, channel, y + i),
                     filter->weights[i], width);
  for (int i = 1; i <= filter->radius; i++) {
    line[-i] = line[0];
    line[width - 1 + i] = line[width - 1];
  }
  memset(out, 0, width * sizeof *out);
  for (int i = 0; i <= filter->radius; i++)
    hgm_orc_add_taps(out, line - i, line + i, filter->weights[i], width);
}

/* @variance is in the scale's own pixels. */
static HgmScale blur(const HgmScale *scale, float variance, HgmWorkspace *workspace) {
  const Filter filter = gaussian(variance, workspace);
  guint16 *line = hgm_scratch(workspace, guint16, scale->width + 2 * filter.radius) + filter.radius;
  const HgmScale blurred = new_scale(scale->width, scale->height, scale->octave, workspace);
  for (guint channel = 0; channel < 3; channel++)
    for (int y = 0; y < (int)scale->height; y++)
      blur_row(scale, channel, y, &filter, line, row_of(&blurred, channel, y));
  return blurred;
}

/* Means of 2x2 pixels, which is a blur with a variance of a quarter of a pixel. */
static HgmScale halve(const HgmScale *scale, HgmWorkspace *workspace) {
  const HgmScale half =
      new_scale(scale->width / 2, scale->height / 2, scale->octave + 1, workspace);
  for (guint channel = 0; channel < 3; channel++)
    for (int y = 0; y < (int)half.height; y++) {
      const guint16 *upper = row_of(scale, channel, 2 * y), *lower = upper + scale->width;
      guint16 *out = row_of(&half, channel, y);
      for (gsize x = 0; x < half.width; x++)
        out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
    }
  return half;
}

static float pixel_area(const HgmScale *scale) {
  return (float)(1U << 2 * scale->octave);
}

void hgm_scale_space(const HgmImage *image, const float sigmas[HGM_MAX_LEVELS],
                     HgmWorkspace *workspace, HgmScale scales[HGM_MAX_LEVELS]) {
  HgmScale scale = new_scale(image->width, image->height, 0, workspace);
  for (guint channel = 0; channel < 3; channel++)
    hgm_orc_widen(scale.planes[channel], image->planes[channel],
                  (int)(image->width * image->height));

  float variance = 0;
  for (guint level = 0; level < HGM_MAX_LEVELS; level++) {
    const float wanted = sigmas[level] * sigmas[level];
    while (level > 0 && wanted >= 4 * pixel_area(&scale) &&
           MIN(scale.width, scale.height) >= 2 * MIN_SIDE) {
      variance += pixel_area(&scale) / 4;
      scale = halve(&scale, workspace);
    }
    if (wanted > variance) {
      scale = blur(&scale, (wanted - variance) / pixel_area(&scale), workspace);
      variance = wanted;
    }
    scales[level] = scale;
  }
}

guint16 *hgm_scale_gradient(const HgmScale *scale, HgmWorkspace *workspace) {
  const int width = (int)scale->width;
  guint16 *gradient = hgm_scratch(workspace, guint16, width * scale->height);
  guint32 *squares = hgm_scratch(workspace, guint32, width);
  for (int y = 0; y < (int)scale->height; y++) {
    memset(squares, 0, width * sizeof *squares);
    for (guint channel = 0; channel < 3; channel++) {
      const guint16 *row = row_of(scale, channel, y);
      hgm_orc_add_slopes(squares + 1, row, row + 2, row_of(scale, channel, y - 1) + 1,
                         row_of(scale, channel, y + 1) + 1, width - 2);
    }
    squares[0] = squares[1];
    squares[width - 1] = squares[width - 2];
    hgm_orc_square_root(gradient + (gsize)y * width, squares, width);
  }
  return gradient;
}

/* The @ids of @scale, for each pixel of @image. */
static guint32 *enlarge(const guint32 *ids, const HgmScale *scale, const HgmImage *image,
                        HgmWorkspace *workspace) {
  const guint width = image->width;
  guint32 *enlarged = hgm_scratch(workspace, guint32, width * image->height);
  for (guint y = 0; y < image->height; y++) {
    const guint32 *from = ids + MIN(y >> scale->octave, scale->height - 1) * scale->width;
    guint32 *to = enlarged + y * width;
    if (y % (1U << scale->octave) > 0)
      memcpy(to, to - width, width * sizeof *to);
    else
      for (guint x = 0; x < width; x++)
        to[x] = from[MIN(x >> scale->octave, scale->width - 1)];
  }
  return enlarged;
}

HgmHierarchy *hgm_cut_scales(const HgmImage *image, const HgmScales *scales, HgmCut cut,
                             gconstpointer self, HgmWorkspace *workspace) {
  HgmScale space[HGM_MAX_LEVELS];
  hgm_scale_space(image, scales->sigmas, workspace, space);

  const HgmSegments finest = cut(self, &space[0], scales->n_regions[0], workspace);
  HgmHierarchy *hierarchy = hgm_hierarchy_new(image, finest.ids, 1, workspace);
  for (guint level = 1; level < HGM_MAX_LEVELS; level++) {
    const HgmSegments segments = cut(self, &space[level], scales->n_regions[level], workspace);
    hgm_hierarchy_add_overlaps(hierarchy, enlarge(segments.ids, &space[level], image, workspace),
                               segments.n_ids, workspace);
  }
  return hierarchy;
}
