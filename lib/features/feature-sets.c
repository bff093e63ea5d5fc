/* SPDX-License-Identifier: MIT */

#include "features/feature-set.h"

extern const HgmFeatureSet hgm_basic_features;
extern const HgmFeatureSet hgm_colour_features;
extern const HgmFeatureSet hgm_peucker_features;
extern const HgmFeatureSet hgm_walsh_features;
extern const HgmFeatureSet hgm_sift_features;
extern const HgmFeatureSet hgm_network_features;
extern const HgmFeatureSet hgm_summary_features;
extern const HgmFeatureSet hgm_filter_features;
extern const HgmFeatureSet hgm_orientation_features;

const HgmFeatureSet *const hgm_feature_sets[] = {
    &hgm_basic_features,   &hgm_colour_features, &hgm_peucker_features,     &hgm_walsh_features,
    &hgm_sift_features,
#ifdef HGM_HAVE_ONEDNN
    &hgm_network_features,
#endif
    &hgm_summary_features, &hgm_filter_features, &hgm_orientation_features, NULL,
};
