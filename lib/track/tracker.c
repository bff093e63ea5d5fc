/* SPDX-License-Identifier: MIT */

/* A region's candidates lie around the point that the coarse motion leads to. Its properties are
 * its colour and its distance from that point.
 *
 * The variances are learned from the video as it plays: each is a running mean of the squared
 * differences of the matches made, so a noisy camera or a fast drive loosens them. */

#include "track/tracker.h"

#include <math.h>
#include <string.h>

#include "track/matching.h"

#define RADIUS 4 /* at which candidates are picked, in pixels */
#define NULL_SITE 12.0F
#define NULL_PAIR 4.5F
#define LEARNING_RATE 0.2F

typedef struct {
  float colour, position, offset; /* for each channel or axis */
} Variances;

static const Variances first_variances = {60, 9, 18};
static const Variances least_variances = {25, 4, 12};
static const Variances most_variances = {400, 25, 50};

struct _HgmTracker {
  HgmScene *last; /* with no more than its regions */
  HgmThumbnail *thumbnail;
  Variances variances;
};

HgmTracker *hgm_tracker_new(void) {
  return g_new0(HgmTracker, 1);
}

static void forget(HgmTracker *tracker) {
  g_clear_pointer(&tracker->last, hgm_scene_unref);
  g_clear_pointer(&tracker->thumbnail, g_free);
}

void hgm_tracker_free(HgmTracker *tracker) {
  forget(tracker);
  g_free(tracker);
}

static inline float shift_squares(HgmShift a, HgmShift b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static void find_candidates(const HgmTracker *tracker, const HgmHierarchy *h, guint index,
                            HgmShift expected, HgmMatchSite *site) {
  static const int around[HGM_N_CANDIDATES][2] = {
      {0, 0}, {-RADIUS, 0}, {RADIUS, 0}, {0, -RADIUS}, {0, RADIUS}};
  const HgmHierarchy *last = tracker->last->hierarchy;
  const HgmRegion *region = &h->regions[index];
  const int middle_x = (int)hgm_hierarchy_inner_x(h, index) + (int)lrintf(expected.x);
  const int middle_y = (int)region->y + (int)lrintf(expected.y);
  const float per_colour = 0.5F / tracker->variances.colour;
  const float per_position = 0.5F / tracker->variances.position;
  for (guint k = 0; k < HGM_N_CANDIDATES; k++) {
    const int x = CLAMP(middle_x + around[k][0], 0, (int)last->width - 1);
    const int y = CLAMP(middle_y + around[k][1], 0, (int)last->height - 1);
    const guint32 id = last->ids[(gsize)y * last->width + (gsize)x];
    const HgmRegion *other = &last->regions[id];
    const HgmShift shift = {other->x - region->x, other->y - region->y};
    site->candidates[k] = (HgmCandidate){id,
                                         per_colour * hgm_colour_squares(region, other) +
                                             per_position * shift_squares(shift, expected),
                                         shift};
  }
}

static const HgmCandidate *match_of(const HgmMatchSite *site) {
  return site->choice == HGM_NULL_MATCH ? NULL : &site->candidates[site->choice];
}

static void follow(float *variance, float squares, guint n, float least, float most) {
  if (n > 0)
    *variance += LEARNING_RATE * (CLAMP(squares / (float)n, least, most) - *variance);
}

static void learn_variances(HgmTracker *tracker, const HgmRegion *regions,
                            const HgmMatching *matching, const HgmShift *expected) {
  Variances sums = {0};
  guint n_sites = 0, n_pairs = 0;
  for (guint i = 0; i < matching->n_sites; i++) {
    const HgmCandidate *match = match_of(&matching->sites[i]);
    if (!match)
      continue;
    sums.colour +=
        hgm_colour_squares(&regions[i], &tracker->last->hierarchy->regions[match->region]);
    sums.position += shift_squares(match->shift, expected[i]);
    n_sites++;
  }
  for (guint i = 0; i < matching->n_pairs; i += 7) { /* a sample is enough */
    const HgmCandidate *a = match_of(&matching->sites[matching->pairs[i].a]);
    const HgmCandidate *b = match_of(&matching->sites[matching->pairs[i].b]);
    sums.offset += a && b ? shift_squares(a->shift, b->shift) : 0;
    n_pairs += a && b;
  }
  Variances *v = &tracker->variances;
  follow(&v->colour, sums.colour, 3 * n_sites, least_variances.colour, most_variances.colour);
  follow(&v->position, sums.position, 2 * n_sites, least_variances.position,
         most_variances.position);
  follow(&v->offset, sums.offset, 2 * n_pairs, least_variances.offset, most_variances.offset);
}

static void match(HgmTracker *tracker, const HgmHierarchy *h, const HgmMotion *motion,
                  HgmLinks *links, HgmWorkspace *workspace) {
  const guint n = links->n_regions;
  HgmShift *expected = hgm_scratch(workspace, HgmShift, n);
  const HgmMatching matching = {.sites = hgm_scratch(workspace, HgmMatchSite, n),
                                .n_sites = n,
                                .pairs = h->borders,
                                .n_pairs = h->first_border[1],
                                .null_site = NULL_SITE,
                                .null_pair = NULL_PAIR,
                                .offset_variance = tracker->variances.offset};
  for (guint i = 0; i < n; i++) {
    expected[i] = hgm_motion_at(motion, h->regions[i].x, h->regions[i].y);
    find_candidates(tracker, h, i, expected[i], &matching.sites[i]);
  }
  hgm_matching_solve(&matching, 1, workspace);

  links->previous = tracker->last->serial;
  for (guint i = 0; i < n; i++) {
    const HgmCandidate *chosen = match_of(&matching.sites[i]);
    links->to[i].x = (gint16)lrintf(expected[i].x);
    links->to[i].y = (gint16)lrintf(expected[i].y);
    if (chosen) {
      links->to[i].region = chosen->region;
      links->to[i].strength = 1 / (1 + chosen->cost * chosen->cost / (4 * NULL_SITE * NULL_SITE));
    }
  }
  learn_variances(tracker, h->regions, &matching, expected);
}

HgmLinks *hgm_tracker_link(HgmTracker *tracker, const HgmScene *scene, HgmWorkspace *workspace) {
  const guint n = scene->hierarchy->first_region[1];
  HgmLinks *links = g_atomic_rc_box_alloc0(sizeof *links + n * sizeof *links->to);
  links->n_regions = n;
  for (guint i = 0; i < n; i++)
    links->to[i].region = HGM_NO_REGION;

  HgmThumbnail *thumbnail = hgm_thumbnail_new(scene->image, workspace);
  const HgmScene *last = tracker->last;
  HgmMotion motion = {.is_cut = TRUE};
  if (last && last->model == scene->model &&
      memcmp(&last->geometry, &scene->geometry, sizeof scene->geometry) == 0)
    motion = hgm_motion_estimate(tracker->thumbnail, thumbnail, workspace);
  if (motion.is_cut)
    tracker->variances = first_variances;
  else
    match(tracker, scene->hierarchy, &motion, links, workspace);

  forget(tracker);
  tracker->last = hgm_scene_derive(scene, HGM_PART_FEATURES);
  tracker->thumbnail = thumbnail;
  return links;
}
