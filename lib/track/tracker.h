/* SPDX-License-Identifier: MIT */

/* Links each scene's finest regions to those of the scene before. A tracker starts afresh by itself
 * at a cut, and when the model or the geometry changes. After a seek or a flush, make a new one. */

#pragma once

#include "base/scene.h"

typedef struct _HgmTracker HgmTracker;

HGM_API HgmTracker *hgm_tracker_new(void);
HGM_API void hgm_tracker_free(HgmTracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmTracker, hgm_tracker_free)

HgmLinks *hgm_tracker_link(HgmTracker *tracker, const HgmScene *scene, HgmWorkspace *workspace);
