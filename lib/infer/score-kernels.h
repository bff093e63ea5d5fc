/* SPDX-License-Identifier: MIT */

/* Loops over a table of class scores. */

#pragma once

#include "base/cpu.h"
#include "base/matrix.h"

typedef struct {
  /* Each row of @costs becomes -log(scores) - @biases, to within 1e-5. @biases is padded as a row
   * is, and the padding of @costs stays zero. */
  void (*costs)(const HgmMatrix *scores, const float *biases, const HgmMatrix *costs);
} HgmScoreKernels;

HGM_DECLARE_KERNELS(HgmScoreKernels, hgm_score_kernels)
