/* SPDX-License-Identifier: MIT */

/* Maximum flow between a source and a sink that are joined to some nodes of a graph. */

#pragma once

#include "infer/graph.h"

typedef struct _HgmFlowNode HgmFlowNode;

typedef struct {
  const HgmGraph *graph;
  float *capacities; /* of each arc; not negative */
  float *supplies;   /* of each node: from the source if positive, to the sink if negative */

  HgmFlowNode *nodes;
  guint32 *active, *orphans;
} HgmFlowGraph;

/* It lives in scratch memory, and serves any number of cuts. */
HgmFlowGraph hgm_flow_graph_on(const HgmGraph *graph, HgmWorkspace *workspace);

/* The caller has set the supplies of the @n @members, and the capacities of the arcs to and from
 * them: zero where the other end is no member. Uses these up and returns the flow. @sink_side says,
 * for each member in turn, whether it is on the sink's side of the minimum cut that has the fewest
 * there. */
double hgm_max_flow(const HgmFlowGraph *network, const guint32 *members, guint n,
                    guint8 *sink_side);
