/* SPDX-License-Identifier: MIT */

#include "image/analysis.h"

#include <math.h>
#include <string.h>

#include "hgm/error.h"
#include "image/colorimetry.h"
#include "image/image-kernels.h"
#include "image/layout.h"
#include "image/orient.h"
#include "image/scale.h"
#include "image/tone.h"

#define MIN_SIDE 16
#define MAX_SIDE 8192

static guint even_side(double length, guint size) {
  const double longest = MIN(MAX_SIDE, (double)size / MIN_SIDE);
  return 2 * (guint)lround(CLAMP(length, MIN_SIDE, longest) / 2);
}

gboolean hgm_analysis_geometry(const HgmFrame *frame, guint size, HgmGeometry *geometry,
                               GError **error) {
  if (size < HGM_MIN_ANALYSIS_SIZE || size > HGM_MAX_ANALYSIS_SIZE)
    return hgm_fail(error, HGM_ERROR_LIMIT,
                    "The analysis size is %u pixels. Choose one from %u to %u.", size,
                    HGM_MIN_ANALYSIS_SIZE, HGM_MAX_ANALYSIS_SIZE);
  if (!hgm_frame_check(frame, error))
    return FALSE;

  const double aspect =
      (frame->pixel_aspect > 0 ? frame->pixel_aspect : 1) * frame->width / frame->height;
  *geometry = (HgmGeometry){.frame_width = frame->width,
                            .frame_height = frame->height,
                            .orientation = frame->orientation,
                            .width = even_side(sqrt(size * aspect), size),
                            .height = even_side(sqrt(size / aspect), size)};
  hgm_orient_size(frame->orientation, &geometry->width, &geometry->height);
  return TRUE;
}

/* libyuv caps the weight of U in blue at 2, which is up to 20 levels out for BT.709. */
static void yuv_to_rgb(const HgmFrame *frame, HgmImage *image) {
  const HgmLumaWeights k = hgm_luma_weights(frame->matrix);
  const double luma = HGM_YUV_ONE * (frame->full_range ? 1 : 255.0 / 219);
  const double chroma = HGM_YUV_ONE * (frame->full_range ? 2 : 255.0 / 112);
  const HgmYuvWeights weights = {.black = frame->full_range ? 0 : 16,
                                 .y = lround(luma),
                                 .v_in_red = lround(chroma * (1 - k.red)),
                                 .u_in_green = lround(-chroma * (1 - k.blue) * k.blue / k.green),
                                 .v_in_green = lround(-chroma * (1 - k.red) * k.red / k.green),
                                 .u_in_blue = lround(chroma * (1 - k.blue))};
  hgm_image_kernels()->yuv_to_rgb(weights, image->planes, image->width * image->height);
}

HgmImage *hgm_analysis_image(const HgmFrame *frame, const HgmGeometry *geometry,
                             HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  HgmImage *image = hgm_image_new(geometry->width, geometry->height);
  hgm_scale_components(frame, image, workspace);
  for (guint c = layout->n_components; c < 3; c++)
    memcpy(image->planes[c], image->planes[0], (gsize)image->width * image->height);
  if (layout->yuv)
    yuv_to_rgb(frame, image);
  if (frame->transfer != HGM_TRANSFER_SDR)
    hgm_tone_map(image, frame->transfer);
  return image;
}
