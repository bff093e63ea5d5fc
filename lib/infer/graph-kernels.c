/* SPDX-License-Identifier: MIT */

/* A min-sum message along an arc is
 *
 *     message[y] = min_x (h[x] + weight * table[x][y]) - min_x h[x],
 *
 * where h is the sender's belief without the message that came the other way. */

#include "infer/graph-kernels.h"

#include <float.h>
#include <math.h>

#include "base/vector.h"
#include "hgm/classes.h"

#define MAX_STRIDE HGM_MAX_CLASSES
#define COMMON_STRIDE 16

/* A message counts as new once it moves by this share of what its edge can cost. */
#define NEWS (1.0F / 32)

/* A bit for each lane in which @a is at most @b, and finite. */
static inline guint lanes_below(HgmFloats a, HgmFloats b) {
  return hgm_lane_bits(a <= hgm_lesser(b, hgm_splat(FLT_MAX)));
}

/* The smallest lane, in every lane. */
static inline HgmFloats spread_least(HgmFloats v) {
#if HGM_LANES == 16
  v = hgm_lesser(
      v, __builtin_shufflevector(v, v, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
  v = hgm_lesser(
      v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
  v = hgm_lesser(
      v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
  return hgm_lesser(
      v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
#elif HGM_LANES == 8
  v = hgm_lesser(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = hgm_lesser(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
  return hgm_lesser(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
#else
  v = hgm_lesser(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
  return hgm_lesser(v, __builtin_shufflevector(v, v, 1, 0, 3, 2));
#endif
}

HGM_SPECIALISED HgmFloats least_of(const float *row, guint stride) {
  HgmFloats least = hgm_load(row);
  for (guint i = HGM_LANES; i < stride; i += HGM_LANES)
    least = hgm_lesser(least, hgm_load(row + i));
  return spread_least(least);
}

/* The first label that costs @cost, in every lane. */
HGM_SPECIALISED HgmFloats first_label_at(const float *row, HgmFloats cost, guint stride) {
  HgmFloats first = hgm_splat(MAX_STRIDE);
  for (guint i = 0; i < stride; i += HGM_LANES)
    first = hgm_lesser(first, hgm_choose(hgm_load(row + i) > cost, first, hgm_ramp((float)i)));
  return spread_least(first);
}

static void copy_padded(const HgmMatrix *unary, float *padded) {
  const HgmMatrix from = *unary;
  for (gsize row = 0; row < (gsize)from.n_rows * from.stride; row += from.stride)
    for (guint i = 0; i < from.stride; i += HGM_LANES)
      hgm_store(padded + row + i, hgm_choose(hgm_ramp((float)i) < (float)from.n_columns,
                                             hgm_load(from.values + row + i), hgm_splat(INFINITY)));
}

HGM_SPECIALISED void rank_rows(HgmGraph graph, guint8 *labels, float *leads, guint stride) {
  for (guint n = 0; n < graph.n_nodes; n++) {
    const gsize node = graph.origin[n];
    const float *row = graph.unary + node * stride;
    const HgmFloats least = least_of(row, stride);
    labels[node] = (guint8)first_label_at(row, least, stride)[0];
    for (guint i = 0; i < stride; i += HGM_LANES)
      hgm_store(leads + node * stride + i, hgm_load(row + i) - least);
  }
}

static void rank(const HgmGraph *graph, guint8 *labels, float *leads) {
  if (graph->stride <= COMMON_STRIDE)
    rank_rows(*graph, labels, leads, COMMON_STRIDE);
  else
    rank_rows(*graph, labels, leads, graph->stride);
}

HGM_SPECIALISED void add_row(float *to, float weight, const float *row, guint stride) {
  for (guint i = 0; i < stride; i += HGM_LANES)
    hgm_store(to + i, hgm_load(to + i) + weight * hgm_load(row + i));
}

HGM_SPECIALISED void charge_edges(HgmGraph graph, const HgmEdge *edges, guint n_edges,
                                  const guint8 *labels, float *leads, guint8 *loose, guint stride) {
  for (guint i = 0; i < n_edges; i++) {
    const HgmEdge edge = edges[i];
    const HgmSide *ends = graph.sides + hgm_side_of(edge.table, FALSE);
    add_row(leads + (gsize)edge.a * stride, -edge.weight, ends[0].savings + labels[edge.a] * stride,
            stride);
    add_row(leads + (gsize)edge.b * stride, -edge.weight, ends[1].savings + labels[edge.b] * stride,
            stride);
  }
  for (guint n = 0; n < graph.n_nodes; n++) {
    const gsize node = graph.origin[n];
    guint overturned = 0;
    for (guint i = 0; i < stride; i += HGM_LANES)
      overturned |= lanes_below(hgm_load(leads + node * stride + i), hgm_splat(-FLT_MIN));
    loose[node] = overturned != 0;
  }
}

static void charge(const HgmGraph *graph, const HgmEdge *edges, guint n_edges, const guint8 *labels,
                   float *leads, guint8 *loose) {
  if (graph->stride <= COMMON_STRIDE)
    charge_edges(*graph, edges, n_edges, labels, leads, loose, COMMON_STRIDE);
  else
    charge_edges(*graph, edges, n_edges, labels, leads, loose, graph->stride);
}

static void fold(const HgmGraph *graph, const HgmEdge *edges, guint n_edges, const guint8 *labels,
                 const guint8 *loose) {
  const HgmGraph g = *graph;
  for (const HgmEdge *edge = edges; edge < edges + n_edges; edge++) {
    const guint32 ends[] = {edge->a, edge->b}, fixed = loose[edge->a];
    const float *row =
        g.sides[hgm_side_of(edge->table, fixed)].costs + labels[ends[fixed]] * g.stride;
    add_row(g.unary + (gsize)ends[!fixed] * g.stride, edge->weight, row, g.stride);
  }
}

HGM_SPECIALISED guint condition_node(HgmGraph graph, guint node, const guint8 *labels,
                                     const float *messages, float *restrict costs, guint stride) {
  for (guint i = 0; i < stride; i += HGM_LANES)
    hgm_store(costs + i, hgm_load(hgm_graph_unary(&graph, node) + i));
  for (gsize a = graph.first_arc[node], end = graph.first_arc[node + 1]; a < end; a++) {
    const HgmArc *arc = &graph.arcs[a];
    const guint label = labels[arc->node];
    const float *row = label == HGM_UNDECIDED
                           ? messages + a * stride
                           : hgm_arc_row(&graph, &graph.arcs[arc->reverse], label);
    const float weight = label == HGM_UNDECIDED ? 1 : arc->weight;
    for (guint i = 0; i < stride; i += HGM_LANES)
      hgm_store(costs + i, hgm_load(costs + i) + weight * hgm_load(row + i));
  }
  return (guint)first_label_at(costs, least_of(costs, stride), stride)[0];
}

static guint condition(const HgmGraph *graph, guint node, const guint8 *labels,
                       const float *messages, float *costs) {
  return graph->stride <= COMMON_STRIDE
             ? condition_node(*graph, node, labels, messages, costs, COMMON_STRIDE)
             : condition_node(*graph, node, labels, messages, costs, graph->stride);
}

/* What one node knows as it sends. */
typedef struct {
  _Alignas(HGM_ALIGNMENT) float costs[MAX_STRIDE];
  guint8 contenders[MAX_STRIDE]; /* the labels that can show in a message */
  guint n_contenders;
} Belief;

HGM_SPECIALISED void gather(const HgmGraph *graph, guint node, const float *messages, float reach,
                            Belief *belief, guint stride) {
  for (guint i = 0; i < stride; i += HGM_LANES)
    hgm_store(belief->costs + i, hgm_load(hgm_graph_unary(graph, node) + i));
  for (gsize a = graph->first_arc[node], end = graph->first_arc[node + 1]; a < end; a++)
    for (guint i = 0; i < stride; i += HGM_LANES)
      hgm_store(belief->costs + i,
                hgm_load(belief->costs + i) + hgm_load(messages + a * stride + i));

  const HgmFloats limit = least_of(belief->costs, stride) + reach;
  guint n = 0;
  for (guint i = 0; i < stride; i += HGM_LANES)
    for (guint bits = lanes_below(hgm_load(belief->costs + i), limit); bits; bits &= bits - 1)
      belief->contenders[n++] = (guint8)(i + (guint)__builtin_ctz(bits));
  belief->n_contenders = n;
}

/* Fills @message for @arc, which has brought @heard. Returns min_x h[x]. */
HGM_SPECIALISED float compose(const HgmGraph *graph, const HgmArc *arc, const Belief *belief,
                              float share, const float *heard, float *restrict message,
                              guint stride) {
  _Alignas(HGM_ALIGNMENT) float h[MAX_STRIDE];
  for (guint i = 0; i < stride; i += HGM_LANES)
    hgm_store(h + i, share * hgm_load(belief->costs + i) - hgm_load(heard + i));
  const HgmFloats least = least_of(h, stride), weight = hgm_splat(arc->weight);
  if (arc->side < HGM_N_POTTS_SIDES) {
    for (guint i = 0; i < stride; i += HGM_LANES)
      hgm_store(message + i, hgm_lesser(hgm_load(h + i) - least, weight));
    return least[0];
  }

  for (guint i = 0; i < stride; i += HGM_LANES)
    hgm_store(message + i, hgm_splat(INFINITY));
  const float *table = graph->sides[arc->side].costs;
  for (guint n = 0; n < belief->n_contenders; n++) {
    const guint label = belief->contenders[n];
    const HgmFloats cost = h[label] - least;
    for (guint i = 0; i < stride; i += HGM_LANES)
      hgm_store(message + i, hgm_lesser(hgm_load(message + i),
                                        cost + weight * hgm_load(table + label * stride + i)));
  }
  return least[0];
}

/* Overwrites @old with @message. Returns whether that changes it by @news or more. */
HGM_SPECIALISED gboolean replace(float *old, const float *message, float news, guint stride) {
  HgmFloats fall = {0};
  for (guint i = 0; i < stride; i += HGM_LANES) {
    const HgmFloats change = hgm_load(message + i) - hgm_load(old + i);
    fall = hgm_lesser(fall, hgm_lesser(change, -change));
    hgm_store(old + i, hgm_load(message + i));
  }
  return lanes_below(fall, hgm_splat(-news)) != 0;
}

HGM_SPECIALISED void broadcast_node(HgmGraph graph, guint node, HgmSender *senders, float *messages,
                                    guint stride) {
  Belief belief;
  gather(&graph, node, messages, senders[node].reach, &belief, stride);
  const guint settled = belief.n_contenders == 1 ? belief.contenders[0] : HGM_UNDECIDED;
  senders[node].stale = FALSE;
  if (settled != HGM_UNDECIDED && settled == senders[node].settled)
    return;
  senders[node].settled = (guint8)settled;

  for (gsize a = graph.first_arc[node], end = graph.first_arc[node + 1]; a < end; a++) {
    const HgmArc arc = graph.arcs[a];
    _Alignas(HGM_ALIGNMENT) float message[MAX_STRIDE];
    compose(&graph, &arc, &belief, 1, messages + a * stride, message, stride);
    const float news = NEWS * arc.weight * graph.sides[arc.side].range + FLT_MIN;
    senders[arc.node].stale |=
        replace(messages + (gsize)arc.reverse * stride, message, news, stride);
  }
}

static void broadcast(const HgmGraph *graph, guint node, HgmSender *senders, float *messages) {
  if (graph->stride <= COMMON_STRIDE)
    broadcast_node(*graph, node, senders, messages, COMMON_STRIDE);
  else
    broadcast_node(*graph, node, senders, messages, graph->stride);
}

HGM_SPECIALISED double share_node(HgmGraph graph, guint node, gboolean upwards, float share,
                                  float *messages, guint stride) {
  Belief belief;
  gather(&graph, node, messages, INFINITY, &belief, stride);
  double bound = 0, kept = 1;
  for (gsize a = graph.first_arc[node], end = graph.first_arc[node + 1]; a < end; a++) {
    const HgmArc arc = graph.arcs[a];
    if ((arc.node > node) != upwards)
      continue;
    bound += compose(&graph, &arc, &belief, share, messages + a * stride,
                     messages + (gsize)arc.reverse * stride, stride);
    kept -= share;
  }
  return bound + kept * least_of(belief.costs, stride)[0];
}

static double send_shares(const HgmGraph *graph, guint node, gboolean upwards, float share,
                          float *messages) {
  return graph->stride <= COMMON_STRIDE
             ? share_node(*graph, node, upwards, share, messages, COMMON_STRIDE)
             : share_node(*graph, node, upwards, share, messages, graph->stride);
}

const HgmGraphKernels HGM_KERNELS(hgm_graph_kernels) = {
    .copy_padded = copy_padded,
    .rank = rank,
    .charge = charge,
    .fold = fold,
    .condition = condition,
    .broadcast = broadcast,
    .send_shares = send_shares,
};
