/* SPDX-License-Identifier: MIT */

/* Let x_i be 1 where node i takes the second label, and let an edge cost A, B, C or D as (x_i, x_j)
 * is 00, 01, 10 or 11. With c = (B + C - A - D) / 2, that is
 *
 *     A + (C - A - c) x_i + (B - A - c) x_j + c [x_i != x_j].
 *
 * So c is the capacity of both arcs, and what x_i costs is node i's supply. */

#include "infer/move.h"

#include <string.h>

#define ABSENT 255

/* A move must save more than this, so that rounding cannot keep moves going for ever. */
#define LEAST_GAIN 1e-6

HgmMover hgm_mover_on(const HgmGraph *graph, guint8 *labels, HgmWorkspace *workspace) {
  const guint n = graph->n_nodes;
  const HgmMover mover = {
      .network = hgm_flow_graph_on(graph, workspace),
      .labels = labels,
      .reach = hgm_scratch0(workspace, float, n),
      .members = hgm_scratch(workspace, guint32, n),
      .offered = memset(hgm_scratch(workspace, guint8, n), ABSENT, n),
      .chosen = hgm_scratch(workspace, guint8, n),
  };
  for (guint node = 0; node < n; node++)
    for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
      mover.reach[node] += graph->arcs[i].weight * graph->sides[graph->arcs[i].side].range;
  return mover;
}

/* Leaves out the nodes whose other label costs more than their edges could ever save. */
static guint enlist(const HgmMover *mover, guint first, guint second) {
  const HgmGraph *graph = mover->network.graph;
  const gboolean expands = first == HGM_OWN_LABEL;
  guint n = 0;
  for (guint node = 0; node < graph->n_nodes; node++) {
    const guint own = mover->labels[node], other = !expands && own == second ? first : second;
    const float *unary = hgm_graph_unary(graph, node);
    const gboolean concerned = expands ? own != second : (own == first) | (own == second);
    mover->members[n] = node;
    n += concerned & (unary[other] - unary[own] < mover->reach[node]);
  }
  for (guint i = 0; i < n; i++)
    mover->offered[mover->members[i]] = expands ? mover->labels[mover->members[i]] : (guint8)first;
  return n;
}

static void wire(const HgmMover *mover, guint node, guint second) {
  const HgmGraph *graph = mover->network.graph;
  const guint first = mover->offered[node];
  float *capacities = mover->network.capacities;
  float supply = hgm_graph_unary(graph, node)[second] - hgm_graph_unary(graph, node)[first];
  for (guint i = graph->first_arc[node], end = graph->first_arc[node + 1]; i < end; i++) {
    const HgmArc arc = graph->arcs[i];
    const float *stays = hgm_arc_row(graph, &arc, first), *moves = hgm_arc_row(graph, &arc, second);
    const gboolean chooses = mover->offered[arc.node] != ABSENT;
    const guint first_there = chooses ? mover->offered[arc.node] : mover->labels[arc.node];
    const guint second_there = chooses ? second : first_there;
    const float alone = moves[first_there] - stays[first_there];
    const float c = (alone - (moves[second_there] - stays[second_there])) / 2;
    capacities[i] = capacities[arc.reverse] = arc.weight * MAX(c, 0);
    supply += arc.weight * (alone - c);
  }
  mover->network.supplies[node] = supply;
}

/* Gives @node the label in *@label, and leaves its old one there. Returns the fall in energy. */
static double exchange(const HgmMover *mover, guint node, guint8 *label) {
  const HgmGraph *graph = mover->network.graph;
  const guint8 old = mover->labels[node], new = *label;
  if (old == new)
    return 0;
  double gain = (double)hgm_graph_unary(graph, node)[old] - hgm_graph_unary(graph, node)[new];
  for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++) {
    const HgmArc *arc = &graph->arcs[i];
    const guint there = mover->labels[arc->node];
    gain += (double)hgm_arc_cost(graph, arc, old, there) - hgm_arc_cost(graph, arc, new, there);
  }
  mover->labels[node] = new;
  *label = old;
  return gain;
}

gboolean hgm_move(const HgmMover *mover, guint first, guint second) {
  const guint n = enlist(mover, first, second);
  for (guint i = 0; i < n; i++)
    wire(mover, mover->members[i], second);
  hgm_max_flow(&mover->network, mover->members, n, mover->chosen);

  double gain = 0;
  for (guint i = 0; i < n; i++) {
    const guint node = mover->members[i];
    mover->chosen[i] = mover->chosen[i] ? (guint8)second : mover->offered[node];
    mover->offered[node] = ABSENT;
    gain += exchange(mover, node, &mover->chosen[i]);
  }
  if (gain > LEAST_GAIN)
    return TRUE;
  for (guint i = 0; i < n; i++)
    mover->labels[mover->members[i]] = mover->chosen[i];
  return FALSE;
}
