/* SPDX-License-Identifier: MIT */

/* Watershed of the colour gradient at three scales (Yang 2011, section 5.2.2.3).
 *
 * Each pixel drains to its lowest neighbour, and those that reach one minimum form a basin. There
 * are far more basins than the thesis has regions, and it does not say how it thins them out. Here
 * the relief is flooded, and where two lakes meet the pass is rated by the lesser of their volumes,
 *
 *     volume = (height of the pass - lowest floor) * area that drains into the lake,
 *
 * after Vachier and Meyer's extinction values. The passes rated highest remain as borders, so the
 * number of regions depends on neither the image's size nor its contrast. */

#include <string.h>

#include "base/disjoint-sets.h"
#include "segment/scale-space.h"
#include "segment/segmenter.h"

/* Where basins @a and @b meet. @rank is its height, and later its rating. */
typedef struct {
  guint32 a, b;
  guint16 rank;
} Pass;

typedef struct {
  guint32 area;
  guint16 floor;
} Lake;

typedef enum {
  STAY,
  UP,
  LEFT,
  RIGHT,
  DOWN,
} Direction;

/* Of two pixels at one height the earlier counts as lower, so water never runs in a circle. */
static inline guint8 steepest(guint16 here, guint16 up, guint16 left, guint16 right, guint16 down) {
  const guint16 before = MIN(up, left), after = MIN(right, down);
  const guint8 backwards = up <= left ? UP : LEFT, forwards = right <= down ? RIGHT : DOWN;
  return after < MIN(here, before) ? forwards : before <= here ? backwards : STAY;
}

static guint8 *drain(const guint16 *relief, guint width, guint height, HgmWorkspace *workspace) {
  guint8 *directions = hgm_scratch(workspace, guint8, width * height);
  guint16 *wall = hgm_scratch(workspace, guint16, width);
  memset(wall, 0xff, width * sizeof *wall);
  for (gsize y = 0; y < height; y++) {
    const guint16 *row = relief + y * width;
    const guint16 *up = y > 0 ? row - width : wall, *down = y + 1 < height ? row + width : wall;
    guint8 *out = directions + y * width;
    const gsize last = width - 1;
    out[0] = steepest(row[0], up[0], G_MAXUINT16, row[1], down[0]);
#pragma omp simd
    for (gsize x = 1; x < last; x++)
      out[x] = steepest(row[x], up[x], row[x - 1], row[x + 1], down[x]);
    out[last] = steepest(row[last], up[last], row[last - 1], G_MAXUINT16, down[last]);
  }
  return directions;
}

static HgmSegments find_basins(const guint16 *relief, guint width, guint height,
                               HgmWorkspace *workspace) {
  const gsize area = (gsize)width * height;
  const guint8 *directions = drain(relief, width, height, workspace);
  guint8 *ties = hgm_scratch(workspace, guint8, area);
  ties[0] = 0;
  for (gsize i = 1; i < area; i++)
    ties[i] = ((directions[i] == LEFT) | (directions[i - 1] == RIGHT)) * HGM_TIE_LEFT;
  for (gsize i = width; i < area; i++)
    ties[i] |= ((directions[i] == UP) | (directions[i - width] == DOWN)) * HGM_TIE_UP;
  return hgm_segments_connect(ties, width, height, workspace);
}

/* A stable counting sort. */
static Pass *sort_by_rank(const Pass *passes, guint n, HgmWorkspace *workspace) {
  guint highest = 0;
  for (guint i = 0; i < n; i++)
    highest = MAX(highest, passes[i].rank);
  guint32 *next = hgm_scratch0(workspace, guint32, highest + 2);
  for (guint i = 0; i < n; i++)
    next[passes[i].rank + 1]++;
  for (guint rank = 1; rank <= highest; rank++)
    next[rank] += next[rank - 1];

  Pass *sorted = hgm_scratch(workspace, Pass, n);
  for (guint i = 0; i < n; i++)
    sorted[next[passes[i].rank]++] = passes[i];
  return sorted;
}

/* From the lowest to the highest. */
static Pass *list_passes(const HgmSegments *basins, const guint16 *relief, HgmWorkspace *workspace,
                         guint *n_passes) {
  const HgmContact *contacts = hgm_segments_contacts(basins, workspace, n_passes);
  Pass *passes = hgm_scratch(workspace, Pass, *n_passes);
  for (guint i = 0; i < *n_passes; i++) {
    const guint32 a = contacts[i].a, b = contacts[i].b;
    passes[i] = (Pass){basins->ids[a], basins->ids[b], MAX(relief[a], relief[b])};
  }
  return sort_by_rank(passes, *n_passes, workspace);
}

static Lake *measure_basins(const HgmSegments *basins, const guint16 *relief,
                            HgmWorkspace *workspace) {
  Lake *lakes = hgm_scratch(workspace, Lake, basins->n_ids);
  for (guint id = 0; id < basins->n_ids; id++)
    lakes[id] = (Lake){0, G_MAXUINT16};
  for (guint i = 0, area = basins->width * basins->height; i < area; i++) {
    Lake *lake = &lakes[basins->ids[i]];
    *lake = (Lake){lake->area + 1, MIN(lake->floor, relief[i])};
  }
  return lakes;
}

/* Grows with the logarithm of the lake's volume, and is 0 for an empty lake. */
static guint16 rate(Lake lake, guint16 level) {
  const union {
    float value;
    guint32 bits;
  } volume = {(float)(level - lake.floor) * (float)lake.area};
  return volume.bits >> 16;
}

/* The passes at which lakes meet, one fewer than the basins, from the least rating to the most. */
static Pass *flood(const HgmSegments *basins, const guint16 *relief, HgmWorkspace *workspace) {
  guint n_passes, n_meetings = 0;
  Pass *passes = list_passes(basins, relief, workspace, &n_passes);
  Lake *lakes = measure_basins(basins, relief, workspace);
  guint32 *sets = hgm_sets_new(basins->n_ids, workspace);
  for (guint i = 0; i < n_passes; i++) {
    const Pass pass = passes[i];
    const guint32 a = hgm_sets_find(sets, pass.a), b = hgm_sets_find(sets, pass.b);
    if (a == b)
      continue;
    const guint16 rating = MIN(rate(lakes[a], pass.rank), rate(lakes[b], pass.rank));
    const Lake both = {lakes[a].area + lakes[b].area, MIN(lakes[a].floor, lakes[b].floor)};
    passes[n_meetings++] = (Pass){pass.a, pass.b, rating};
    lakes[hgm_sets_join(sets, a, b)] = both;
  }
  return sort_by_rank(passes, n_meetings, workspace);
}

static HgmSegments cut(gconstpointer self, const HgmScale *scale, guint n_regions,
                       HgmWorkspace *workspace) {
  const guint16 *relief = hgm_scale_gradient(scale, workspace);
  HgmSegments basins = find_basins(relief, scale->width, scale->height, workspace);
  const Pass *meeting = flood(&basins, relief, workspace);

  /* An empty lake is only a piece of a plateau, so it goes however few regions are left. */
  guint32 *sets = hgm_sets_new(basins.n_ids, workspace);
  for (guint n = basins.n_ids; n > 1 && (n > n_regions || meeting->rank == 0); n--, meeting++)
    hgm_sets_join(sets, meeting->a, meeting->b);
  hgm_segments_merge(&basins, sets);
  return basins;
}

static HgmHierarchy *segment(gconstpointer self, const HgmImage *image, HgmWorkspace *workspace) {
  return hgm_cut_scales(image, self, cut, self, workspace);
}

static const HgmParam params[] = {
    {"scales", HGM_PARAM_FLOAT, offsetof(HgmScales, sigmas), "1.2, 2.5, 4", 0, 16, HGM_MAX_LEVELS},
    {"regions", HGM_PARAM_UINT, offsetof(HgmScales, n_regions), "900, 120, 15", 1, HGM_MAX_REGIONS,
     HGM_MAX_LEVELS},
    {NULL},
};

const HgmSegmenter hgm_watershed = {{"watershed", sizeof(HgmScales), params}, segment};
