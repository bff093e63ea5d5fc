/* SPDX-License-Identifier: MIT */

#include "train/survey.h"

#include <string.h>

#include "base/files.h"
#include "base/parallel.h"
#include "hgm/error.h"
#include "image/orient.h"
#include "train/labelme.h"

void hgm_labelled_picture_clear(HgmLabelledPicture *labelled) {
  g_clear_pointer(&labelled->picture, hgm_picture_free);
  g_clear_pointer(&labelled->truth, hgm_truth_free);
}

static void turn_upright(HgmTruth *truth, HgmOrientation orientation) {
  g_autofree guint8 *stored = truth->classes;
  const guint width = truth->width, height = truth->height;
  truth->classes = g_malloc_n(width, height);
  hgm_orient_size(orientation, &truth->width, &truth->height);
  hgm_orient_plane(orientation, stored, (gint)width, width, height, truth->classes,
                   (gint)truth->width);
}

/* Labels are drawn on the upright picture, unless their shape shows that they were not. */
static gboolean fit_truth(const HgmPicture *picture, HgmTruth *truth, GError **error) {
  guint width = picture->width, height = picture->height;
  hgm_orient_size(picture->orientation, &width, &height);
  if (truth->width == width && truth->height == height)
    return TRUE;
  if (truth->width != picture->width || truth->height != picture->height)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "the labels are %ux%u, but their picture is %ux%u. Save both at one size.",
                    truth->width, truth->height, width, height);
  turn_upright(truth, picture->orientation);
  return TRUE;
}

static gboolean read_shapes(GBytes *json, const HgmLabelmap *labelmap, HgmLabelledPicture *labelled,
                            GError **error) {
  g_autoptr(HgmLabelme) file = hgm_labelme_parse(json, error);
  if (file && !labelled->picture) {
    g_autoptr(GBytes) bytes = hgm_labelme_get_picture(file, error);
    labelled->picture = bytes ? hgm_picture_decode(bytes, error) : NULL;
  }
  if (!file || !labelled->picture)
    return FALSE;
  guint width = labelled->picture->width, height = labelled->picture->height;
  hgm_orient_size(labelled->picture->orientation, &width, &height);
  labelled->truth = hgm_labelme_draw(file, labelmap, width, height, error);
  return labelled->truth != NULL;
}

gboolean hgm_dataset_read(const HgmDataset *dataset, guint index, HgmLabelledPicture *labelled,
                          GError **error) {
  const HgmPair *pair = hgm_dataset_pair(dataset, index);
  if (pair->picture) {
    g_autoptr(GBytes) bytes =
        hgm_archive_read(dataset->archive, pair->picture, HGM_MAX_PICTURE_BYTES, error);
    if (!bytes)
      return FALSE;
    if (!(labelled->picture = hgm_picture_decode(bytes, error))) {
      hgm_blame_file(error, pair->picture);
      return FALSE;
    }
  }
  g_autoptr(GBytes) labels =
      hgm_archive_read(dataset->archive, pair->label, HGM_MAX_PICTURE_BYTES, error);
  if (!labels)
    return FALSE;

  if (hgm_path_has_extension(pair->label, "json"))
    read_shapes(labels, dataset->labelmap, labelled, error);
  else
    labelled->truth = hgm_truth_from_png(labels, dataset->labelmap, error);
  if (labelled->picture && labelled->truth && fit_truth(labelled->picture, labelled->truth, error))
    return TRUE;
  hgm_blame_file(error, pair->label);
  return FALSE;
}

typedef struct {
  const HgmDataset *dataset;
  const HgmSurvey *survey;
  const HgmTraining *training;
  GPtrArray *workspaces;
  GError **problems; /* one for each pair */
  gint has_problems;

  GMutex lock; /* for the rest */
  HgmCensus *census;
  gboolean uses_255;
  guint n_done;
} Progress;

static void count_pixels(const HgmTruth *truth, Progress *progress) {
  guint32 counts[4][HGM_UNLABELLED + 1] = {0}; /* in turn, so that increments need not wait */
  for (gsize i = 0; i < (gsize)truth->width * truth->height; i++)
    counts[i % 4][truth->classes[i]]++;

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);
  for (guint c = 0; c <= HGM_UNLABELLED; c++)
    progress->census->pixels[c] += counts[0][c] + counts[1][c] + counts[2][c] + counts[3][c];
  progress->census->n_stray += truth->n_stray;
  progress->uses_255 |= truth->uses_255;
}

static void survey_pair(guint index, guint worker, gpointer data) {
  Progress *progress = data;
  const HgmSurvey *survey = progress->survey;
  GError **problem = &progress->problems[index];
  g_auto(HgmLabelledPicture) labelled = {0};
  if (hgm_dataset_read(progress->dataset, index, &labelled, problem)) {
    count_pixels(labelled.truth, progress);
    if (!g_atomic_int_get(&progress->has_problems))
      survey->visit(index, &labelled, progress->workspaces->pdata[worker], survey->data, problem);
  }
  if (*problem)
    g_atomic_int_set(&progress->has_problems, TRUE);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);
  hgm_training_report(progress->training, survey->task, ++progress->n_done,
                      progress->dataset->pairs->len);
}

/* A 0/255 mask reads as id 0 and "not labelled". */
static char *census_problem(const Progress *progress) {
  const HgmLabelmap *labelmap = progress->dataset->labelmap;
  const HgmClasses *classes = hgm_labelmap_classes(labelmap);
  const guint first = hgm_labelmap_find_id(labelmap, 0);
  const char *missing = NULL;
  for (guint c = hgm_classes_get_count(classes); c-- > 0;) {
    if (c != first && progress->census->pixels[c] > 0)
      return NULL;
    missing = c != first ? hgm_classes_get_name(classes, c) : missing;
  }
  if (progress->uses_255 && missing)
    return g_strdup_printf(
        "%s: the labels are 0/255 masks, which leaves \"%s\" with no pixels: 255 "
        "means not labelled. Save each class's id or its colour instead.",
        progress->dataset->path, missing);
  if (first == HGM_UNLABELLED || progress->census->pixels[first] == 0)
    return g_strdup_printf("%s: no pixel is labelled.", progress->dataset->path);
  return NULL;
}

static gboolean report_problems(Progress *progress, GError **error) {
  const HgmDataset *dataset = progress->dataset;
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < dataset->problems->len; i++)
    g_ptr_array_add(lines, g_strdup(dataset->problems->pdata[i]));
  const char *last = "";
  for (guint i = 0; i < dataset->pairs->len; i++) {
    g_autoptr(GError) problem = progress->problems[i];
    if (problem && strcmp(problem->message, last) != 0) {
      g_ptr_array_add(lines, g_strdup(problem->message));
      last = lines->pdata[lines->len - 1];
    }
  }
  g_ptr_array_add(lines, *last ? NULL : census_problem(progress));
  g_ptr_array_add(lines, NULL);
  g_autofree char *message = g_strjoinv("\n", (char **)lines->pdata);
  return !*message || hgm_fail(error, HGM_ERROR_INVALID, "%s", message);
}

gboolean hgm_dataset_survey(const HgmDataset *dataset, const HgmSurvey *survey,
                            const HgmTraining *training, HgmCensus *census, GError **error) {
  g_autoptr(GPtrArray) workspaces = hgm_workspaces_new(training->n_threads);
  g_autofree GError **problems = g_new0(GError *, dataset->pairs->len);
  *census = (HgmCensus){0};

  Progress progress = {dataset,         survey,   training,
                       workspaces,      problems, .has_problems = dataset->problems->len > 0,
                       .census = census};
  g_mutex_init(&progress.lock);
  hgm_parallel_for(training->n_threads, dataset->pairs->len, survey_pair, &progress);
  g_mutex_clear(&progress.lock);
  return report_problems(&progress, error);
}
