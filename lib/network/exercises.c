/* SPDX-License-Identifier: MIT */

#include "network/exercises.h"

#include "network/input.h"

HgmExercises hgm_exercises_new(const HgmCorpus *corpus, const HgmPasting *pasting, guint64 seed) {
  const HgmExercises exercises = {hgm_augmenter_new(corpus, pasting),
                                  g_new(HgmLoss, corpus->n_datasets), seed};
  for (guint dataset = 0; dataset < corpus->n_datasets; dataset++) {
    float shares[HGM_MAX_LABELS];
    for (guint label = 0; label < corpus->n_labels; label++)
      shares[label] = hgm_augmenter_share(exercises.augmenter, dataset, label);
    hgm_loss_init(&exercises.losses[dataset], corpus, shares, pasting->recoloured);
  }
  return exercises;
}

void hgm_exercises_clear(HgmExercises *exercises) {
  g_clear_pointer(&exercises->augmenter, hgm_augmenter_free);
  g_clear_pointer(&exercises->losses, g_free);
}

void hgm_exercises_draw(const HgmExercises *exercises, guint64 group, guint width, guint height,
                        HgmSample samples[HGM_GROUP_SIZE], guint8 *cells) {
  HgmRandom random = hgm_random_stream(exercises->seed, group);
  for (guint i = 0; i < HGM_GROUP_SIZE; i++) {
    const float pick = ((float)i + hgm_random_uniform(&random, 0, 1)) / HGM_GROUP_SIZE;
    const HgmCrop crop = hgm_augmenter_crop(exercises->augmenter, pick, width, height, &random);
    hgm_input_pack(crop.sample.image, crop.top, crop.bottom,
                   cells + i * hgm_input_size(width, height));
    samples[i] = crop.sample;
  }
}
