/* SPDX-License-Identifier: MIT */

#include "features/level-runs.h"

static HgmLevelRuns coarsen(const HgmHierarchy *hierarchy, guint level, const HgmLevelRuns *fine,
                            HgmWorkspace *workspace) {
  const HgmRegion *children = hierarchy->regions + hierarchy->first_region[level - 1];
  HgmRun *runs = hgm_scratch(workspace, HgmRun, fine->first_run[hierarchy->height]);
  guint32 *first_run = hgm_scratch(workspace, guint32, hierarchy->height + 1);
  guint n = 0;
  for (guint y = 0; y < hierarchy->height; y++) {
    first_run[y] = n;
    for (guint i = fine->first_run[y]; i < fine->first_run[y + 1]; i++) {
      const HgmRun run = fine->runs[i];
      const guint16 parent = children[run.region].parent - hierarchy->first_region[level];
      if (n > first_run[y] && runs[n - 1].region == parent)
        runs[n - 1].end = run.end;
      else
        runs[n++] = (HgmRun){run.start, run.end, parent};
    }
  }
  first_run[hierarchy->height] = n;
  return (HgmLevelRuns){runs, first_run};
}

void hgm_level_runs(const HgmHierarchy *hierarchy, HgmWorkspace *workspace,
                    HgmLevelRuns levels[HGM_MAX_LEVELS]) {
  levels[0] = (HgmLevelRuns){hierarchy->runs, hierarchy->first_run};
  for (guint level = 1; level < hierarchy->n_levels; level++)
    levels[level] = coarsen(hierarchy, level, &levels[level - 1], workspace);
}
