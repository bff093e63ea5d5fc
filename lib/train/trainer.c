/* SPDX-License-Identifier: MIT */

#include "train/trainer.h"

#include "features/feature-set.h"
#include "hgm/error.h"
#include "train/examples.h"
#include "train/tuning.h"

static GVariant *inherited(const HgmModel *base, const HgmMethod *method) {
  for (const HgmPart *part = base ? base->parts.features : NULL; part && part->method; part++)
    if (part->method == method)
      return part->learned;
  return NULL;
}

static gboolean learn_features(HgmModel *model, const HgmCorpus *corpus,
                               const HgmTraining *training, GError **error) {
  for (HgmPart *part = model->parts.features; part->method; part++) {
    const HgmFeatureSet *set = (const HgmFeatureSet *)part->method;
    if (!set->learn)
      continue;
    GVariant *learned = inherited(model->recipe->base, part->method);
    if (!learned)
      learned = set->learn(part->self, corpus, model->classes, training, error);
    if (!learned || !hgm_part_load(part, learned, &model->shape, error))
      return FALSE;
  }
  return hgm_model_count_features(model, error);
}

/* Learned features are nearly always right on the plain training pictures. Altered ones show the
 * classifier how they fare on others. */
static HgmCorpus *with_variations(const HgmModel *model, const HgmCorpus *corpus, guint64 seed,
                                  GError **error) {
  for (const HgmPart *part = model->parts.features; part->method; part++) {
    const HgmFeatureSet *set = (const HgmFeatureSet *)part->method;
    if (!set->vary)
      continue;
    g_autoptr(HgmCorpus) more = hgm_corpus_copy(corpus);
    return set->vary(part->self, corpus, model->classes, seed, model->recipe->variations, more,
                     error)
               ? g_steal_pointer(&more)
               : NULL;
  }
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
              "[recipe] variations need the network features.");
  return NULL;
}

static void excuse_datasets(const HgmModel *model, const HgmExamples *examples,
                            const HgmCorpus *corpus) {
  guint column = 0;
  for (const HgmPart *part = model->parts.features; part->method; part++) {
    const HgmFeatureSet *set = (const HgmFeatureSet *)part->method;
    guint8 excused[HGM_MAX_CLASSES] = {0};
    if (set->excuse && !inherited(model->recipe->base, part->method))
      set->excuse(part->self, model->classes, excused);
    for (guint c = 0; c < model->shape.n_classes; c++)
      if (excused[c])
        hgm_examples_excuse(examples, corpus, column + c, c);
    column += set->count(part->self);
  }
}

/* Scores the examples in @fold by a classifier that learns from the others, and is then dropped. */
static gboolean score_roughly(const HgmModel *model, const HgmExamples *examples, guint fold,
                              const HgmTraining *training, GError **error) {
  HgmTraining quiet = *training;
  quiet.progress = NULL;
  g_auto(HgmParts) parts;
  if (!hgm_parts_init(&parts, model->recipe, error) ||
      !hgm_examples_teach(examples, fold, TRUE, &quiet, &parts.classifier, error))
    return FALSE;
  hgm_examples_classify(examples, fold, &parts.classifier, training);
  return TRUE;
}

/* Which of a set's classes a region has is guessed from the pictures that name single classes. */
static gboolean learn_classifier(HgmModel *model, const HgmExamples *examples,
                                 const HgmCorpus *corpus, const HgmTraining *training,
                                 GError **error) {
  if (corpus->n_labels > corpus->n_classes) {
    if (!score_roughly(model, examples, HGM_NO_FOLD, training, error))
      return FALSE;
    hgm_examples_share_out(examples, corpus);
  }
  return hgm_examples_teach(examples, HGM_NO_FOLD, FALSE, training, &model->parts.classifier,
                            error);
}

/* A fold that holds all the labels, as with a single picture, leaves nothing to learn from, and is
 * scored by the classifier itself. */
static void cross_validate(const HgmModel *model, const HgmExamples *examples,
                           const HgmTraining *training) {
  const guint n_folds = MIN(HGM_N_FOLDS, examples->n_examples);
  for (guint fold = 0; fold < n_folds; fold++) {
    if (!score_roughly(model, examples, fold, training, NULL))
      hgm_examples_classify(examples, fold, &model->parts.classifier, training);
    hgm_training_report(training, "cross-validating", fold + 1, n_folds);
  }
}

static gboolean learn_potentials(HgmModel *model, const HgmExamples *examples,
                                 const HgmTraining *training, GError **error) {
  for (HgmPart *part = model->parts.potentials; part->method; part++) {
    const HgmPotential *potential = (const HgmPotential *)part->method;
    if (potential->learn && !hgm_part_load(part, potential->learn(part->self, examples, training),
                                           &model->shape, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean learn_the_rest(HgmModel *model, const HgmCorpus *corpus,
                               const HgmCorpus *validation, const HgmTraining *training,
                               GError **error) {
  g_autoptr(HgmCorpus) varied = NULL;
  if (model->recipe->variations &&
      !(varied = with_variations(model, corpus, training->seed, error)))
    return FALSE;
  g_auto(HgmExamples) examples = hgm_examples_new(model, varied ? varied : corpus, training);
  excuse_datasets(model, &examples, corpus);
  if (!learn_classifier(model, &examples, corpus, training, error))
    return FALSE;
  if (validation)
    hgm_examples_classify(&examples, HGM_NO_FOLD, &model->parts.classifier, training);
  else
    cross_validate(model, &examples, training);
  if (!learn_potentials(model, &examples, training, error))
    return FALSE;
  if (!validation)
    return hgm_tune(model, &examples, corpus, training, error);

  g_auto(HgmExamples) held_out = hgm_examples_new(model, validation, training);
  hgm_examples_classify(&held_out, HGM_NO_FOLD, &model->parts.classifier, training);
  return hgm_tune(model, &held_out, validation, training, error);
}

HgmModel *hgm_train(HgmRecipe *recipe, HgmClasses *classes, const HgmCorpus *corpus,
                    const HgmCorpus *validation, const HgmTraining *training, GError **error) {
  if (corpus->samples->len == 0 || (validation && validation->samples->len == 0)) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "there are no pictures to learn from.");
    return NULL;
  }
  g_autoptr(HgmModel) model = hgm_model_new(recipe, classes, error);
  if (!model || !learn_features(model, corpus, training, error) ||
      !learn_the_rest(model, corpus, validation, training, error))
    return NULL;
  return g_steal_pointer(&model);
}
