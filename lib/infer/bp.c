/* SPDX-License-Identifier: MIT */

/* Min-sum belief propagation. Nodes are ordered breadth first; they send their messages from last
 * to first, then from first to last, and so on, each only if it has heard something new. Then each
 * takes its cheapest label, given the labels before it and the messages from those after it.
 *
 * On a forest the first sweep runs from the leaves to the roots, so the result is exact. */

#include <math.h>
#include <string.h>

#include "infer/graph-kernels.h"
#include "infer/solver-table.h"

#define MAX_SWEEPS 16

static const guint32 *order_breadth_first(const HgmGraph *graph, HgmWorkspace *workspace) {
  guint32 *order = hgm_scratch(workspace, guint32, graph->n_nodes + 1);
  guint8 *seen = hgm_scratch0(workspace, guint8, graph->n_nodes);
  for (guint next = 0, n = 0, root = 0; next < graph->n_nodes; next++) {
    if (next == n) {
      while (seen[root])
        root++;
      seen[root] = TRUE;
      order[n++] = root;
    }
    const HgmArc *end = graph->arcs + graph->first_arc[order[next] + 1];
    for (const HgmArc *arc = graph->arcs + graph->first_arc[order[next]]; arc < end; arc++) {
      order[n] = arc->node;
      n += !seen[arc->node];
      seen[arc->node] = TRUE;
    }
  }
  return order;
}

static HgmSender *make_senders(const HgmGraph *graph, HgmWorkspace *workspace) {
  HgmSender *senders = hgm_scratch(workspace, HgmSender, graph->n_nodes);
  for (guint node = 0; node < graph->n_nodes; node++) {
    float widest = 0;
    for (guint i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
      widest = MAX(widest, graph->arcs[i].weight * graph->sides[graph->arcs[i].side].range);
    /* An edge counts twice: in the message that it brought, and in the one that it carries. */
    senders[node] = (HgmSender){.reach = 2 * widest, .stale = TRUE, .settled = HGM_UNDECIDED};
  }
  return senders;
}

static double solve(const HgmGraph *graph, HgmWorkspace *workspace, guint8 *labels) {
  const HgmGraphKernels *kernels = hgm_graph_kernels();
  const guint n_nodes = graph->n_nodes;
  const guint32 *order = order_breadth_first(graph, workspace);
  HgmSender *senders = make_senders(graph, workspace);
  float *messages = hgm_scratch0(workspace, float, (gsize)hgm_graph_n_arcs(graph) * graph->stride);

  gboolean sent = TRUE;
  for (guint sweep = 0; sweep < MAX_SWEEPS && sent; sweep++) {
    sent = FALSE;
    for (guint i = 0; i < n_nodes; i++) {
      const guint node = order[sweep % 2 ? i : n_nodes - 1 - i];
      if (senders[node].stale) {
        kernels->broadcast(graph, node, senders, messages);
        sent = TRUE;
      }
    }
  }

  float *costs = hgm_scratch(workspace, float, graph->stride);
  memset(labels, HGM_UNDECIDED, n_nodes);
  for (guint i = 0; i < n_nodes; i++)
    labels[order[i]] = (guint8)kernels->condition(graph, order[i], labels, messages, costs);
  return -INFINITY;
}

const HgmSolver hgm_bp = {.name = "bp", .most = HGM_FORM_PAIRWISE, .solve = solve};
