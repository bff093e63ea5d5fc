/* SPDX-License-Identifier: MIT */

#include "base/training.h"

void hgm_training_report(const HgmTraining *training, const char *task, guint done, guint total) {
  static GMutex lock;
  if (!training->progress)
    return;
  g_mutex_lock(&lock);
  training->progress(task, done, total, training->progress_data);
  g_mutex_unlock(&lock);
}

guint hgm_example_majority(const HgmExample *example, guint region) {
  const float *pixels = hgm_matrix_row(example->targets, region);
  float labelled = 0;
  for (guint c = 0; c < example->targets->n_columns; c++)
    labelled += pixels[c];
  return 2 * labelled < (float)example->scene->hierarchy->regions[region].area
             ? HGM_UNLABELLED
             : hgm_argmax(pixels, example->targets->n_columns);
}
