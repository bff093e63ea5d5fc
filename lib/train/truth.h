/* SPDX-License-Identifier: MIT */

/* A picture's true classes, from a label image in any of its encodings. */

#pragma once

#include "train/labelmap.h"

typedef struct {
  guint width, height;
  guint8 *classes;   /* of the labelmap, or HGM_UNLABELLED, for each pixel */
  gsize n_stray;     /* pixels left unlabelled because their colour is a blend along a border */
  gboolean uses_255; /* whether some pixel is unlabelled by being 255 or white */
} HgmTruth;

/* All unlabelled. */
HgmTruth *hgm_truth_new(guint width, guint height);
void hgm_truth_free(HgmTruth *truth);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmTruth, hgm_truth_free)

HgmTruth *hgm_truth_from_png(GBytes *png, const HgmLabelmap *labelmap, GError **error);

/* The class under the centre of each pixel of a @width x @height image. */
guint8 *hgm_truth_sample(const HgmTruth *truth, guint width, guint height);
