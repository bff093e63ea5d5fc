/* SPDX-License-Identifier: MIT */

/* A coordinate search. A weight is doubled or halved for as long as that helps, and may end at 0.
 * Belief propagation stands in for the slower graph cuts, which prefer nearly the same weights.
 *
 * Under the objective `iou` the classes get biases too. A class's bias moves only for a clear gain,
 * as there are many of them to fit to few pictures. */

#include "train/tuning.h"

#include <math.h>
#include <string.h>

#include "train/trial.h"

/* The model's own structure is tuned on more pictures than the other five. */
#define PICTURES 200
#define FEWER_PICTURES 40

#define LEAST_WEIGHT (1.0F / 128)
#define MOST_WEIGHT 32
#define BIAS_STEP 0.4F
#define MOST_BIAS 1.7F
#define CLEAR_GAIN 5e-4

typedef struct {
  HgmTrial *trial;
  HgmGraphicalModel model;
  gboolean maximise_iou;
  double best;
  GError *error;
} Search;

static double mark(Search *search) {
  if (search->error || !hgm_trial_run(search->trial, &search->model, &search->error))
    return 0;
  return search->maximise_iou ? hgm_trial_mean_iou(search->trial)
                              : hgm_trial_accuracy(search->trial);
}

/* Keeps @candidate in @value if it gains more than @margin. */
static gboolean try_value(Search *search, float *value, float candidate, double margin) {
  const float old = *value;
  *value = candidate;
  const double marked = mark(search);
  const gboolean better = marked > search->best + margin;
  *value = better ? candidate : old;
  search->best = better ? marked : search->best;
  return better;
}

static void tune_weight(Search *search, float *weight, float factor) {
  const float start = *weight;
  while (*weight < MOST_WEIGHT && try_value(search, weight, MAX(*weight * factor, LEAST_WEIGHT), 0))
    ;
  if (*weight != start)
    return;
  while (*weight > 0 && try_value(search, weight, *weight > LEAST_WEIGHT ? *weight / factor : 0, 0))
    ;
}

static void tune_bias(Search *search, float *bias) {
  const float start = *bias;
  for (int sign = 1; sign >= -1 && *bias == start; sign -= 2)
    while (fabsf(*bias + (float)sign * BIAS_STEP) < MOST_BIAS &&
           try_value(search, bias, *bias + (float)sign * BIAS_STEP, CLEAR_GAIN))
      ;
}

static gboolean takes_part(const HgmModel *model, HgmStructure structure, HgmRole role) {
  for (const HgmPart *part = model->parts.potentials; part->method; part++)
    if (((const HgmPotential *)part->method)->role == role)
      return hgm_structures[structure].uses[role];
  return FALSE;
}

/* Sets where the search starts, and lists the weights that it may move. */
static guint free_weights(const HgmModel *model, HgmGraphicalModel *graphical, float **weights) {
  static const HgmRole order[] = {HGM_ROLE_NEIGHBOURS, HGM_ROLE_PARENT_POTTS, HGM_ROLE_PARENT_TABLE,
                                  HGM_ROLE_PRIOR};
  HgmWeights fixed = model->recipe->fixed, start = {0.25F, 0.125F, 1.0F / 32};
  guint n = 0;
  for (const HgmRole *role = order; role < order + G_N_ELEMENTS(order); role++) {
    if (!takes_part(model, graphical->structure, *role))
      continue;
    float *weight = hgm_weight_of(&graphical->weights, *role);
    *weight = *hgm_weight_of(&fixed, *role);
    if (*weight < 0) {
      *weight = *hgm_weight_of(&start, *role);
      weights[n++] = weight;
    }
  }
  return n;
}

static gboolean tune_structure(HgmModel *model, HgmStructure structure, HgmTrial *trial,
                               GError **error) {
  const gboolean is_own = structure == model->recipe->structure;
  Search search = {trial, hgm_model_graphical(model, structure), model->recipe->maximise_iou};
  if (!search.model.solver)
    search.model.solver = hgm_solver_find("bp", NULL);
  float *weights[HGM_N_ROLES];
  const guint n_weights = free_weights(model, &search.model, weights);
  search.best = mark(&search);
  for (guint round = 0; round < (is_own ? 3 : 2); round++) {
    for (guint i = 0; i < n_weights; i++)
      tune_weight(&search, weights[i], round < 2 ? 2 : (float)G_SQRT2);
    for (guint c = 0; is_own && search.maximise_iou && round < 2 && c < model->shape.n_classes; c++)
      tune_bias(&search, &model->tuning.biases[c]);
  }
  g_debug("%s: %.4f", hgm_structures[structure].name, search.best);

  mark(&search);
  if (search.error) {
    g_propagate_error(error, search.error);
    return FALSE;
  }
  model->tuning.weights[structure] = search.model.weights;
  hgm_trial_calibrate(trial, model->tuning.calibrations[structure]);
  return TRUE;
}

/* Structures can come to the same energy, when the model lacks levels or potentials. */
static gboolean are_alike(const HgmModel *model, guint n_levels, HgmStructure a, HgmStructure b) {
  gboolean alike =
      MIN(hgm_structures[a].n_levels, n_levels) == MIN(hgm_structures[b].n_levels, n_levels);
  for (HgmRole role = 0; role < HGM_N_ROLES; role++)
    alike &= takes_part(model, a, role) == takes_part(model, b, role);
  return alike;
}

/* Gives @structure the tuning of one like it that has had its turn, if there is one. */
static gboolean reuse(HgmModel *model, guint n_levels, HgmStructure structure) {
  HgmTuning *tuning = &model->tuning;
  for (HgmStructure done = model->recipe->structure; done != structure;
       done = (done + 1) % HGM_N_STRUCTURES)
    if (are_alike(model, n_levels, done, structure)) {
      tuning->weights[structure] = tuning->weights[done];
      memcpy(tuning->calibrations[structure], tuning->calibrations[done],
             sizeof *tuning->calibrations);
      return TRUE;
    }
  return FALSE;
}

gboolean hgm_tune(HgmModel *model, const HgmExamples *examples, const HgmCorpus *corpus,
                  const HgmTraining *training, GError **error) {
  /* The model's own structure comes first, because the others use its biases. */
  for (guint i = 0; i < HGM_N_STRUCTURES; i++) {
    hgm_training_report(training, "tuning the weights", i, HGM_N_STRUCTURES);
    const HgmStructure structure = (model->recipe->structure + i) % HGM_N_STRUCTURES;
    if (reuse(model, examples->examples[0].scene->hierarchy->n_levels, structure))
      continue;
    g_autoptr(HgmTrial) trial =
        hgm_trial_new(examples, corpus, i == 0 ? PICTURES : FEWER_PICTURES, training->n_threads);
    if (!tune_structure(model, structure, trial, error))
      return FALSE;
  }
  hgm_training_report(training, "tuning the weights", HGM_N_STRUCTURES, HGM_N_STRUCTURES);
  return TRUE;
}
