/* SPDX-License-Identifier: MIT */

/* A move lets each of some nodes choose between two labels, all at once, and finds the best choice
 * as a minimum cut (Boykov, Veksler and Zabih, "Fast Approximate Energy Minimization via Graph
 * Cuts"). */

#pragma once

#include "infer/max-flow.h"

/* As a move's first label: the one that each node has now. */
#define HGM_OWN_LABEL 255

typedef struct {
  HgmFlowGraph network;
  guint8 *labels;

  float *reach;     /* the most that a node's edges can save when it changes label */
  guint32 *members; /* the nodes that choose */
  guint8 *offered;  /* the first label of each of them */
  guint8 *chosen;
} HgmMover;

/* It lives in scratch memory, and improves @labels. */
HgmMover hgm_mover_on(const HgmGraph *graph, guint8 *labels, HgmWorkspace *workspace);

/* With HGM_OWN_LABEL as @first, any node may take @second: an expansion, for metric tables.
 * Otherwise the nodes that have either label may take the other: a swap, for semi-metric ones.
 * Returns whether the energy fell; if not, the labels stay. */
gboolean hgm_move(const HgmMover *mover, guint first, guint second);
