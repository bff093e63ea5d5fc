/* SPDX-License-Identifier: MIT */

/* The reduction is dead-end elimination. Node i can be fixed at its cheapest label s if, for every
 * other label l,
 *
 *     unary[i][l] - unary[i][s] >= sum_edges weight * max_y (table[s][y] - table[l][y]),
 *
 * because moving to s then never raises the energy. Its edges become unary terms of its neighbours,
 * which may let those be fixed in turn. */

#include "infer/graph.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "infer/graph-kernels.h"

/* A graph in the making, with nodes still numbered as in the energy. */
typedef struct {
  HgmGraph graph;       /* `origin` lists the nodes that are not fixed */
  const HgmEdge *edges; /* those between such nodes */
  guint n_edges;
  HgmEdge *room, *cut; /* for the edges that a round keeps, and those that lose one end */
} Draft;

/* @other is the same table, seen from its other end. */
static void measure_side(HgmSide *side, const HgmSide *other, guint n_labels, gsize stride) {
  float low = INFINITY, high = -INFINITY;
  for (guint here = 0; here < n_labels; here++) {
    float *restrict savings = side->savings + here * stride;
    for (guint there = 0; there < n_labels; there++) {
      const float cost = side->costs[here * stride + there];
      const float *restrict instead = other->costs + there * stride;
      for (gsize label = 0; label < stride; label++)
        savings[label] = MAX(savings[label], cost - instead[label]);
      low = MIN(low, cost);
      high = MAX(high, cost);
    }
  }
  side->range = high - low;
}

static HgmSide *make_sides(const HgmEnergy *energy, HgmWorkspace *workspace) {
  const guint n_labels = energy->n_labels, stride = energy->unary.stride;
  const guint n_sides = HGM_N_POTTS_SIDES + 2 * energy->tables->len;
  const gsize size = (gsize)n_labels * stride;
  HgmSide *sides = hgm_scratch(workspace, HgmSide, n_sides);
  float *values = hgm_scratch0(workspace, float, 2 * size * n_sides);
  for (guint i = 0; i < n_sides; i++)
    sides[i] = (HgmSide){values + 2 * size * i, values + 2 * size * i + size};

  for (guint a = 0; a < n_labels; a++)
    for (guint b = 0; b < n_labels; b++)
      sides[0].costs[a * stride + b] = sides[1].costs[a * stride + b] = a != b;
  for (guint table = 0; table < energy->tables->len; table++) {
    float *forward = sides[hgm_side_of(table, FALSE)].costs,
          *back = sides[hgm_side_of(table, TRUE)].costs;
    for (guint a = 0; a < n_labels; a++) {
      const float *row = hgm_matrix_row(energy->tables->pdata[table], a);
      for (guint b = 0; b < n_labels; b++)
        forward[a * stride + b] = back[b * stride + a] = row[b];
    }
  }
  for (guint i = 0; i < n_sides; i++)
    measure_side(&sides[i], &sides[i ^ 1], n_labels, stride);
  return sides;
}

static Draft draft_new(const HgmEnergy *energy, HgmWorkspace *workspace) {
  const guint n_nodes = energy->n_nodes, stride = energy->unary.stride;
  Draft draft = {.graph = {n_nodes, energy->n_labels, stride}};
  draft.graph.sides = make_sides(energy, workspace);
  draft.graph.unary = hgm_scratch(workspace, float, (gsize)stride * energy->n_nodes);
  hgm_graph_kernels()->copy_padded(&energy->unary, draft.graph.unary);
  draft.graph.origin = hgm_scratch(workspace, guint32, n_nodes);
  for (guint node = 0; node < n_nodes; node++)
    draft.graph.origin[node] = node;

  draft.edges = (const HgmEdge *)energy->edges->data;
  draft.n_edges = energy->edges->len;
  return draft;
}

/* Removes the nodes that are not @loose, and their edges. */
static void drop_fixed(Draft *draft, const guint8 *labels, const guint8 *loose) {
  HgmGraph *graph = &draft->graph;
  guint32 *origin = graph->origin;
  guint n_nodes = 0;
  for (guint i = 0, n = graph->n_nodes; i < n; i++) {
    const guint32 node = origin[n_nodes] = origin[i];
    n_nodes += loose[node];
  }

  const HgmEdge *edges = draft->edges;
  HgmEdge *kept = draft->room, *cut = draft->cut;
  for (guint i = 0, n = draft->n_edges; i < n; i++) {
    const HgmEdge edge = *kept = *cut = edges[i];
    kept += loose[edge.a] & loose[edge.b];
    cut += loose[edge.a] ^ loose[edge.b];
  }
  hgm_graph_kernels()->fold(graph, draft->cut, (guint)(cut - draft->cut), labels, loose);
  draft->edges = draft->room;
  draft->n_edges = (guint)(kept - draft->room);
  graph->n_nodes = n_nodes;
}

static gboolean counts(const HgmEdge *edge) {
  return edge->weight >= FLT_MIN;
}

/* Numbers the remaining nodes from 0, and turns the edges into arcs. */
static HgmGraph draft_finish(const Draft *draft, const HgmEnergy *energy, HgmWorkspace *workspace) {
  HgmGraph graph = draft->graph;
  guint32 *number = hgm_scratch(workspace, guint32, energy->n_nodes);
  guint32 *next_arc = hgm_scratch0(workspace, guint32, energy->n_nodes);
  const HgmEdge *end = draft->edges + draft->n_edges;
  for (const HgmEdge *edge = draft->edges; edge < end; edge++) {
    next_arc[edge->a] += counts(edge);
    next_arc[edge->b] += counts(edge);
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
    if (!counts(edge))
      continue;
    const guint32 from_a = next_arc[edge->a]++, from_b = next_arc[edge->b]++;
    graph.arcs[from_a] =
        (HgmArc){number[edge->b], from_b, hgm_side_of(edge->table, FALSE), edge->weight};
    graph.arcs[from_b] =
        (HgmArc){number[edge->a], from_a, hgm_side_of(edge->table, TRUE), edge->weight};
  }
  return graph;
}

HgmGraph hgm_graph_whole(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels) {
  Draft draft = draft_new(energy, workspace);
  draft.graph.patterns = energy->patterns;
  hgm_graph_kernels()->rank(
      &draft.graph, labels,
      hgm_scratch(workspace, float, (gsize)draft.graph.stride * energy->n_nodes));
  return draft_finish(&draft, energy, workspace);
}

HgmGraph hgm_graph_reduced(const HgmEnergy *energy, HgmWorkspace *workspace, guint8 *labels) {
  Draft draft = draft_new(energy, workspace);
  float *leads = hgm_scratch(workspace, float, (gsize)draft.graph.stride * energy->n_nodes);
  guint8 *loose = hgm_scratch(workspace, guint8, energy->n_nodes);
  draft.room = hgm_scratch(workspace, HgmEdge, draft.n_edges);
  draft.cut = hgm_scratch(workspace, HgmEdge, draft.n_edges);
  /* Another round pays only while the last one fixed a good share of the nodes. */
  for (guint before = G_MAXUINT; draft.graph.n_nodes < before - before / 4;) {
    before = draft.graph.n_nodes;
    hgm_graph_kernels()->rank(&draft.graph, labels, leads);
    hgm_graph_kernels()->charge(&draft.graph, draft.edges, draft.n_edges, labels, leads, loose);
    drop_fixed(&draft, labels, loose);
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
