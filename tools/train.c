/* SPDX-License-Identifier: MIT */

/* hgm train: from datasets and a recipe to a model file. */

#include <glib/gstdio.h>
#include <string.h>

#include "base/draft.h"
#include "base/files.h"
#include "model/model-file.h"
#include "tools/command.h"
#include "tools/datasets.h"
#include "tools/options.h"
#include "tools/progress.h"
#include "train/loader.h"
#include "train/trainer.h"

#define DEFAULT_RECIPE "adapt"

static char *output, *recipe_name;
static GStrv validation_paths;
static guint64 seed = 1;

static gboolean take_seed(const char *option, const char *value, gpointer data, GError **error) {
  return parse_number(option, value, 0, G_MAXUINT64, &seed, error);
}

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the model here", "FILE"},
    {"recipe", 0, 0, G_OPTION_ARG_FILENAME, &recipe_name,
     "A recipe's name or file (default: " DEFAULT_RECIPE ")", "RECIPE"},
    {"seed", 0, 0, G_OPTION_ARG_CALLBACK, take_seed, "Seed the random choices (default: 1)", "N"},
    {"validation", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &validation_paths,
     "Tune on this, and not by cross-validation; may be repeated", "DATASET"},
    {NULL},
};

typedef struct {
  HgmRecipe *recipe;
  HgmClasses *classes;
  HgmTraining training;
} Plan;

/* Sets @seen for each class of the model that has examples in @dataset. */
static void print_census(const HgmDataset *dataset, const HgmCensus *census,
                         const HgmClasses *classes, guint8 *seen) {
  guint64 total = 0;
  for (guint c = 0; c <= HGM_UNLABELLED; c++)
    total += census->pixels[c];
  progress_erase();
  g_printerr("%s: %u picture%s\n", dataset->path, dataset->pairs->len, plural(dataset->pairs->len));

  const HgmClasses *own = hgm_labelmap_classes(dataset->labelmap);
  for (guint c = 0; c < hgm_classes_get_count(own); c++) {
    guint8 members[HGM_MAX_CLASSES] = {0};
    hgm_labelmap_members(dataset->labelmap, c, classes, members);
    for (guint id = 0; id < HGM_MAX_CLASSES; id++)
      seen[id] |= members[id] && census->pixels[c] > 0;
    g_printerr("  %5.1f%%  %s%s\n", 100.0 * census->pixels[c] / total, hgm_classes_get_name(own, c),
               memchr(members, 1, sizeof members) ? "" : " (left out: not a class of the model)");
  }
  g_printerr("  %5.1f%%  not labelled: %" G_GUINT64_FORMAT " pixels left out",
             100.0 * census->pixels[HGM_UNLABELLED] / total, census->pixels[HGM_UNLABELLED]);
  if (census->n_stray > 0)
    g_printerr(", %" G_GUINT64_FORMAT " of them stray colours along borders", census->n_stray);
  g_printerr("\n");
}

static HgmCorpus *load(const Plan *plan, const GPtrArray *datasets, guint8 *seen,
                       GError **problems) {
  HgmCorpus *corpus = hgm_corpus_new(hgm_classes_get_count(plan->classes));
  for (guint d = 0; d < datasets->len; d++) {
    HgmCensus census;
    GError *problem = NULL;
    if (hgm_corpus_load(corpus, plan->classes, datasets->pdata[d],
                        hgm_recipe_analysis_size(plan->recipe), &plan->training, &census, &problem))
      print_census(datasets->pdata[d], &census, plan->classes, seen);
    gather_problem(problems, problem);
  }
  return corpus;
}

static gboolean check_examples(const HgmClasses *classes, const guint8 *seen, GError **error) {
  if (!memchr(seen, 1, HGM_MAX_CLASSES))
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "the datasets have none of the recipe's classes. Name them as it does, or use "
                    "a recipe without [classes].");
  for (guint c = 0; c < hgm_classes_get_count(classes); c++)
    if (!seen[c])
      note("the class \"%s\" has no examples, so the model cannot learn it.",
           hgm_classes_get_name(classes, c));
  return TRUE;
}

/* @error may hold problems already. */
static HgmModel *load_and_train(const Plan *plan, const GPtrArray *datasets,
                                const GPtrArray *held_out, GError **error) {
  guint8 seen[HGM_MAX_CLASSES] = {0};
  g_autoptr(HgmCorpus) corpus = load(plan, datasets, seen, error);
  g_autoptr(HgmCorpus) validation = load(plan, held_out, (guint8[HGM_MAX_CLASSES]){0}, error);
  if (*error || !check_examples(plan->classes, seen, error))
    return NULL;
  return hgm_train(plan->recipe, plan->classes, corpus, held_out->len ? validation : NULL,
                   &plan->training, error);
}

/* Before the work, so that none is wasted. */
static gboolean check_output(const GPtrArray *datasets, const GPtrArray *held_out, GError **error) {
  if (recipe_name && hgm_same_file(output, recipe_name))
    return refuse_overwriting(output, error);
  if (!datasets_protect(datasets, output, error) || !datasets_protect(held_out, output, error))
    return FALSE;
  g_autoptr(HgmDraft) trial = hgm_draft_new(output, error);
  return trial != NULL;
}

static HgmModel *train(HgmRecipe *recipe, char **paths, const char *checkpoint, GError **error) {
  g_autoptr(GPtrArray) datasets = datasets_open(paths, "train", error);
  g_autoptr(GPtrArray) held_out = datasets_open(validation_paths, "val", error);
  if (datasets->len == 0 || (!*error && !(datasets_check_ignored(datasets, error) &&
                                          check_output(datasets, held_out, error))))
    return NULL;

  HgmClasses *fixed = hgm_recipe_classes(recipe);
  g_autoptr(HgmClasses) classes =
      fixed ? hgm_classes_ref(fixed) : datasets_classes(datasets, error);
  Plan plan = {recipe, classes, settings_training()};
  plan.training.seed = seed;
  plan.training.checkpoint = checkpoint;
  return classes ? load_and_train(&plan, datasets, held_out, error) : NULL;
}

static gboolean run(char **operands, GError **error) {
  if (!output)
    return usage_error(error, "train needs -o FILE, to write the model to.");
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(HgmRecipe) recipe =
      hgm_recipe_open_at_size(recipe_name ? recipe_name : DEFAULT_RECIPE, settings.size, error);
  g_autofree char *checkpoint = g_strconcat(output, ".checkpoint", NULL);
  g_autoptr(HgmModel) model = recipe ? train(recipe, operands, checkpoint, error) : NULL;
  if (!model || !hgm_model_save(model, output, error))
    return FALSE;
  g_unlink(checkpoint);

  g_autofree char *time = format_duration(g_timer_elapsed(timer, NULL));
  note("wrote %s in %s.", output, time);
  return TRUE;
}

const Command train_command = {
    .name = "train",
    .operands = "DATASET...",
    .summary = "Train a model on labelled pictures.",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .options = (const GOptionEntry *const[]){options, dataset_options, work_options, NULL},
    .run = run,
};
