/* SPDX-License-Identifier: MIT */

/* The solvers' loops over labels. @messages has a row for each arc: what the arc's own node has
 * heard from the other end. */

#pragma once

#include "base/cpu.h"
#include "infer/graph.h"

#define HGM_UNDECIDED 255

/* What belief propagation knows about one node. */
typedef struct {
  float reach;    /* a label this far above the best one has no effect on any message */
  guint8 stale;   /* a message to it has changed since it last sent its own */
  guint8 settled; /* the only label within reach when it last sent, or HGM_UNDECIDED */
} HgmSender;

typedef struct {
  /* Copies @unary to @padded, with infinity for the padding. */
  void (*copy_padded)(const HgmMatrix *unary, float *padded);

  /* For each row that `origin` lists: its first cheapest label, and in that row of @leads how much
   * more each label costs. */
  void (*rank)(const HgmGraph *graph, guint8 *labels, float *leads);

  /* Takes from the @leads all that the @edges could save. A node is @loose if that overturns one.
   */
  void (*charge)(const HgmGraph *graph, const HgmEdge *edges, guint n_edges, const guint8 *labels,
                 float *leads, guint8 *loose);

  /* Each of the @edges has one end that is @loose. Adds the edge to that end's unary terms, given
   * the other's label. */
  void (*fold)(const HgmGraph *graph, const HgmEdge *edges, guint n_edges, const guint8 *labels,
               const guint8 *loose);

  /* The costs of @node's labels, given the @labels of its neighbours; for a neighbour that is
   * HGM_UNDECIDED, given its message. Returns the first cheapest. */
  guint (*condition)(const HgmGraph *graph, guint node, const guint8 *labels, const float *messages,
                     float *costs);

  /* Belief propagation: sends all the messages of @node, and marks those who hear something new. */
  void (*broadcast)(const HgmGraph *graph, guint node, HgmSender *senders, float *messages);

  /* TRW-S: sends @node's messages to its higher neighbours, or to its lower ones, each from
   * @share of its belief. Returns what this adds to the lower bound. */
  double (*send_shares)(const HgmGraph *graph, guint node, gboolean upwards, float share,
                        float *messages);
} HgmGraphKernels;

HGM_DECLARE_KERNELS(HgmGraphKernels, hgm_graph_kernels)
