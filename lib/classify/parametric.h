/* SPDX-License-Identifier: MIT */

/* What the classifiers that take weighted sums of features have in common. */

#pragma once

#include "classify/classifier.h"

/* The standard (base/standard.h) of the lessons' features. */
HgmMatrix *hgm_lessons_standard(const HgmLessons *lessons);

/* Turns @n log-odds into scores, in place: probabilities of which none is quite zero. */
void hgm_scores_from_log_odds(float *values, guint n);
