/* SPDX-License-Identifier: MIT */

#include "network/input.h"

#include "network/tensor-kernels.h"

void hgm_input_pack(const HgmImage *image, float top, float bottom, guint8 *cells) {
  const HgmTensorKernels *kernels = hgm_tensor_kernels();
  for (guint y = 0; y < image->height; y += HGM_INPUT_SCALE) {
    const float height = top + (bottom - top) * (float)y / (float)image->height;
    kernels->pack_row(image, y, (guint8)(255 * CLAMP(height, 0, 1)), cells);
    cells += (gsize)image->width / HGM_INPUT_SCALE * HGM_INPUT_CHANNELS;
  }
}
