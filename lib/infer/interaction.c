/* SPDX-License-Identifier: MIT */

/* The DRF's interaction potential (Kumar and Hebert, "Discriminative Random Fields"). With t = 1
 * where two neighbours agree and -1 where they differ, their energy is
 *
 *     -beta (K t + (1 - K) (2 sigma(t v . mu) - 1))  =  -t beta (K + (1 - K) tanh(v . mu / 2)),
 *
 * which serves any number of classes. mu describes the pair: a 1, how far apart each standardised
 * feature is, its mean, and whether the regions are stacked. Where the bracket is negative the
 * neighbours repel. v, beta and K are fitted by pseudo-likelihood, with the classifier as the
 * association potential; beta > 0 and 0 < K < 1 hold by the way they are stored. */

#include "base/dense-kernels.h"
#include "base/standard.h"
#include "infer/potential.h"
#include "infer/pseudo-likelihood.h"
#include "infer/tables.h"

#define N_STEPS 3000
#define RATE 0.01F

enum {
  V,
  SCALARS,
  N_MATRICES
};
enum {
  BETA,
  K,
  N_SCALARS
};

typedef struct {
  HgmMatrix *standard, *weights[N_MATRICES];
  HgmMatrix *repulsion; /* the table that costs 1 where labels agree */
} Interaction;

static guint mu_size(guint n_features) {
  return 2 + 2 * n_features;
}

/* mu for each border of level 0. */
static HgmMatrix *describe_pairs(const HgmMatrix *standard, const HgmScene *scene) {
  const HgmHierarchy *h = scene->hierarchy;
  const gsize n = standard->n_columns;
  g_autoptr(HgmMatrix) vectors = hgm_matrix_new(h->first_region[1], 1 + n);
  for (guint i = 0; i < vectors->n_rows; i++)
    hgm_standardise(standard, hgm_matrix_row(scene->features, i), hgm_matrix_row(vectors, i));
  HgmMatrix *pairs = hgm_matrix_new(h->first_border[1], mu_size(n));
  for (guint i = 0; i < pairs->n_rows; i++) {
    const float *a = hgm_matrix_row(vectors, h->borders[i].a) + 1;
    const float *b = hgm_matrix_row(vectors, h->borders[i].b) + 1;
    float *mu = hgm_matrix_row(pairs, i);
    mu[0] = 1;
    mu[1] = (float)hgm_border_is_stacked(h, &h->borders[i]);
    for (gsize f = 0; f < n; f++) {
      mu[2 + f] = fabsf(a[f] - b[f]);
      mu[2 + n + f] = (a[f] + b[f]) / 2;
    }
  }
  return pairs;
}

/* tanh(v . mu / 2) for each of the @pairs. */
static float *find_likeness(const HgmMatrix *pairs, HgmMatrix *const *weights) {
  float *likeness = g_new(float, pairs->n_rows);
  hgm_dense_kernels()->multiply(pairs, weights[V]->values, likeness);
  for (guint i = 0; i < pairs->n_rows; i++)
    likeness[i] = 2 * hgm_sigmoid(likeness[i]) - 1;
  return likeness;
}

typedef struct {
  float beta, k;
} Mix;

static Mix mix_of(HgmMatrix *const *weights) {
  return (Mix){hgm_softplus(weights[SCALARS]->values[BETA]),
               hgm_sigmoid(weights[SCALARS]->values[K])};
}

/* What differing costs more than agreeing. */
static float bond_of(Mix mix, float likeness) {
  return 2 * mix.beta * (mix.k + (1 - mix.k) * likeness);
}

double hgm_interaction_loss(gconstpointer data, HgmMatrix *const *weights,
                            HgmMatrix *const *gradients, HgmRandom *random) {
  const HgmInteractionTask *task = data;
  const HgmExample *example =
      &task->examples->examples[hgm_random_below(random, task->examples->n_examples)];
  g_autoptr(HgmMatrix) pairs = describe_pairs(task->standard, example->scene);
  g_autofree float *likeness = find_likeness(pairs, weights);
  const Mix mix = mix_of(weights);
  g_auto(HgmField) field = hgm_field_for(example);
  for (guint i = 0; i < field.costs->n_rows; i++)
    for (guint c = 0; c < field.costs->n_columns; c++)
      hgm_matrix_row(field.costs, i)[c] = -logf(hgm_matrix_row(example->scene->scores, i)[c]);
  for (guint i = 0; i < pairs->n_rows; i++)
    field.bonds[i] = bond_of(mix, likeness[i]);

  const double loss = hgm_pseudo_likelihood(example, &field);
  const float beta_slope = hgm_sigmoid(weights[SCALARS]->values[BETA]);
  float *scalars = gradients[SCALARS]->values;
  for (guint i = 0; i < pairs->n_rows; i++) {
    const float shared = field.bonds[i] * mix.beta * (1 - mix.k) * (1 - likeness[i]);
    const float by_product = shared * (1 + likeness[i]);
    scalars[BETA] += field.bonds[i] * bond_of((Mix){beta_slope, mix.k}, likeness[i]);
    scalars[K] += 2 * mix.k * shared;
    hgm_dense_kernels()->add_outer(gradients[V], &by_product, hgm_matrix_row(pairs, i));
  }
  return loss;
}

static GVariant *learn(gconstpointer self, const HgmExamples *examples,
                       const HgmTraining *training) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (guint e = 0; e < examples->n_examples; e++) {
    const HgmScene *scene = examples->examples[e].scene;
    for (guint i = 0; i < scene->hierarchy->first_region[1]; i++)
      g_ptr_array_add(rows, hgm_matrix_row(scene->features, i));
  }
  g_autoptr(HgmMatrix) standard = hgm_standard_new(rows, examples->shape.n_features);
  g_autoptr(HgmMatrix) v = hgm_matrix_new(1, mu_size(standard->n_columns));
  g_autoptr(HgmMatrix) scalars = hgm_matrix_new(1, N_SCALARS);
  HgmRandom random = hgm_random_stream(training->seed, 0);
  const HgmInteractionTask task = {examples, standard};
  hgm_descend(&(HgmDescent){hgm_interaction_loss, &task, N_STEPS, RATE},
              (HgmMatrix *[]){v, scalars}, N_MATRICES, &random);
  return g_variant_new("(@au@au@au)", hgm_pack_matrix(v), hgm_pack_matrix(scalars),
                       hgm_pack_matrix(standard));
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  Interaction *self = data;
  const guint sizes[N_MATRICES] = {mu_size(shape->n_features), N_SCALARS};
  for (guint i = 0; i < N_MATRICES; i++) {
    self->weights[i] = hgm_unpack_matrix(learned, i, 1, sizes[i], HGM_MAX_FITTED, error);
    if (!self->weights[i])
      return FALSE;
  }
  self->repulsion = hgm_matrix_new(shape->n_classes, shape->n_classes);
  for (guint c = 0; c < shape->n_classes; c++)
    hgm_matrix_row(self->repulsion, c)[c] = 1;
  self->standard = hgm_standard_unpack(learned, N_MATRICES, shape->n_features, error);
  return self->standard != NULL;
}

static void clear(gpointer data) {
  Interaction *self = data;
  hgm_tables_clear(self->weights, N_MATRICES);
  g_clear_pointer(&self->standard, hgm_matrix_unref);
  g_clear_pointer(&self->repulsion, hgm_matrix_unref);
}

static void add(gconstpointer data, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  const Interaction *self = data;
  const HgmBorder *borders = scene->hierarchy->borders;
  g_autoptr(HgmMatrix) pairs = describe_pairs(self->standard, scene);
  g_autofree float *likeness = find_likeness(pairs, self->weights);
  const Mix mix = mix_of(self->weights);
  /* Whether a solver fits then depends on the model alone, and not on the picture. */
  const guint32 repulsion =
      bond_of(mix, -1) < 0 ? hgm_energy_add_table(energy, self->repulsion) : HGM_POTTS;
  HgmEdge *edges = hgm_energy_add_edges(energy, pairs->n_rows);
  for (guint i = 0; i < pairs->n_rows; i++) {
    const float bond = weight * bond_of(mix, likeness[i]);
    edges[i] = (HgmEdge){borders[i].a, borders[i].b, bond < 0 ? repulsion : HGM_POTTS, fabsf(bond)};
  }
}

const HgmPotential hgm_interaction_potential = {
    {"interaction", sizeof(Interaction), NULL, "(auauau)", load, clear},
    HGM_ROLE_NEIGHBOURS,
    add,
    learn};
