/* SPDX-License-Identifier: MIT */

/* The MRF's prior: Besag's auto-model, which does not look at the picture. Each class has a cost,
 * and neighbours that differ pay a bond, one for those side by side and one for those stacked. All
 * are fitted to the training labels by pseudo-likelihood. */

#include <string.h>

#include "infer/potential.h"
#include "infer/pseudo-likelihood.h"
#include "infer/tables.h"

#define N_STEPS 1500
#define RATE 0.02F

enum {
  COSTS,
  BONDS,
  N_MATRICES
};

typedef struct {
  HgmMatrix *weights[N_MATRICES];
} AutoModel;

double hgm_auto_model_loss(gconstpointer data, HgmMatrix *const *weights,
                           HgmMatrix *const *gradients, HgmRandom *random) {
  const HgmExamples *examples = data;
  const HgmExample *example = &examples->examples[hgm_random_below(random, examples->n_examples)];
  const HgmHierarchy *h = example->scene->hierarchy;
  const guint n_classes = examples->shape.n_classes;
  const float *strengths = weights[BONDS]->values;
  g_auto(HgmField) field = hgm_field_for(example);
  for (guint i = 0; i < h->first_region[1]; i++)
    memcpy(hgm_matrix_row(field.costs, i), weights[COSTS]->values, n_classes * sizeof(float));
  for (guint i = 0; i < h->first_border[1]; i++)
    field.bonds[i] = hgm_softplus(strengths[hgm_border_is_stacked(h, &h->borders[i])]);

  const double loss = hgm_pseudo_likelihood(example, &field);
  for (guint i = 0; i < h->first_region[1]; i++)
    for (guint c = 0; c < n_classes; c++)
      gradients[COSTS]->values[c] += hgm_matrix_row(field.costs, i)[c];
  for (guint i = 0; i < h->first_border[1]; i++) {
    const guint kind = hgm_border_is_stacked(h, &h->borders[i]);
    gradients[BONDS]->values[kind] += field.bonds[i] * hgm_sigmoid(strengths[kind]);
  }
  return loss;
}

static GVariant *learn(gconstpointer self, const HgmExamples *examples,
                       const HgmTraining *training) {
  g_autoptr(HgmMatrix) costs = hgm_matrix_new(1, examples->shape.n_classes);
  g_autoptr(HgmMatrix) bonds = hgm_matrix_new(1, 2);
  HgmRandom random = hgm_random_stream(training->seed, 0);
  hgm_descend(&(HgmDescent){hgm_auto_model_loss, examples, N_STEPS, RATE},
              (HgmMatrix *[]){costs, bonds}, N_MATRICES, &random);
  return g_variant_new("(@au@au)", hgm_pack_matrix(costs), hgm_pack_matrix(bonds));
}

static gboolean load(gpointer self, GVariant *learned, const HgmShape *shape, GError **error) {
  HgmMatrix **weights = ((AutoModel *)self)->weights;
  weights[COSTS] = hgm_unpack_matrix(learned, COSTS, 1, shape->n_classes, HGM_MAX_FITTED, error);
  if (weights[COSTS])
    weights[BONDS] = hgm_unpack_matrix(learned, BONDS, 1, 2, HGM_MAX_FITTED, error);
  return weights[BONDS] != NULL;
}

static void clear(gpointer self) {
  hgm_tables_clear(((AutoModel *)self)->weights, N_MATRICES);
}

static void add(gconstpointer self, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  HgmMatrix *const *weights = ((const AutoModel *)self)->weights;
  const HgmHierarchy *h = scene->hierarchy;
  for (guint i = 0; i < h->first_region[1]; i++)
    for (guint c = 0; c < energy->n_labels; c++)
      hgm_matrix_row(&energy->unary, i)[c] += weight * weights[COSTS]->values[c];
  HgmEdge *edges = hgm_energy_add_edges(energy, h->first_border[1]);
  for (guint i = 0; i < h->first_border[1]; i++) {
    const HgmBorder *border = &h->borders[i];
    const float bond = hgm_softplus(weights[BONDS]->values[hgm_border_is_stacked(h, border)]);
    edges[i] = (HgmEdge){border->a, border->b, HGM_POTTS, weight * bond};
  }
}

const HgmPotential hgm_auto_model_potential = {
    {"auto-model", sizeof(AutoModel), NULL, "(auau)", load, clear},
    HGM_ROLE_NEIGHBOURS,
    add,
    learn};
