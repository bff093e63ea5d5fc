/* SPDX-License-Identifier: MIT */

/* Features brought to mean 0 and deviation 1, for methods that take weighted sums of them. A
 * standard is a matrix of two rows: each feature's mean, and the inverse of its deviation. */

#pragma once

#include "base/matrix.h"

/* @rows holds the features of each region. A feature that never varies will always be 0. */
HgmMatrix *hgm_standard_new(const GPtrArray *rows, guint n_features);

/* From child @index of @learned, where hgm_pack_matrix() put it. */
HgmMatrix *hgm_standard_unpack(GVariant *learned, gsize index, guint n_features, GError **error);

/* Fills @vector with a 1 and then the features, cut off a few deviations from the mean. */
void hgm_standardise(const HgmMatrix *standard, const float *features, float *vector);
