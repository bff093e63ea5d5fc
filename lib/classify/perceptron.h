/* SPDX-License-Identifier: MIT */

/* Two classifiers of the form P(class | x) = softmax(W phi(x)), x being the standardised features.
 *
 * In `logistic`, phi holds x and the products of its pairs (Kumar and Hebert, "Discriminative
 * Random Fields"). In `perceptron`, it holds x and a layer of rectified units, max(U x, 0). Both
 * are fitted by the cross-entropy of the regions' pixels. */

#pragma once

#include "base/descent.h"
#include "classify/classifier.h"

enum {
  HGM_PERCEPTRON_HIDDEN,
  HGM_PERCEPTRON_OUTPUT,
  HGM_PERCEPTRON_LAYERS
};

/* The `self` of both. */
typedef struct {
  guint n_paired; /* the first features, whose products join phi */
  guint n_units, n_steps;
  float decay;

  HgmMatrix *standard, *layers[HGM_PERCEPTRON_LAYERS];
} HgmPerceptron;

typedef struct {
  const HgmPerceptron *perceptron; /* with its standard */
  const HgmLessons *lessons;
} HgmPerceptronTask;

/* An HgmObjective of the layers, for an HgmPerceptronTask. */
double hgm_perceptron_loss(gconstpointer data, HgmMatrix *const *layers,
                           HgmMatrix *const *gradients, HgmRandom *random);
