/* SPDX-License-Identifier: MIT */

#include "features/grey.h"

#include <string.h>

#include "pixels-orc.h"

HgmGrey hgm_grey(const HgmImage *image, HgmWorkspace *workspace) {
  const gssize width = image->width, height = image->height, stride = width + 2;
  gint16 *padded = hgm_scratch(workspace, gint16, stride * (height + 2));
  for (gssize y = 0; y < height; y++) {
    gint16 *row = padded + (y + 1) * stride + 1;
    hgm_orc_grey(row, image->planes[0] + y * width, image->planes[1] + y * width,
                 image->planes[2] + y * width, (int)width);
    row[-1] = row[0];
    row[width] = row[width - 1];
  }
  memcpy(padded, padded + stride, stride * sizeof *padded);
  memcpy(padded + (height + 1) * stride, padded + height * stride, stride * sizeof *padded);
  return (HgmGrey){image->width, image->height, stride, padded + stride + 1};
}
