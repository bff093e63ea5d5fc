/* SPDX-License-Identifier: MIT */

/* An energy as the solvers read it: each edge is two arcs, and a node's arcs lie together. A graph
 * lives in scratch memory. */

#pragma once

#include "base/workspace.h"
#include "infer/energy.h"

/* A table as one end of an edge sees it. */
typedef struct {
  float *costs;   /* labels of this end x labels of the other, in rows of the graph's stride */
  float *savings; /* likewise: the most that going from one label here to another can save */
  float range;    /* the largest cost less the smallest */
} HgmSide;

/* Sides come in pairs, for ends a and b, and the Potts table's come first. */
#define HGM_N_POTTS_SIDES 2

static inline guint32 hgm_side_of(guint32 table, gboolean end_b) {
  return 2 * (table - HGM_POTTS) + (guint32)end_b;
}

typedef struct {
  guint32 node;    /* at the other end */
  guint32 reverse; /* the arc from there to here */
  guint32 side;
  float weight; /* positive */
} HgmArc;

typedef struct {
  guint n_nodes, n_labels, stride;
  float *unary;       /* a row for each node, padded with infinity */
  guint32 *first_arc; /* those of node i are first_arc[i] to first_arc[i + 1] - 1 */
  HgmArc *arcs;
  HgmSide *sides;
  guint32 *origin;        /* each node's number in the energy */
  const GArray *patterns; /* the energy's; only a whole graph has them */
} HgmGraph;

/* With every node of @energy. It writes the @labels that are cheapest by the unary terms. */
HgmGraph hgm_graph_whole(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels);

/* Without the nodes whose label is best whatever their neighbours do. It writes @labels too, and
 * a minimum of the graph completes these to a minimum of @energy. */
HgmGraph hgm_graph_reduced(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels);

double hgm_graph_evaluate(const HgmGraph *graph, const guint8 *labels);

static inline guint hgm_graph_n_arcs(const HgmGraph *graph) {
  return graph->first_arc[graph->n_nodes];
}

static inline const float *hgm_graph_unary(const HgmGraph *graph, guint node) {
  return graph->unary + (gsize)node * graph->stride;
}

/* The unweighted costs of the other end's labels, when @arc's own node has @label. */
static inline const float *hgm_arc_row(const HgmGraph *graph, const HgmArc *arc, guint label) {
  return graph->sides[arc->side].costs + label * graph->stride;
}

static inline float hgm_arc_cost(const HgmGraph *graph, const HgmArc *arc, guint here,
                                 guint there) {
  return arc->weight * hgm_arc_row(graph, arc, here)[there];
}
