/* SPDX-License-Identifier: MIT */

/* The feature set `network`, for those who train it by other means. */

#pragma once

#include "features/feature-set.h"
#include "network/course.h"

extern const HgmFeatureSet hgm_network_features;

/* The course that the set's parameters, in @self, lay down for a model of @classes. */
gboolean hgm_network_course(gconstpointer self, const HgmClasses *classes, HgmCourse *course,
                            GError **error);
