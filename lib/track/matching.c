/* SPDX-License-Identifier: MIT */

#include "track/matching.h"

/* A site's chosen shift, in the terms that its neighbours add up. All zero for NULL. */
typedef float Moments __attribute__((vector_size(16)));
enum {
  COUNT,
  X,
  Y,
  SQUARE
};

static Moments moments_of(const HgmMatchSite *site) {
  if (site->choice == HGM_NULL_MATCH)
    return (Moments){0};
  const HgmShift s = site->candidates[site->choice].shift;
  return (Moments){1, s.x, s.y, s.x * s.x + s.y * s.y};
}

/* The best label for @site, given the summed moments of its neighbours. An unmatched neighbour
 * costs v20 whatever the choice, and so is left out. */
static guint choose(const HgmMatching *matching, const HgmMatchSite *site, Moments around) {
  const float precision = 1 / (2 * matching->offset_variance);
  float least = matching->null_site + matching->null_pair * around[COUNT];
  guint best = HGM_NULL_MATCH;
  for (guint k = 0; k < HGM_N_CANDIDATES; k++) {
    const HgmShift s = site->candidates[k].shift;
    const float squares = around[COUNT] * (s.x * s.x + s.y * s.y) -
                          2 * (s.x * around[X] + s.y * around[Y]) + around[SQUARE];
    const float cost = site->candidates[k].cost + precision * squares;
    best = cost < least ? k : best;
    least = MIN(cost, least);
  }
  return best;
}

void hgm_matching_solve(const HgmMatching *matching, guint n_sweeps, HgmWorkspace *workspace) {
  const HgmBorder *pairs = matching->pairs, *end = pairs + matching->n_pairs;
  Moments *own = hgm_scratch(workspace, Moments, matching->n_sites);
  Moments *around = hgm_scratch0(workspace, Moments, matching->n_sites);
  for (guint i = 0; i < matching->n_sites; i++) {
    matching->sites[i].choice = choose(matching, &matching->sites[i], (Moments){0});
    own[i] = moments_of(&matching->sites[i]);
  }

  /* Pairs are in order of their lower site. So a site first collects its higher neighbours as they
   * stand, and once it has chosen, it hands its own choice on to them. */
  for (guint sweep = 0; sweep < n_sweeps; sweep++) {
    for (const HgmBorder *pair = pairs; pair < end; pair++)
      around[pair->a] += own[pair->b];
    const HgmBorder *pair = pairs;
    for (guint i = 0; i < matching->n_sites; i++) {
      matching->sites[i].choice = choose(matching, &matching->sites[i], around[i]);
      own[i] = moments_of(&matching->sites[i]);
      around[i] = (Moments){0};
      for (; pair < end && pair->a == i; pair++)
        around[pair->b] += own[i];
    }
  }
}
