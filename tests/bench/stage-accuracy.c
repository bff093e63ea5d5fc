/* SPDX-License-Identifier: MIT */

/* What each stage of a model with learned features adds: prints a Markdown table of the mean IoU on
 * each dataset, at analysis size.
 *
 *     build/tests/bench/stage-accuracy street camvid/val labelmefacade/val */

#include "base/cpu.h"
#include "model/model-private.h"
#include "model/params.h"
#include "model/stages.h"
#include "network/network.h"
#include "train/score.h"
#include "train/survey.h"

typedef enum {
  NETWORK,
  POOLED,
  FOREST,
  FLAT,
  WHOLE,
  PERFECT,
  N_ROWS,
} Row;

static const char *const titles[N_ROWS] = {"The network alone, enlarged bilinearly",
                                           "averaged over the regions",
                                           "with the forest (`regions`)",
                                           "with neighbours (`flat`)",
                                           "with parents too (`hmgm`)",
                                           "The same regions with perfect labels"};

typedef struct {
  HgmModel *model;
  HgmNetwork network;
  HgmMatching matching;
  GMutex lock;
  HgmConfusion confusions[N_ROWS];
} Bench;

static HgmMatrix *cell_logits(const HgmNetwork *network, const guint8 *cells, guint n_cells) {
  const HgmMatrix *head = &network->head;
  HgmMatrix *logits = hgm_matrix_new(n_cells, head->n_columns);
  for (guint i = 0; i < n_cells; i++)
    for (guint k = 0; k < head->n_rows; k++) {
      const float value = k + 1 < head->n_rows ? (float)*cells++ : 1;
      for (guint c = 0; c < head->stride; c++)
        hgm_matrix_row(logits, i)[c] += value * hgm_matrix_row(head, k)[c];
    }
  return logits;
}

/* The share of the second of two cells in a pixel, and their indices. */
static float between(guint pixel, guint scale, guint n_cells, guint cells[2]) {
  const float place = MAX(((float)pixel + 0.5F) / (float)scale - 0.5F, 0);
  cells[0] = (guint)place;
  cells[1] = MIN(cells[0] + 1, n_cells - 1);
  return place - (float)cells[0];
}

static void label_by_network(const HgmNetwork *network, const HgmImage *image,
                             HgmWorkspace *workspace, guint8 *map) {
  const guint last = hgm_topology_head(&network->topology) - 1;
  const HgmLayer *layer = &network->topology.layers[last];
  const guint columns = hgm_layer_cells(layer, image->width);
  const guint rows = hgm_layer_cells(layer, image->height);
  g_autoptr(HgmMatrix) logits =
      cell_logits(network, hgm_network_run(network, image, workspace)[last], columns * rows);
  for (guint i = 0; i < image->width * image->height; i++) {
    guint xs[2], ys[2];
    const float right = between(i % image->width, layer->scale, columns, xs);
    const float down = between(i / image->width, layer->scale, rows, ys);
    float mixed[HGM_MAX_CLASSES] = {0};
    for (guint k = 0; k < 4; k++) {
      const float share = (k % 2 ? right : 1 - right) * (k / 2 ? down : 1 - down);
      for (guint c = 0; c < logits->n_columns; c++)
        mixed[c] += share * hgm_matrix_row(logits, ys[k / 2] * columns + xs[k % 2])[c];
    }
    map[i] = (guint8)hgm_argmax(mixed, logits->n_columns);
  }
}

/* Gives each region the class with the largest of its first @n_classes values. */
static void label_by_table(const HgmHierarchy *hierarchy, const HgmMatrix *table, guint n_classes,
                           guint8 *map) {
  g_autofree guint8 *labels = g_malloc(table->n_rows);
  for (guint i = 0; i < table->n_rows; i++)
    labels[i] = (guint8)hgm_argmax(hgm_matrix_row(table, i), n_classes);
  for (guint i = 0; i < hierarchy->width * hierarchy->height; i++)
    map[i] = labels[hierarchy->ids[i]];
}

static void label_by_truth(const Bench *bench, const HgmHierarchy *hierarchy, const guint8 *truth,
                           guint8 *map) {
  const guint n_classes = bench->model->shape.n_classes;
  g_autoptr(HgmMatrix) votes = hgm_matrix_new(hierarchy->first_region[1], n_classes);
  for (guint i = 0; i < hierarchy->width * hierarchy->height; i++)
    for (guint c = 0; c < n_classes; c++)
      hgm_matrix_row(votes, hierarchy->ids[i])[c] +=
          (float)(bench->matching.columns[c] == truth[i]);
  label_by_table(hierarchy, votes, n_classes, map);
}

static void count(Bench *bench, Row row, const guint8 *truth, const guint8 *map, gsize area) {
  g_mutex_lock(&bench->lock);
  hgm_confusion_count(&bench->confusions[row], &bench->matching, truth, map, area);
  g_mutex_unlock(&bench->lock);
}

static gboolean visit(guint index, const HgmLabelledPicture *labelled, HgmWorkspace *workspace,
                      gpointer data, GError **error) {
  static const char *const structures[] = {[FOREST] = "regions", [FLAT] = "flat", [WHOLE] = "hmgm"};
  Bench *bench = data;
  g_autoptr(HgmScene) scene =
      hgm_label_picture(bench->model, labelled->picture, 0, &HGM_INFER_DEFAULTS, workspace, error);
  if (!scene)
    return FALSE;
  const HgmImage *image = scene->image;
  const gsize area = (gsize)image->width * image->height;
  g_autofree guint8 *truth = hgm_truth_sample(labelled->truth, image->width, image->height);
  g_autofree guint8 *map = g_malloc(area);
  label_by_network(&bench->network, image, workspace, map);
  count(bench, NETWORK, truth, map, area);
  label_by_table(scene->hierarchy, scene->features, bench->model->shape.n_classes, map);
  count(bench, POOLED, truth, map, area);
  label_by_truth(bench, scene->hierarchy, truth, map);
  count(bench, PERFECT, truth, map, area);

  g_autoptr(HgmInferrer) inferrer = hgm_inferrer_new();
  for (Row row = FOREST; row <= WHOLE; row++) {
    g_autoptr(HgmScene) result = hgm_stage_infer(
        scene, &(HgmInferOptions){structures[row], NULL, -1, -1}, inferrer, workspace, error);
    if (!result)
      return FALSE;
    count(bench, row, truth, result->labelling->map, area);
  }
  return TRUE;
}

static gboolean measure(Bench *bench, const char *path, double *ious, GError **error) {
  g_autoptr(HgmDataset) dataset = hgm_dataset_open(path, &(HgmDatasetOptions){NULL, "val"}, error);
  if (!dataset)
    return FALSE;
  for (guint c = 0; c <= HGM_UNLABELLED; c++)
    bench->matching.rows[c] = (guint8)c;
  hgm_labelmap_match(dataset->labelmap, bench->model->classes, bench->matching.columns);
  for (guint c = 0; c < HGM_MAX_CLASSES; c++)
    bench->matching.columns[c] = MIN(bench->matching.columns[c], HGM_OTHER);
  if (!hgm_dataset_survey(dataset, &(HgmSurvey){"labelling", visit, bench},
                          &(HgmTraining){.n_threads = hgm_cpu_threads(0)}, &(HgmCensus){0}, error))
    return FALSE;
  for (Row row = 0; row < N_ROWS; row++) {
    HgmScores scores;
    hgm_confusion_score(&bench->confusions[row], &scores);
    ious[row] = scores.mean_iou;
    bench->confusions[row] = (HgmConfusion){{{0}}};
  }
  return TRUE;
}

/* The network is the model's first feature set. */
static gboolean open_model(Bench *bench, const char *name, GError **error) {
  if (!(bench->model = hgm_model_open(name, error)))
    return FALSE;
  g_auto(GStrv) layers = NULL;
  return hgm_param_read(&(HgmParam){"layers", HGM_PARAM_GROUP}, bench->model->recipe->file,
                        "network", &layers, error) &&
         hgm_network_load(&bench->network, (const char *const *)layers,
                          bench->model->parts.features[0].learned, error);
}

static void print_table(char **datasets, gsize n, const double *ious) {
  g_print("| Mean IoU |");
  for (gsize d = 0; d < n; d++)
    g_print(" %s |", datasets[d]);
  g_print(" Mean |\n|---|");
  for (gsize d = 0; d <= n; d++)
    g_print("--:|");
  for (Row row = 0; row < N_ROWS; row++) {
    double sum = 0;
    g_print("\n| %s |", titles[row]);
    for (gsize d = 0; d < n; d++) {
      g_print(" %.1f |", ious[d * N_ROWS + row]);
      sum += ious[d * N_ROWS + row];
    }
    g_print(" %.1f |", sum / (double)n);
  }
  g_print("\n");
}

int main(int argc, char **argv) {
  if (argc < 3) {
    g_printerr("Usage: stage-accuracy MODEL DATASET...\n");
    return 2;
  }
  static Bench bench;
  const gsize n = (gsize)argc - 2;
  g_autofree double *ious = g_new0(double, n *N_ROWS);
  g_autoptr(GError) error = NULL;
  gboolean done = open_model(&bench, argv[1], &error);
  for (gsize d = 0; done && d < n; d++)
    done = measure(&bench, argv[2 + d], ious + d * N_ROWS, &error);
  if (done)
    print_table(argv + 2, n, ious);
  else
    g_printerr("%s\n", error->message);
  return !done;
}
