/* SPDX-License-Identifier: MIT */

#pragma once

#include "train/truth.h"

/* Every pixel must have one of the labelmap's classes, or none. */
static inline void check_truth(const HgmTruth *truth, const HgmLabelmap *labelmap) {
  const guint n_classes = hgm_classes_get_count(hgm_labelmap_classes(labelmap));
  for (gsize i = 0; i < (gsize)truth->width * truth->height; i++)
    g_assert_true(truth->classes[i] < n_classes || truth->classes[i] == HGM_UNLABELLED);
  g_free(hgm_truth_sample(truth, 18, 16));
}
