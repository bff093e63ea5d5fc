/* SPDX-License-Identifier: MIT */

/* The reduction is dead-end elimination. Node i can be fixed at its cheapest label s if, for every
 * other label l,
 *
 *     unary[i][l] - unary[i][s] >= sum_edges weight * max_y (table[s][y] - min_k table[k][y]),
 *
 * because moving to s then never raises the energy. Its edges become unary terms of its neighbours,
 * which may let those be fixed in turn. */

#include "infer/graph.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "hgm/classes.h"
#include "infer/graph-kernels.h"

/* A graph in the making, with nodes still numbered as in the energy. */
typedef struct {
  HgmGraph graph; /* `origin` lists the nodes that are not fixed */
  HgmEdge *edges; /* those between such nodes */
  guint n_edges;
} Draft;

/* Table t has sides 2t + 1 for end a, and 2t + 2 for end b. */
static guint32 side_of(guint32 table, gboolean end_b) {
  return table == HGM_POTTS ? HGM_POTTS_SIDE : 2 * table + 1 + end_b;
}

static void measure_side(HgmSide *side, guint n_labels, guint stride) {
  float least[HGM_MAX_CLASSES], low = INFINITY, high = -INFINITY;
  memcpy(least, side->costs, n_labels * sizeof(float));
  for (guint here = 1; here < n_labels; here++)
    for (guint there = 0; there < n_labels; there++)
      least[there] = MIN(least[there], side->costs[here * stride + there]);

  for (guint here = 0; here < n_labels; here++) {
    float swing = 0;
    for (guint there = 0; there < n_labels; there++) {
      const float cost = side->costs[here * stride + there];
      swing = MAX(swing, cost - least[there]);
      high = MAX(high, cost);
    }
    side->swing[here] = swing;
    low = MIN(low, least[here]);
  }
  side->range = high - low;
}

static HgmSide *make_sides(const HgmEnergy *energy, HgmWorkspace *workspace) {
  const guint n_labels = energy->n_labels, stride = energy->unary.stride;
  const guint n_sides = 1 + 2 * energy->tables->len;
  const gsize size = (n_labels + 1) * stride;
  HgmSide *sides = hgm_scratch(workspace, HgmSide, n_sides);
  float *values = hgm_scratch0(workspace, float, n_sides *size);
  for (guint i = 0; i < n_sides; i++)
    sides[i] = (HgmSide){.swing = values + i * size, .costs = values + i * size + stride};

  for (guint a = 0; a < n_labels; a++)
    for (guint b = 0; b < n_labels; b++)
      sides[HGM_POTTS_SIDE].costs[a * stride + b] = a != b;
  for (guint table = 0; table < energy->tables->len; table++) {
    float *forward = sides[side_of(table, FALSE)].costs, *back = sides[side_of(table, TRUE)].costs;
    for (guint a = 0; a < n_labels; a++) {
      const float *row = hgm_matrix_row(energy->tables->pdata[table], a);
      for (guint b = 0; b < n_labels; b++)
        forward[a * stride + b] = back[b * stride + a] = row[b];
    }
  }
  for (guint i = 0; i < n_sides; i++)
    measure_side(&sides[i], n_labels, stride);
  return sides;
}

static Draft draft_new(const HgmEnergy *energy, HgmWorkspace *workspace) {
  const guint n_nodes = energy->n_nodes, stride = energy->unary.stride;
  Draft draft = {.graph = {n_nodes, energy->n_labels, stride}};
  draft.graph.sides = make_sides(energy, workspace);
  draft.graph.unary = hgm_scratch(workspace, float, (gsize)n_nodes *stride);
  hgm_graph_kernels()->copy_padded(&energy->unary, draft.graph.unary);
  draft.graph.origin = hgm_scratch(workspace, guint32, n_nodes);
  for (guint node = 0; node < n_nodes; node++)
    draft.graph.origin[node] = node;

  draft.edges = hgm_scratch(workspace, HgmEdge, energy->edges->len);
  for (guint i = 0; i < energy->edges->len; i++) {
    draft.edges[draft.n_edges] = g_array_index(energy->edges, HgmEdge, i);
    draft.n_edges += draft.edges[draft.n_edges].weight >= FLT_MIN;
  }
  return draft;
}

/* Takes from each node's margin all that its edges could offer for leaving its label. */
static void charge_edges(const Draft *draft, const guint8 *labels, float *margins) {
  const HgmSide *sides = draft->graph.sides;
  for (const HgmEdge *edge = draft->edges; edge < draft->edges + draft->n_edges; edge++) {
    margins[edge->a] -= edge->weight * sides[side_of(edge->table, FALSE)].swing[labels[edge->a]];
    margins[edge->b] -= edge->weight * sides[side_of(edge->table, TRUE)].swing[labels[edge->b]];
  }
}

static void fold_edge(const HgmGraph *graph, const HgmEdge *edge, gboolean b_is_fixed,
                      const guint8 *labels) {
  const guint fixed = b_is_fixed ? edge->b : edge->a, other = b_is_fixed ? edge->a : edge->b;
  const float *row =
      graph->sides[side_of(edge->table, b_is_fixed)].costs + labels[fixed] * graph->stride;
  float *unary = graph->unary + (gsize)other * graph->stride;
  const float weight = edge->weight;
#pragma omp simd
  for (gsize label = 0; label < graph->stride; label++)
    unary[label] += weight * row[label];
}

/* Removes the nodes with some margin left, and their edges. */
static void drop_fixed(Draft *draft, const guint8 *labels, const float *margins) {
  HgmGraph *graph = &draft->graph;
  guint n_edges = 0, n_nodes = 0;
  for (guint i = 0; i < draft->n_edges; i++) {
    const HgmEdge edge = draft->edges[i];
    const gboolean a_is_fixed = margins[edge.a] >= 0, b_is_fixed = margins[edge.b] >= 0;
    if (a_is_fixed != b_is_fixed)
      fold_edge(graph, &edge, b_is_fixed, labels);
    draft->edges[n_edges] = edge;
    n_edges += !(a_is_fixed | b_is_fixed);
  }
  for (guint i = 0; i < graph->n_nodes; i++) {
    graph->origin[n_nodes] = graph->origin[i];
    n_nodes += !(margins[graph->origin[i]] >= 0);
  }
  draft->n_edges = n_edges;
  graph->n_nodes = n_nodes;
}

/* Numbers the remaining nodes from 0, and turns the edges into arcs. */
static HgmGraph draft_finish(const Draft *draft, const HgmEnergy *energy, HgmWorkspace *workspace) {
  HgmGraph graph = draft->graph;
  guint32 *number = hgm_scratch(workspace, guint32, energy->n_nodes);
  guint32 *next_arc = hgm_scratch0(workspace, guint32, energy->n_nodes);
  const HgmEdge *end = draft->edges + draft->n_edges;
  for (const HgmEdge *edge = draft->edges; edge < end; edge++) {
    next_arc[edge->a]++;
    next_arc[edge->b]++;
  }

  graph.first_arc = hgm_scratch(workspace, guint32, graph.n_nodes + 1);
  graph.first_arc[0] = 0;
  for (guint node = 0; node < graph.n_nodes; node++) {
    const guint origin = graph.origin[node];
    number[origin] = node;
    graph.first_arc[node + 1] = graph.first_arc[node] + next_arc[origin];
    next_arc[origin] = graph.first_arc[node];
    memmove(graph.unary + (gsize)node * graph.stride, hgm_graph_unary(&graph, origin),
            graph.stride * sizeof(float));
  }

  graph.arcs = hgm_scratch(workspace, HgmArc, 2 * draft->n_edges);
  for (const HgmEdge *edge = draft->edges; edge < end; edge++) {
    const guint32 from_a = next_arc[edge->a]++, from_b = next_arc[edge->b]++;
    graph.arcs[from_a] =
        (HgmArc){number[edge->b], from_b, side_of(edge->table, FALSE), edge->weight};
    graph.arcs[from_b] =
        (HgmArc){number[edge->a], from_a, side_of(edge->table, TRUE), edge->weight};
  }
  return graph;
}

HgmGraph hgm_graph_whole(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels) {
  Draft draft = draft_new(energy, workspace);
  draft.graph.patterns = energy->patterns;
  hgm_graph_kernels()->rank(&draft.graph, labels, hgm_scratch(workspace, float, energy->n_nodes));
  return draft_finish(&draft, energy, workspace);
}

HgmGraph hgm_graph_reduced(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels) {
  Draft draft = draft_new(energy, workspace);
  float *margins = hgm_scratch(workspace, float, energy->n_nodes);
  /* Another round pays only while the last one fixed a good share of the nodes. */
  for (guint before = G_MAXUINT; draft.graph.n_nodes < before - before / 4;) {
    before = draft.graph.n_nodes;
    hgm_graph_kernels()->rank(&draft.graph, labels, margins);
    charge_edges(&draft, labels, margins);
    drop_fixed(&draft, labels, margins);
  }
  return draft_finish(&draft, energy, workspace);
}

double hgm_graph_evaluate(const HgmGraph *graph, const guint8 *labels) {
  double sum = 0;
  for (guint node = 0; node < graph->n_nodes; node++) {
    sum += hgm_graph_unary(graph, node)[labels[node]];
    for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++) {
      const HgmArc *arc = &graph->arcs[i];
      if (arc->node > node)
        sum += hgm_arc_cost(graph, arc, labels[node], labels[arc->node]);
    }
  }
  return sum;
}
