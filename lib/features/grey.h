/* SPDX-License-Identifier: MIT */

/* The image in grey, for the texture features. */

#pragma once

#include "base/image.h"
#include "base/workspace.h"

typedef struct {
  guint width, height;
  gssize stride;
  /* From 0 to 255. The outermost pixels are repeated once more all round. */
  const gint16 *pixels;
} HgmGrey;

HgmGrey hgm_grey(const HgmImage *image, HgmWorkspace *workspace);
