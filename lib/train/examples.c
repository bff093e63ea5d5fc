/* SPDX-License-Identifier: MIT */

#include "train/examples.h"

#include <string.h>

#include "base/parallel.h"
#include "classify/classifier.h"
#include "hgm/error.h"
#include "model/stages.h"

static HgmMatrix *count_labels(const HgmHierarchy *hierarchy, const guint8 *truth, guint n_labels) {
  HgmMatrix *counts = hgm_matrix_new(hgm_hierarchy_size(hierarchy), n_labels);
  for (gsize i = 0; i < (gsize)hierarchy->width * hierarchy->height; i++)
    if (truth[i] != HGM_UNLABELLED)
      hgm_matrix_row(counts, hierarchy->ids[i])[truth[i]]++;
  hgm_hierarchy_sum_upwards(hierarchy, counts->values, counts->stride, n_labels);
  return counts;
}

typedef struct {
  HgmModel *model;
  const HgmCorpus *corpus;
  const HgmTraining *training;
  HgmExample *examples;
  GPtrArray *workspaces;
  gint n_done;
} Preparation;

static void prepare(guint job, guint worker, gpointer data) {
  Preparation *p = data;
  HgmWorkspace *workspace = p->workspaces->pdata[worker];
  HgmExample *example = &p->examples[job];
  example->sample = hgm_corpus_sample(p->corpus, job);
  HgmImage *image = example->sample->image;
  const HgmGeometry geometry = {image->width, image->height, 0, image->width, image->height};
  g_autoptr(HgmScene) cut = hgm_model_segment(p->model, &geometry, image, workspace);
  example->scene = hgm_stage_describe(cut, workspace, NULL);
  example->labels = count_labels(cut->hierarchy, example->sample->truth, p->corpus->n_labels);
  example->targets = hgm_matrix_new(example->labels->n_rows, p->corpus->n_classes);
  for (guint i = 0; i < example->labels->n_rows; i++)
    memcpy(hgm_matrix_row(example->targets, i), hgm_matrix_row(example->labels, i),
           p->corpus->n_classes * sizeof(float));
  hgm_training_report(p->training, "describing pictures",
                      (guint)g_atomic_int_add(&p->n_done, 1) + 1, p->corpus->samples->len);
}

HgmExamples hgm_examples_new(HgmModel *model, const HgmCorpus *corpus,
                             const HgmTraining *training) {
  const HgmExamples examples = {model->shape, corpus->samples->len,
                                g_new(HgmExample, corpus->samples->len)};
  g_autoptr(GPtrArray) workspaces = hgm_workspaces_new(training->n_threads);
  hgm_parallel_for(training->n_threads, examples.n_examples, prepare,
                   &(Preparation){model, corpus, training, examples.examples, workspaces});
  return examples;
}

void hgm_examples_clear(HgmExamples *examples) {
  for (guint i = 0; i < examples->n_examples; i++) {
    hgm_scene_unref(examples->examples[i].scene);
    hgm_matrix_unref(examples->examples[i].labels);
    hgm_matrix_unref(examples->examples[i].targets);
  }
  g_free(examples->examples);
}

static void add_lessons(const HgmExample *example, GArray *lessons) {
  const HgmHierarchy *hierarchy = example->scene->hierarchy;
  const guint n_classes = example->targets->n_columns;
  for (guint level = 0; level < hierarchy->n_levels; level++)
    for (guint i = hierarchy->first_region[level]; i < hierarchy->first_region[level + 1]; i++) {
      const float *pixels = hgm_matrix_row(example->targets, i);
      HgmLesson lesson = {hgm_matrix_row(example->scene->features, i), pixels, 0, (guint8)level,
                          (guint8)hgm_argmax(pixels, n_classes)};
      for (guint c = 0; c < n_classes; c++)
        lesson.area += pixels[c];
      if (lesson.area > 0)
        g_array_append_val(lessons, lesson);
    }
}

gboolean hgm_examples_teach(const HgmExamples *examples, guint fold, gboolean rough,
                            const HgmTraining *training, HgmPart *classifier, GError **error) {
  g_autoptr(GArray) lessons = g_array_new(FALSE, FALSE, sizeof(HgmLesson));
  for (guint i = 0; i < examples->n_examples; i++)
    if (i % HGM_N_FOLDS != fold)
      add_lessons(&examples->examples[i], lessons);
  if (lessons->len == 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "no pixel is labelled with a single class.");
  const HgmLessons all = {examples->shape, lessons->len, (const HgmLesson *)lessons->data, rough};
  GVariant *learned =
      ((const HgmClassifier *)classifier->method)->learn(classifier->self, &all, training);
  return hgm_part_load(classifier, learned, &examples->shape, error);
}

typedef struct {
  const HgmExamples *examples;
  guint fold;
  const HgmPart *classifier;
} Classification;

static void classify(guint job, guint worker, gpointer data) {
  const Classification *c = data;
  if (c->fold != HGM_NO_FOLD && job % HGM_N_FOLDS != c->fold)
    return;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmScene *scene = c->examples->examples[job].scene;
  g_clear_pointer(&scene->scores, hgm_matrix_unref);
  scene->scores =
      hgm_classify(c->classifier, scene->features, c->examples->shape.n_classes, workspace);
}

void hgm_examples_classify(const HgmExamples *examples, guint fold, const HgmPart *classifier,
                           const HgmTraining *training) {
  hgm_parallel_for(training->n_threads, examples->n_examples, classify,
                   &(Classification){examples, fold, classifier});
}

static void share_out(float pixels, const guint8 *members, const float *scores, guint n_classes,
                      float *targets) {
  float sum = 0;
  for (guint c = 0; c < n_classes; c++)
    sum += (float)members[c] * scores[c];
  for (guint c = 0; c < n_classes; c++)
    targets[c] += pixels * (float)members[c] * scores[c] / sum;
}

void hgm_examples_share_out(const HgmExamples *examples, const HgmCorpus *corpus) {
  for (const HgmExample *e = examples->examples; e < examples->examples + examples->n_examples; e++)
    for (guint i = 0; i < e->labels->n_rows; i++)
      for (guint label = corpus->n_classes; label < corpus->n_labels; label++)
        if (hgm_matrix_row(e->labels, i)[label] > 0)
          share_out(hgm_matrix_row(e->labels, i)[label], corpus->members[label],
                    hgm_matrix_row(e->scene->scores, i), corpus->n_classes,
                    hgm_matrix_row(e->targets, i));
}

void hgm_examples_excuse(const HgmExamples *examples, const HgmCorpus *corpus, guint column,
                         guint c) {
  g_autofree gboolean *labelled = g_new0(gboolean, corpus->n_datasets);
  for (guint i = 0; i < corpus->samples->len; i++) {
    const HgmSample *sample = hgm_corpus_sample(corpus, i);
    labelled[sample->dataset] |=
        memchr(sample->truth, (int)c, (gsize)sample->image->width * sample->image->height) != NULL;
  }
  for (const HgmExample *e = examples->examples; e < examples->examples + examples->n_examples; e++)
    for (guint i = 0; i < e->targets->n_rows && !labelled[e->sample->dataset]; i++) {
      float *targets = hgm_matrix_row(e->targets, i);
      if (hgm_matrix_row(e->scene->features, i)[column] > 0 && targets[c] == 0)
        memset(targets, 0, e->targets->n_columns * sizeof *targets);
    }
}
