/* SPDX-License-Identifier: MIT */

#include "network/input.h"

#include <string.h>

#include "network/tensor-kernels.h"

void hgm_input_pack(const HgmImage *image, float top, float bottom, guint columns, guint rows,
                    guint8 *cells) {
  const HgmTensorKernels *kernels = hgm_tensor_kernels();
  const guint inside = image->width / HGM_INPUT_SCALE;
  for (guint row = 0; row < rows; row++) {
    const guint y = MIN(row * HGM_INPUT_SCALE, image->height - HGM_INPUT_SCALE);
    const float height = top + (bottom - top) * (float)y / (float)image->height;
    guint8 *line = cells + (gsize)row * columns * HGM_INPUT_CHANNELS;
    kernels->pack_row(image, y, (guint8)(255 * CLAMP(height, 0, 1)), line);
    for (gsize column = inside; column < columns; column++)
      memcpy(line + column * HGM_INPUT_CHANNELS, line + (column - 1) * HGM_INPUT_CHANNELS,
             HGM_INPUT_CHANNELS);
  }
}
