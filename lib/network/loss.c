/* SPDX-License-Identifier: MIT */

#include "network/loss.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"

#define PAINTED_OVER 0.1F
#define PARDON 0.85F /* k */
#define RARITY_POWER 0.3F
#define RAREST 1e-3F

void hgm_loss_init(HgmLoss *loss, const HgmCorpus *corpus, const float *shares,
                   const guint8 *excused) {
  gboolean labelled[HGM_MAX_CLASSES] = {FALSE};
  float mean_weight = 0;
  for (guint label = 0; label < corpus->n_labels; label++) {
    loss->weights[label] = powf(MAX(shares[label], RAREST), -RARITY_POWER);
    mean_weight += shares[label] * loss->weights[label];
    for (guint c = 0; c < corpus->n_classes; c++)
      labelled[c] |= shares[label] > 0 && corpus->members[label][c];
  }
  loss->n_classes = corpus->n_classes;
  for (guint label = 0; label < corpus->n_labels; label++) {
    loss->weights[label] /= MAX(mean_weight, 1);
    for (guint c = 0; c < corpus->n_classes; c++) {
      const gboolean member = corpus->members[label][c];
      loss->allowed[label][c] = member ? 1 : labelled[c] || excused[c] ? 0 : PAINTED_OVER;
      loss->competes[label][c] = member || labelled[c] || !excused[c] || shares[label] == 0;
    }
  }
}

static float add_label(const HgmLoss *loss, guint label, float share, const float *p, float *d) {
  const float *allowed = loss->allowed[label], weight = share * loss->weights[label];
  const float *competes = loss->competes[label];
  float likelihood = 1e-20F, field = 1e-20F;
  for (guint c = 0; c < loss->n_classes; c++) {
    likelihood += allowed[c] * p[c];
    field += competes[c] * p[c];
  }
  const float reward = 1 / likelihood, pardon = PARDON / field;
  for (guint c = 0; c < loss->n_classes; c++)
    d[c] += weight * p[c] * (1 - PARDON - allowed[c] * reward + competes[c] * pardon);
  return weight * (PARDON * logf(field) - logf(likelihood));
}

double hgm_loss_evaluate(const HgmLoss *loss, const HgmSample *sample, guint scale, guint channels,
                         const float *logits, float *d_logits) {
  const guint width = sample->image->width, height = sample->image->height;
  const float pixel = 1 / (float)(width * height);
  guint counts[HGM_UNLABELLED + 1] = {0};
  double total = 0;
  for (guint top = 0; top < height; top += scale)
    for (guint left = 0; left < width; left += scale, logits += channels, d_logits += channels) {
      guint8 present[HGM_UNLABELLED + 1];
      guint n_present = 0;
      for (guint y = top; y < top + scale; y++)
        for (guint x = left; x < left + scale; x++)
          if (counts[sample->truth[y * width + x]]++ == 0)
            present[n_present++] = sample->truth[y * width + x];

      float p[HGM_MAX_CLASSES];
      hgm_softmax(memcpy(p, logits, loss->n_classes * sizeof(float)), loss->n_classes);
      memset(d_logits, 0, channels * sizeof(float));
      for (guint i = 0; i < n_present; i++) {
        if (present[i] != HGM_UNLABELLED)
          total += add_label(loss, present[i], pixel * (float)counts[present[i]], p, d_logits);
        counts[present[i]] = 0;
      }
    }
  return total;
}
