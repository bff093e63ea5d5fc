/* SPDX-License-Identifier: MIT */

#include "infer/pseudo-likelihood.h"

#include <string.h>

HgmField hgm_field_for(const HgmExample *example) {
  const HgmHierarchy *h = example->scene->hierarchy;
  return (HgmField){hgm_matrix_new(h->first_region[1], example->targets->n_columns),
                    g_new0(float, h->first_border[1])};
}

void hgm_field_clear(HgmField *field) {
  hgm_matrix_unref(field->costs);
  g_free(field->bonds);
}

/* Replaces a region's @costs, given its neighbours, by their derivatives. Returns its loss. */
static double differentiate(float *costs, guint n_classes, guint truth) {
  if (truth == HGM_UNLABELLED) {
    memset(costs, 0, n_classes * sizeof *costs);
    return 0;
  }
  for (guint c = 0; c < n_classes; c++)
    costs[c] = -costs[c];
  const guint best = hgm_argmax(costs, n_classes);
  const float behind = costs[best] - costs[truth];
  hgm_softmax(costs, n_classes);
  const double loss = behind - logf(costs[best]);
  for (guint c = 0; c < n_classes; c++)
    costs[c] = (float)(c == truth) - costs[c];
  return loss;
}

double hgm_pseudo_likelihood(const HgmExample *example, const HgmField *field) {
  const HgmHierarchy *h = example->scene->hierarchy;
  const HgmMatrix *costs = field->costs;
  g_autofree guint8 *truth = g_malloc(costs->n_rows);
  for (guint i = 0; i < costs->n_rows; i++)
    truth[i] = (guint8)hgm_example_majority(example, i);

  /* Up to a constant, a bond makes the neighbour's label cheaper. */
  for (guint i = 0; i < h->first_border[1]; i++) {
    const guint a = h->borders[i].a, b = h->borders[i].b;
    if (truth[a] == HGM_UNLABELLED || truth[b] == HGM_UNLABELLED)
      continue;
    hgm_matrix_row(costs, a)[truth[b]] -= field->bonds[i];
    hgm_matrix_row(costs, b)[truth[a]] -= field->bonds[i];
  }
  double loss = 0;
  for (guint i = 0; i < costs->n_rows; i++)
    loss += differentiate(hgm_matrix_row(costs, i), costs->n_columns, truth[i]);
  for (guint i = 0; i < h->first_border[1]; i++) {
    const guint a = h->borders[i].a, b = h->borders[i].b;
    field->bonds[i] =
        truth[a] == HGM_UNLABELLED || truth[b] == HGM_UNLABELLED
            ? 0
            : -hgm_matrix_row(costs, a)[truth[b]] - hgm_matrix_row(costs, b)[truth[a]];
  }
  return loss;
}
