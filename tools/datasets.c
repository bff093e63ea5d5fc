/* SPDX-License-Identifier: MIT */

#include "tools/datasets.h"

#include "base/classes.h"
#include "base/files.h"
#include "tools/command.h"
#include "tools/options.h"

static char *ignored, *pictures;

static gboolean take_ignored(const char *option, const char *value, gpointer data, GError **error) {
  extend_list(&ignored, value);
  return TRUE;
}

static GStrv ignored_names(void) {
  return g_strsplit(ignored ? ignored : "", ",", -1);
}

const GOptionEntry dataset_options[] = {
    {"ignore", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_ignored,
     "Take these classes as not labelled", "CLASS,..."},
    {"images", 0, 0, G_OPTION_ARG_FILENAME, &pictures,
     "The pictures of a dataset that has only labels", "DIR"},
    {NULL},
};

GPtrArray *datasets_open(char **paths, const char *split, GError **problems) {
  GPtrArray *datasets = g_ptr_array_new_with_free_func((GDestroyNotify)hgm_dataset_free);
  g_auto(GStrv) names = ignored_names();
  const HgmDatasetOptions options = {(const char *const *)names, split, pictures};
  for (; paths && *paths; paths++) {
    GError *problem = NULL;
    HgmDataset *dataset = hgm_dataset_open(*paths, &options, &problem);
    gather_problem(problems, problem);
    if (!dataset)
      continue;
    g_ptr_array_add(datasets, dataset);
    if (dataset->n_unpaired > 0)
      note("%s: left out %u picture%s with no label file.", *paths, dataset->n_unpaired,
           plural(dataset->n_unpaired));
  }
  return datasets;
}

HgmClasses *datasets_classes(const GPtrArray *datasets, GError **problems) {
  GError *problem = NULL;
  HgmClasses *classes = hgm_datasets_classes(datasets, &problem);
  g_prefix_error(&problem, "the datasets together: ");
  gather_problem(problems, problem);
  return classes;
}

static gboolean any_lists(const GPtrArray *datasets, const char *name) {
  for (guint d = 0; d < datasets->len; d++) {
    const HgmDataset *dataset = datasets->pdata[d];
    if (hgm_labelmap_find_name(dataset->labelmap, name) != HGM_NOT_LISTED)
      return TRUE;
  }
  return FALSE;
}

gboolean datasets_check_ignored(const GPtrArray *datasets, GError **error) {
  g_auto(GStrv) names = ignored_names();
  for (char **name = names; *name; name++) {
    if (!*g_strstrip(*name) || any_lists(datasets, *name))
      continue;
    g_autoptr(HgmClasses) classes = hgm_datasets_classes(datasets, error);
    if (classes)
      hgm_classes_find(classes, *name, error);
    g_prefix_error(error, "--ignore: ");
    return FALSE;
  }
  return TRUE;
}

static gboolean has_file(const HgmDataset *dataset, const char *path) {
  for (guint i = 0; i < dataset->pairs->len; i++) {
    const HgmPair *pair = hgm_dataset_pair(dataset, i);
    if (hgm_same_file(path, pair->label) || (pair->picture && hgm_same_file(path, pair->picture)))
      return TRUE;
  }
  return hgm_same_file(path, dataset->path) ||
         (dataset->labelmap_path && hgm_same_file(path, dataset->labelmap_path));
}

gboolean datasets_protect(const GPtrArray *datasets, const char *output, GError **error) {
  for (guint d = 0; d < datasets->len && g_file_test(output, G_FILE_TEST_EXISTS); d++)
    if (has_file(datasets->pdata[d], output))
      return refuse_overwriting(output, error);
  return TRUE;
}
