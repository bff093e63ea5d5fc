/* SPDX-License-Identifier: MIT */

/* Boykov and Kolmogorov's algorithm. One search tree grows from the source and one from the sink.
 * Where they meet, flow is pushed along the path. That saturates some arcs and so cuts off
 * orphans, which find another parent in their tree or are set free. */

#include "infer/max-flow.h"

#include <math.h>

enum {
  FREE,
  SOURCE_TREE,
  SINK_TREE
};

/* In place of an arc to a parent. */
#define TERMINAL G_MAXUINT32
#define NO_ARC (G_MAXUINT32 - 1)

#define UNROOTED G_MAXUINT32

struct _HgmFlowNode {
  guint32 parent;      /* the arc that leads to it */
  guint32 depth, time; /* the distance to the terminal, and when that was last known to hold */
  guint8 tree, active;
};

/* A ring of nodes, each in it at most once. */
typedef struct {
  guint32 *nodes;
  guint size, first, length;
} Queue;

typedef struct {
  const guint32 *first_arc;
  const HgmArc *arcs;
  float *capacities, *supplies;
  HgmFlowNode *nodes;
  Queue active, orphans;
  guint32 time;
} Search;

static void push(Queue *queue, guint32 node) {
  const guint place = queue->first + queue->length++;
  queue->nodes[place < queue->size ? place : place - queue->size] = node;
}

static guint32 pop(Queue *queue) {
  const guint32 node = queue->nodes[queue->first++];
  queue->first = queue->first < queue->size ? queue->first : 0;
  queue->length--;
  return node;
}

static void activate(Search *search, guint32 node) {
  if (!search->nodes[node].active)
    push(&search->active, node);
  search->nodes[node].active = TRUE;
}

static void orphan(Search *search, guint32 node) {
  search->nodes[node].parent = NO_ARC;
  push(&search->orphans, node);
}

/* Of @arc, which leads from a child to its parent, and its reverse: the one that flow takes. */
static guint32 carrier(const Search *search, guint tree, guint32 arc) {
  return tree == SINK_TREE ? arc : search->arcs[arc].reverse;
}

/* Takes @node's free neighbours into its tree. Returns an arc from the source's tree to the sink's
 * if it meets one, or NO_ARC. */
static guint32 grow(Search *search, guint32 node) {
  const HgmFlowNode here = search->nodes[node];
  for (guint32 arc = search->first_arc[node]; arc < search->first_arc[node + 1]; arc++) {
    HgmFlowNode *there = &search->nodes[search->arcs[arc].node];
    const guint32 back = search->arcs[arc].reverse, used = here.tree == SINK_TREE ? back : arc;
    if (there->tree == here.tree || search->capacities[used] <= 0)
      continue;
    if (there->tree != FREE)
      return used;
    *there = (HgmFlowNode){back, here.depth + 1, here.time, here.tree, there->active};
    activate(search, search->arcs[arc].node);
  }
  return NO_ARC;
}

/* The most that can flow between @node and its terminal. */
static float bottleneck(const Search *search, guint32 node) {
  const guint tree = search->nodes[node].tree;
  float least = INFINITY;
  for (guint32 arc; (arc = search->nodes[node].parent) != TERMINAL; node = search->arcs[arc].node)
    least = MIN(least, search->capacities[carrier(search, tree, arc)]);
  return MIN(least, fabsf(search->supplies[node]));
}

/* Returns whether that saturates @arc. */
static gboolean send(Search *search, guint32 arc, float flow) {
  search->capacities[search->arcs[arc].reverse] += flow;
  return (search->capacities[arc] -= flow) <= 0;
}

static void send_through_tree(Search *search, guint32 node, float flow) {
  const guint tree = search->nodes[node].tree;
  for (guint32 arc; (arc = search->nodes[node].parent) != TERMINAL; node = search->arcs[arc].node)
    if (send(search, carrier(search, tree, arc), flow))
      orphan(search, node);
  search->supplies[node] += tree == SINK_TREE ? flow : -flow;
  if (search->supplies[node] == 0)
    orphan(search, node);
}

static float augment(Search *search, guint32 bridge) {
  const guint32 head = search->arcs[bridge].node;
  const guint32 tail = search->arcs[search->arcs[bridge].reverse].node;
  const float before = bottleneck(search, tail), after = bottleneck(search, head);
  const float flow = MIN(search->capacities[bridge], MIN(before, after));
  send(search, bridge, flow);
  send_through_tree(search, tail, flow);
  send_through_tree(search, head, flow);
  return flow;
}

/* UNROOTED if @start descends from an orphan. Otherwise the path keeps the depths for next time. */
static guint32 measure_depth(Search *search, guint32 start) {
  HgmFlowNode *nodes = search->nodes;
  guint32 node = start, depth = 0;
  for (; nodes[node].time != search->time && nodes[node].parent != TERMINAL; depth++) {
    if (nodes[node].parent == NO_ARC)
      return UNROOTED;
    node = search->arcs[nodes[node].parent].node;
  }
  depth += nodes[node].depth;
  for (guint32 on = start, left = depth; on != node; on = search->arcs[nodes[on].parent].node) {
    nodes[on].depth = left--;
    nodes[on].time = search->time;
  }
  return depth;
}

static gboolean find_parent(Search *search, guint32 node) {
  HgmFlowNode *here = &search->nodes[node];
  guint32 best = NO_ARC, least = UNROOTED;
  for (guint32 arc = search->first_arc[node]; arc < search->first_arc[node + 1]; arc++) {
    const guint32 other = search->arcs[arc].node;
    if (search->nodes[other].tree != here->tree ||
        search->capacities[carrier(search, here->tree, arc)] <= 0)
      continue;
    const guint32 depth = measure_depth(search, other);
    best = depth < least ? arc : best;
    least = MIN(least, depth);
  }
  if (best != NO_ARC)
    *here = (HgmFlowNode){best, least + 1, search->time, here->tree, here->active};
  return best != NO_ARC;
}

static void set_free(Search *search, guint32 node) {
  const guint tree = search->nodes[node].tree;
  search->nodes[node].tree = FREE;
  for (guint32 arc = search->first_arc[node]; arc < search->first_arc[node + 1]; arc++) {
    const guint32 other = search->arcs[arc].node;
    if (search->nodes[other].tree != tree)
      continue;
    if (search->capacities[carrier(search, tree, arc)] > 0)
      activate(search, other);
    if (search->nodes[other].parent == search->arcs[arc].reverse)
      orphan(search, other);
  }
}

static void adopt_orphans(Search *search) {
  search->time++;
  while (search->orphans.length > 0) {
    const guint32 node = pop(&search->orphans);
    if (!find_parent(search, node))
      set_free(search, node);
  }
}

HgmFlowGraph hgm_flow_graph_on(const HgmGraph *graph, HgmWorkspace *workspace) {
  return (HgmFlowGraph){
      .graph = graph,
      .capacities = hgm_scratch(workspace, float, hgm_graph_n_arcs(graph)),
      .supplies = hgm_scratch(workspace, float, graph->n_nodes),
      .nodes = hgm_scratch0(workspace, HgmFlowNode, graph->n_nodes),
      .active = hgm_scratch(workspace, guint32, graph->n_nodes),
      .orphans = hgm_scratch(workspace, guint32, graph->n_nodes),
  };
}

double hgm_max_flow(const HgmFlowGraph *network, const guint32 *members, guint n,
                    guint8 *sink_side) {
  Search search = {network->graph->first_arc, network->graph->arcs, network->capacities,
                   network->supplies,         network->nodes,       {network->active, n},
                   {network->orphans, n}};
  for (guint i = 0; i < n; i++) {
    const float supply = search.supplies[members[i]];
    if (supply == 0)
      continue;
    search.nodes[members[i]] =
        (HgmFlowNode){TERMINAL, .tree = supply > 0 ? SOURCE_TREE : SINK_TREE};
    activate(&search, members[i]);
  }

  double flow = 0;
  while (search.active.length > 0) {
    const guint32 node = pop(&search.active);
    search.nodes[node].active = FALSE;
    for (guint32 arc; search.nodes[node].tree != FREE && (arc = grow(&search, node)) != NO_ARC;) {
      flow += augment(&search, arc);
      adopt_orphans(&search);
    }
  }

  for (guint i = 0; i < n; i++) {
    sink_side[i] = search.nodes[members[i]].tree == SINK_TREE;
    search.nodes[members[i]].tree = FREE;
  }
  return flow;
}
