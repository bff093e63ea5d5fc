/* SPDX-License-Identifier: MIT */

#include "train/score.h"

#include <math.h>

void hgm_confusion_count(HgmConfusion *confusion, const HgmMatching *matching, const guint8 *truth,
                         const guint8 *predicted, gsize n_pixels) {
  for (gsize start = 0, end = 0; start < n_pixels; start = end) {
    while (end < n_pixels && truth[end] == truth[start] && predicted[end] == predicted[start])
      end++;
    const guint row = matching->rows[truth[start]];
    if (row < HGM_MAX_CLASSES)
      confusion->counts[row][matching->columns[predicted[start]]] += end - start;
  }
}

void hgm_confusion_add(HgmConfusion *sum, const HgmConfusion *confusion) {
  for (guint row = 0; row < HGM_MAX_CLASSES; row++)
    for (guint column = 0; column <= HGM_OTHER; column++)
      sum->counts[row][column] += confusion->counts[row][column];
}

void hgm_confusion_score(const HgmConfusion *confusion, HgmScores *scores) {
  *scores = (HgmScores){0};
  guint64 all_hits = 0;
  guint n_present = 0;
  for (guint c = 0; c < HGM_MAX_CLASSES; c++) {
    const guint64 hits = confusion->counts[c][c];
    guint64 row = confusion->counts[c][HGM_OTHER], column = 0;
    for (guint k = 0; k < HGM_MAX_CLASSES; k++) {
      row += confusion->counts[c][k];
      column += confusion->counts[k][c];
    }
    if (row == 0)
      continue;
    scores->classes[c].n_pixels = row;
    scores->class_accuracy += scores->classes[c].accuracy = 100.0 * hits / row;
    scores->mean_iou += scores->classes[c].iou = 100.0 * hits / (row + column - hits);
    all_hits += hits;
    scores->n_pixels += row;
    n_present++;
  }
  scores->pixel_accuracy = 100.0 * all_hits / MAX(scores->n_pixels, 1);
  scores->class_accuracy /= MAX(n_present, 1);
  scores->mean_iou /= MAX(n_present, 1);
}

void hgm_reliability_add(HgmReliability *sum, const HgmReliability *reliability) {
  for (guint b = 0; b < HGM_CONFIDENCE_BINS; b++) {
    sum->bins[b].n_pixels += reliability->bins[b].n_pixels;
    sum->bins[b].n_right += reliability->bins[b].n_right;
    sum->bins[b].confidence += reliability->bins[b].confidence;
  }
}

double hgm_reliability_error(const HgmReliability *reliability) {
  double gap = 0;
  guint64 n_pixels = 0;
  for (guint b = 0; b < HGM_CONFIDENCE_BINS; b++) {
    gap += fabs(reliability->bins[b].confidence - (double)reliability->bins[b].n_right);
    n_pixels += reliability->bins[b].n_pixels;
  }
  return 100 * gap / MAX(n_pixels, 1);
}
