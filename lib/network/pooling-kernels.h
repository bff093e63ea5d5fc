/* SPDX-License-Identifier: MIT */

/* From a layer's cells to a row of features for each region. */

#pragma once

#include "base/cpu.h"
#include "base/hierarchy.h"
#include "network/topology.h"

typedef struct {
  /* Adds to the row in @sums of each region of level 0, for each of its pixels, the cell that the
   * pixel lies in.  @scratch holds 2 * (columns + 1) cells of floats. */
  void (*pool)(const HgmLayer *layer, const guint8 *cells, const HgmHierarchy *hierarchy,
               float *scratch, float *sums);

  /* From those @sums, which it overwrites, fills @means on every level. */
  void (*average)(const HgmHierarchy *hierarchy, float *sums, const HgmMatrix *means);

  /* Applies @head (network/network.h) to each row of @means. Writes, at the start of that row of
   * @margins, by how much each class's log-odds lead those of the best other class. */
  void (*margins)(const HgmMatrix *head, const HgmMatrix *means, const HgmMatrix *margins);
} HgmPoolingKernels;

HGM_DECLARE_KERNELS(HgmPoolingKernels, hgm_pooling_kernels)
