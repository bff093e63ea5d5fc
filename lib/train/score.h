/* SPDX-License-Identifier: MIT */

/* Scores from a confusion matrix n, whose row is the true class and column the predicted one:
 *
 *   pixel accuracy = Σc n(c,c) / Σc row(c)
 *   accuracy(c)    = n(c,c) / row(c)
 *   IoU(c)         = n(c,c) / (row(c) + column(c) - n(c,c))
 *
 * Means are over the classes that have true pixels. All figures are per cent. */

#pragma once

#include "hgm/classes.h"

/* The column of predictions that are no class of the dataset. */
#define HGM_OTHER HGM_MAX_CLASSES

typedef struct {
  guint64 counts[HGM_MAX_CLASSES][HGM_OTHER + 1];
} HgmConfusion;

typedef struct {
  guint8 rows[256];                /* of each true class; past the last row to leave it out */
  guint8 columns[HGM_MAX_CLASSES]; /* of each predicted class */
} HgmMatching;

void hgm_confusion_count(HgmConfusion *confusion, const HgmMatching *matching, const guint8 *truth,
                         const guint8 *predicted, gsize n_pixels);
void hgm_confusion_add(HgmConfusion *sum, const HgmConfusion *confusion);

typedef struct {
  guint64 n_pixels;
  double pixel_accuracy, class_accuracy, mean_iou;
  struct {
    guint64 n_pixels; /* the class has no figures if this is 0 */
    double accuracy, iou;
  } classes[HGM_MAX_CLASSES];
} HgmScores;

HGM_API void hgm_confusion_score(const HgmConfusion *confusion, HgmScores *scores);

#define HGM_CONFIDENCE_BINS 10

typedef struct {
  guint64 n_pixels, n_right;
  double confidence; /* summed over the pixels */
} HgmConfidenceBin;

/* How often labels are right, by their confidence, in bins of equal width. */
typedef struct {
  HgmConfidenceBin bins[HGM_CONFIDENCE_BINS];
} HgmReliability;

static inline void hgm_reliability_count(HgmReliability *reliability, float confidence,
                                         gboolean right) {
  HgmConfidenceBin *bin =
      &reliability->bins[MIN((guint)(confidence * HGM_CONFIDENCE_BINS), HGM_CONFIDENCE_BINS - 1)];
  bin->n_pixels++;
  bin->n_right += right;
  bin->confidence += confidence;
}

void hgm_reliability_add(HgmReliability *sum, const HgmReliability *reliability);

/* The expected calibration error: how many points a bin's mean confidence is from its accuracy, on
 * average over the pixels. */
HGM_API double hgm_reliability_error(const HgmReliability *reliability);
