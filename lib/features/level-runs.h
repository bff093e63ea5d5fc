/* SPDX-License-Identifier: MIT */

/* The shape of the regions on any level, as runs of pixels. */

#pragma once

#include "base/hierarchy.h"

/* Laid out like a hierarchy's own. Neighbouring runs differ in their region, which is counted from
 * the level's first. */
typedef struct {
  const HgmRun *runs;
  const guint32 *first_run;
} HgmLevelRuns;

void hgm_level_runs(const HgmHierarchy *hierarchy, HgmWorkspace *workspace,
                    HgmLevelRuns levels[HGM_MAX_LEVELS]);
