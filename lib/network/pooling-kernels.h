/* SPDX-License-Identifier: MIT */

/* From a layer's cells to a row of features for each region. */

#pragma once

#include "base/cpu.h"
#include "base/hierarchy.h"
#include "network/topology.h"

typedef struct {
  /* Adds to the row in @sums of each region of level 0, for each of its pixels, the cell that the
   * pixel lies in. Rows are @stride apart. @scratch holds 2 * (columns + 1) cells of floats. */
  void (*pool)(const HgmLayer *layer, const guint8 *cells, const HgmHierarchy *hierarchy,
               float *scratch, float *sums, gsize stride);

  /* Applies @head (network/network.h) to @channels, and writes by how much each class's log-odds
   * lead those of the best other class. */
  void (*margins)(const HgmMatrix *head, const float *channels, float *margins);
} HgmPoolingKernels;

HGM_DECLARE_KERNELS(HgmPoolingKernels, hgm_pooling_kernels)
