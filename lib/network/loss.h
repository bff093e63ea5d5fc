/* SPDX-License-Identifier: MIT */

/* The loss of a pixel with label l, where the network says p, is
 *
 *     -w(l) (log sum_c a(l, c) p(c) - k log q).
 *
 * a is 1 for the classes of the label's set and 0 for the rest, except that a class which the
 * pixel's dataset never labels gets a little: a facade set paints `building` over the pole in front
 * of it. w favours the labels that are rare in their dataset.
 *
 * q is the probability of all but the excused classes that the dataset never labels, and k is near
 * 1. Finding a person whom a facade set painted over then costs little, and gains nothing. Without
 * this the network learns to overlook the people in such pictures, and in all that look like them.
 */

#pragma once

#include "base/corpus.h"

typedef struct {
  guint n_classes;
  float weights[HGM_MAX_LABELS];
  float allowed[HGM_MAX_LABELS][HGM_MAX_CLASSES];  /* a */
  float competes[HGM_MAX_LABELS][HGM_MAX_CLASSES]; /* 1 for the classes of q */
} HgmLoss;

/* The loss for a dataset in which each label has its share of @shares. @excused holds a 0 or 1 for
 * each class. */
void hgm_loss_init(HgmLoss *loss, const HgmCorpus *corpus, const float *shares,
                   const guint8 *excused);

/* The mean loss over @sample of @logits, which has @channels values for each cell of @scale x
 * @scale pixels. Writes its gradient to @d_logits. */
double hgm_loss_evaluate(const HgmLoss *loss, const HgmSample *sample, guint scale, guint channels,
                         const float *logits, float *d_logits);
