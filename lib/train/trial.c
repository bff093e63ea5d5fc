/* SPDX-License-Identifier: MIT */

#include "train/trial.h"

#include "base/parallel.h"

/* Each point of a calibration curve leans towards its own score as if by this many pixels. */
#define PRIOR_PIXELS 2000

typedef struct {
  const HgmExample *example;
  guint8 *labels;
  HgmMatrix *confusion; /* classes given x true labels, in pixels */
  GError *error;
} Entry;

typedef struct {
  HgmWorkspace *workspace;
  HgmEnergy *energy;
} Worker;

struct _HgmTrial {
  const HgmCorpus *corpus;
  guint n_entries, n_workers;
  Entry *entries;
  Worker *workers;
  const HgmGraphicalModel *model; /* during a run */
};

HgmTrial *hgm_trial_new(const HgmExamples *examples, const HgmCorpus *corpus, guint most,
                        guint n_threads) {
  const guint n = MIN(most, examples->n_examples);
  HgmTrial *trial = g_new(HgmTrial, 1);
  *trial = (HgmTrial){corpus, n, n_threads, g_new0(Entry, n), g_new(Worker, n_threads)};
  for (gsize i = 0; i < n; i++) {
    const HgmExample *example = &examples->examples[i * examples->n_examples / n];
    trial->entries[i] = (Entry){example, g_malloc(example->labels->n_rows)};
  }
  for (guint i = 0; i < n_threads; i++)
    trial->workers[i] = (Worker){hgm_workspace_new(1), hgm_energy_new()};
  return trial;
}

void hgm_trial_free(HgmTrial *trial) {
  for (Entry *entry = trial->entries; entry < trial->entries + trial->n_entries; entry++) {
    g_free(entry->labels);
    g_clear_pointer(&entry->confusion, hgm_matrix_unref);
    g_clear_error(&entry->error);
  }
  for (guint i = 0; i < trial->n_workers; i++) {
    hgm_workspace_free(trial->workers[i].workspace);
    hgm_energy_free(trial->workers[i].energy);
  }
  g_free(trial->entries);
  g_free(trial->workers);
  g_free(trial);
}

static void label_entry(guint job, guint index, gpointer data) {
  const HgmTrial *trial = data;
  const Worker *worker = &trial->workers[index];
  Entry *entry = &trial->entries[job];
  const HgmScene *scene = entry->example->scene;
  hgm_workspace_rewind(worker->workspace);
  if (!hgm_minimise(trial->model, scene, scene->scores, worker->energy, worker->workspace,
                    entry->labels, &(HgmSolution){0}, &entry->error))
    return;
  g_clear_pointer(&entry->confusion, hgm_matrix_unref);
  entry->confusion = hgm_matrix_new(trial->corpus->n_classes, trial->corpus->n_labels);
  for (guint i = 0; i < scene->hierarchy->first_region[1]; i++) {
    const float *restrict pixels = hgm_matrix_row(entry->example->labels, i);
    float *restrict row = hgm_matrix_row(entry->confusion, entry->labels[i]);
    for (guint label = 0; label < entry->confusion->stride; label++)
      row[label] += pixels[label];
  }
}

gboolean hgm_trial_run(HgmTrial *trial, const HgmGraphicalModel *model, GError **error) {
  trial->model = model;
  hgm_parallel_for(trial->n_workers, trial->n_entries, label_entry, trial);
  for (Entry *entry = trial->entries; entry < trial->entries + trial->n_entries; entry++)
    if (entry->error) {
      g_propagate_error(error, g_error_copy(entry->error));
      return FALSE;
    }
  return TRUE;
}

/* Pixels of one dataset, for each label: those that have it, those given one of its classes, and
 * both. */
typedef struct {
  double actual[HGM_MAX_LABELS], given[HGM_MAX_LABELS], both[HGM_MAX_LABELS];
} Tally;

static Tally tally_of(const HgmTrial *trial, guint dataset) {
  const HgmCorpus *corpus = trial->corpus;
  Tally tally = {{0}};
  for (const Entry *entry = trial->entries; entry < trial->entries + trial->n_entries; entry++)
    for (guint c = 0; c < corpus->n_classes && entry->example->sample->dataset == dataset; c++) {
      const float *row = hgm_matrix_row(entry->confusion, c);
      double given = 0;
      for (guint label = 0; label < corpus->n_labels; label++)
        given += row[label];
      for (guint label = 0; label < corpus->n_labels; label++) {
        tally.actual[label] += row[label];
        tally.given[label] += corpus->members[label][c] * given;
        tally.both[label] += corpus->members[label][c] * (double)row[label];
      }
    }
  return tally;
}

static double mean_over_datasets(const HgmTrial *trial, gboolean iou) {
  double total = 0, n_datasets = 0;
  for (guint dataset = 0; dataset < trial->corpus->n_datasets; dataset++) {
    const Tally t = tally_of(trial, dataset);
    double sum = 0, count = 0;
    for (guint label = 0; label < trial->corpus->n_labels; label++)
      if (t.actual[label] > 0) {
        sum += t.both[label] / (iou ? t.actual[label] + t.given[label] - t.both[label] : 1);
        count += iou ? 1 : t.actual[label];
      }
    total += sum / MAX(count, 1);
    n_datasets += count > 0;
  }
  return total / MAX(n_datasets, 1);
}

double hgm_trial_accuracy(const HgmTrial *trial) {
  return mean_over_datasets(trial, FALSE);
}

double hgm_trial_mean_iou(const HgmTrial *trial) {
  return mean_over_datasets(trial, TRUE);
}

/* A region counts for the two points on either side of its score, by its nearness to each. */
static void add_regions(const Entry *entry, const HgmCorpus *corpus, double *right, double *all) {
  const HgmScene *scene = entry->example->scene;
  for (guint i = 0; i < scene->hierarchy->first_region[1]; i++) {
    const guint8 given = entry->labels[i];
    const float place = hgm_matrix_row(scene->scores, i)[given] * (HGM_CALIBRATION_POINTS - 1);
    const guint below = MIN((guint)place, HGM_CALIBRATION_POINTS - 2);
    for (guint label = 0; label < corpus->n_labels; label++)
      for (guint point = below; point < below + 2; point++) {
        const double pixels =
            hgm_matrix_row(entry->example->labels, i)[label] * (1 - ABS(place - (double)point));
        all[point] += pixels;
        right[point] += pixels * corpus->members[label][given];
      }
  }
}

void hgm_trial_calibrate(const HgmTrial *trial, float *curve) {
  double right[HGM_CALIBRATION_POINTS] = {0}, all[HGM_CALIBRATION_POINTS] = {0};
  for (guint i = 0; i < trial->n_entries; i++)
    add_regions(&trial->entries[i], trial->corpus, right, all);
  for (guint point = 0; point < HGM_CALIBRATION_POINTS; point++) {
    const double score = (double)point / (HGM_CALIBRATION_POINTS - 1);
    const double share = (right[point] + PRIOR_PIXELS * score) / (all[point] + PRIOR_PIXELS);
    curve[point] = (float)CLAMP(share, 0, 1);
  }
}
