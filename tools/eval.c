/* SPDX-License-Identifier: MIT */

/* hgm eval: how well a model labels some datasets. */

#include "base/draft.h"
#include "base/files.h"
#include "tools/command.h"
#include "tools/datasets.h"
#include "tools/options.h"
#include "tools/progress.h"
#include "tools/results.h"

static gboolean as_json;
static char *report;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print one JSON object", NULL},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &report, "Write a web page with the worst images",
     "FILE"},
    {NULL},
};

static void results_free(Results *results) {
  for (guint d = 0; d < results->n_datasets; d++)
    g_free(results->datasets[d].accuracies);
  g_free(results);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

static void add_dataset(Results *results, const HgmDataset *dataset, GError **problems) {
  DatasetResult *result = &results->datasets[results->n_datasets++];
  result->dataset = dataset;
  result->accuracies = g_new(double, dataset->pairs->len);
  g_autofree HgmEvaluation *evaluation = g_new0(HgmEvaluation, 1);
  const HgmTraining training = settings_training();
  GError *problem = NULL;
  hgm_evaluate(&results->evaluator, dataset, &training, evaluation, result->accuracies, &problem);
  gather_problem(problems, problem);
  hgm_confusion_score(&evaluation->confusion, &result->scores);
  hgm_evaluation_add(&results->total, evaluation);
}

static gboolean protect_inputs(const GPtrArray *datasets, GError **error) {
  if (report && settings.model && hgm_same_file(report, settings.model))
    return refuse_overwriting(report, error);
  return !report || datasets_protect(datasets, report, error);
}

static gboolean write_report(const Results *results, GError **error) {
  g_autofree char *page = results_to_html(results, error);
  return page && hgm_file_write_text(report, page, error);
}

static gboolean run(char **operands, GError **error) {
  g_autoptr(HgmModel) model = settings_open_model(error);
  if (!model)
    return FALSE;
  g_autoptr(GPtrArray) datasets = datasets_open(operands, "val", error);
  if (datasets->len == 0 ||
      (!*error && !(datasets_check_ignored(datasets, error) && protect_inputs(datasets, error))))
    return FALSE;
  g_autoptr(HgmClasses) classes = datasets_classes(datasets, error);
  if (!classes)
    return FALSE;

  g_autoptr(Results) results = g_malloc0(sizeof(Results) + datasets->len * sizeof(DatasetResult));
  results->evaluator = (HgmEvaluator){model, settings.size, settings.infer, classes};
  for (guint d = 0; d < datasets->len; d++)
    add_dataset(results, datasets->pdata[d], error);
  if (*error)
    return FALSE;
  hgm_confusion_score(&results->total.confusion, &results->scores);

  progress_erase();
  if (as_json)
    results_print_json(results);
  else
    results_print_text(results);
  return !report || write_report(results, error);
}

const Command eval_command = {
    .name = "eval",
    .operands = "DATASET...",
    .summary = "Score a model on labelled pictures.",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .options =
        (const GOptionEntry *const[]){options, model_options, dataset_options, work_options, NULL},
    .run = run,
};
