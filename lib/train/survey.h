/* SPDX-License-Identifier: MIT */

/* Reading and checking every pair of a dataset, in parallel. */

#pragma once

#include "base/training.h"
#include "image/picture.h"
#include "train/dataset.h"
#include "train/truth.h"

/* Pixels of the label images. */
typedef struct {
  guint64 pixels[HGM_UNLABELLED + 1]; /* by the labelmap's class, and HGM_UNLABELLED */
  guint64 n_stray;                    /* of those unlabelled */
} HgmCensus;

typedef struct {
  HgmPicture *picture;
  HgmTruth *truth; /* upright, and of the picture's size */
} HgmLabelledPicture;

/* Clear @labelled even after a failure. */
gboolean hgm_dataset_read(const HgmDataset *dataset, guint index, HgmLabelledPicture *labelled,
                          GError **error);
void hgm_labelled_picture_clear(HgmLabelledPicture *labelled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmLabelledPicture, hgm_labelled_picture_clear)

typedef struct {
  const char *task; /* for the progress */
  /* Called on several threads at once, each with a workspace of its own. */
  gboolean (*visit)(guint index, const HgmLabelledPicture *labelled, HgmWorkspace *workspace,
                    gpointer data, GError **error);
  gpointer data;
} HgmSurvey;

/* Takes its threads and progress from @training. The error has a line for each problem of the
 * dataset: after the first, pairs are still checked but no longer visited. */
gboolean hgm_dataset_survey(const HgmDataset *dataset, const HgmSurvey *survey,
                            const HgmTraining *training, HgmCensus *census, GError **error);
