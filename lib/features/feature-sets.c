/* SPDX-License-Identifier: MIT */

#include "features/feature-set.h"

extern const HgmFeatureSet hgm_summary_features;

const HgmFeatureSet *const hgm_feature_sets[] = {
    &hgm_summary_features,
    NULL,
};
