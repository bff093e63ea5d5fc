/* SPDX-License-Identifier: MIT */

/* What every learner is given. The result must depend on the seed, and not on the threads. */

#pragma once

#include "base/corpus.h"
#include "base/method.h"
#include "base/scene.h"

/* Called from one thread at a time, not always the same. @task reads like "growing trees". */
typedef void (*HgmProgress)(const char *task, guint done, guint total, gpointer data);

typedef struct {
  guint64 seed;
  guint n_threads;        /* at least 1 */
  const char *checkpoint; /* a file where long work is saved, and resumed from; may be NULL */
  HgmProgress progress;   /* may be NULL */
  gpointer progress_data;
} HgmTraining;

/* Thread-safe. */
void hgm_training_report(const HgmTraining *training, const char *task, guint done, guint total);

/* A training picture, cut into regions and described. */
typedef struct {
  const HgmSample *sample;
  HgmScene *scene;    /* with scores; those are cross-validated unless there is a validation set */
  HgmMatrix *labels;  /* regions x the corpus's labels: how many of the region's pixels have each */
  HgmMatrix *targets; /* regions x classes: the same, with each set shared out among its classes */
} HgmExample;

typedef struct {
  HgmShape shape;
  guint n_examples;
  HgmExample *examples;
} HgmExamples;

/* The class of most of the region's pixels, or HGM_UNLABELLED if under half have a label. */
guint hgm_example_majority(const HgmExample *example, guint region);
