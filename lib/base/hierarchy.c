/* SPDX-License-Identifier: MIT */

#include "base/hierarchy.h"

#include <string.h>

#include "base/pieces.h"

/* Ids are written this many at a time, and the next run overwrites the excess. */
#define FILL_STEP 16

static const HgmRegion empty_region = {
    .parent = HGM_NO_REGION, .left = G_MAXUINT16, .top = G_MAXUINT16};

static void grow_box(HgmRegion *region, guint left, guint top, guint right, guint bottom) {
  region->left = (guint16)MIN(region->left, left);
  region->top = (guint16)MIN(region->top, top);
  region->right = (guint16)MAX(region->right, right);
  region->bottom = (guint16)MAX(region->bottom, bottom);
}

/* Opens a new top level of @n empty regions, and returns the first. */
static HgmRegion *add_level(HgmHierarchy *h, guint n) {
  g_assert(h->n_levels < HGM_MAX_LEVELS);
  const guint first = h->first_region[h->n_levels++];
  h->first_region[h->n_levels] = first + n;
  h->regions = g_renew(HgmRegion, h->regions, first + n);
  for (guint i = first; i < first + n; i++)
    h->regions[i] = empty_region;
  return h->regions + first;
}

/* Gives the top level one border for each pair in @contacts, which count its regions from 0. */
static void add_borders(HgmHierarchy *h, const HgmBorder *contacts, guint n_contacts,
                        HgmWorkspace *workspace) {
  const guint level = h->n_levels - 1, first = h->first_region[level];
  const guint n_regions = h->first_region[level + 1] - first;
  guint32 *next = hgm_scratch0(workspace, guint32, n_regions + 1);
  for (guint i = 0; i < n_contacts; i++)
    next[MIN(contacts[i].a, contacts[i].b) + 1]++;
  for (guint i = 0; i < n_regions; i++)
    next[i + 1] += next[i];
  HgmBorder *sorted = hgm_scratch(workspace, HgmBorder, n_contacts);
  for (const HgmBorder *c = contacts; c < contacts + n_contacts; c++)
    sorted[next[MIN(c->a, c->b)]++] = (HgmBorder){MIN(c->a, c->b), MAX(c->a, c->b), c->length};

  /* seen[b] is the last region found to touch b, and where their border is. */
  HgmBorder *seen = hgm_scratch(workspace, HgmBorder, n_regions);
  memset(seen, 0xff, n_regions * sizeof *seen);
  guint n = 0;
  for (guint i = 0; i < n_contacts; i++) {
    const HgmBorder c = sorted[i];
    const guint32 known = -(guint32)(seen[c.b].a == c.a);
    const guint32 at = (seen[c.b].b & known) | (n & ~known);
    seen[c.b] = (HgmBorder){c.a, at, (seen[c.b].length & known) + c.length};
    sorted[at] = (HgmBorder){first + c.a, first + c.b, seen[c.b].length};
    n += !known;
  }
  h->first_border[level + 1] = h->first_border[level] + n;
  h->borders = g_renew(HgmBorder, h->borders, h->first_border[level + 1] + 1);
  memcpy(h->borders + h->first_border[level], sorted, n * sizeof *sorted);
}

/* Writes the runs of the pieces' @row, joining those that now continue each other. Returns their
 * number. */
static guint take_runs(const HgmPieces *pieces, guint row, HgmRun *runs) {
  guint n = 0;
  guint32 last = HGM_NO_REGION;
  for (guint i = pieces->first_run[row], end = pieces->first_run[row + 1], start = 0, x = 0;
       i < end; i++) {
    const guint32 region = pieces->piece_of_run[i];
    n += region != last;
    start = region != last ? x : start;
    x = pieces->run_ends[i];
    runs[n - 1] = (HgmRun){(guint16)start, (guint16)x, (guint16)region};
    last = region;
  }
  return n;
}

typedef struct {
  guint64 x, y; /* twice the sums of the pixels' centres */
} Moment;

/* Adds the band of the pieces' @index-th row: its runs, its ids, and its part of the regions. */
static void add_band(HgmHierarchy *h, const HgmPieces *pieces, guint index, Moment *moments) {
  const guint band = h->band, y = index * band;
  HgmRun *runs = h->runs + h->first_run[y];
  HgmRegion *regions = h->regions;
  guint16 *ids = h->ids + (gsize)y * h->width;
  const gsize n_runs = take_runs(pieces, index, runs);
  for (gsize i = 0; i < n_runs; i++) {
    const HgmRun run = runs[i];
    const guint area = band * (run.end - run.start);
    for (gsize x = run.start; x < run.end; x += FILL_STEP)
      for (gsize k = 0; k < FILL_STEP; k++)
        ids[x + k] = run.region;
    grow_box(&regions[run.region], run.start, y, run.end, y + band);
    moments[run.region].x += area * (run.start + run.end);
    moments[run.region].y += area * (2 * y + band);
  }
  for (gsize row = 1; row < band; row++) {
    memcpy(runs + row * n_runs, runs, n_runs * sizeof *runs);
    memcpy(ids + row * h->width, ids, h->width * sizeof *ids);
  }
  for (guint row = y; row < y + band; row++)
    h->first_run[row + 1] = h->first_run[row] + n_runs;
}

static void add_finest_level(HgmHierarchy *h, const HgmPieces *pieces, HgmWorkspace *workspace) {
  Moment *moments = hgm_scratch0(workspace, Moment, pieces->n_pieces);
  HgmRegion *regions = add_level(h, pieces->n_pieces);
  h->ids = g_new(guint16, (gsize)h->width * h->height + HGM_ALIGNMENT);
  h->runs = g_new(HgmRun, (gsize)pieces->n_runs * h->band);
  h->first_run = g_new0(guint32, h->height + 1);
  for (guint index = 0; index * h->band < h->height; index++)
    add_band(h, pieces, index, moments);

  for (guint i = 0; i < pieces->n_pieces; i++) {
    const float area = (float)(regions[i].area = pieces->pieces[i].area);
    regions[i].x = (float)moments[i].x / (2 * area);
    regions[i].y = (float)moments[i].y / (2 * area);
    for (guint plane = 0; plane < 3; plane++)
      regions[i].colour[plane] = (float)pieces->pieces[i].colour[plane] / area;
  }
}

HgmHierarchy *hgm_hierarchy_new(const HgmImage *image, const guint32 *ids, guint min_area,
                                HgmWorkspace *workspace) {
  return hgm_hierarchy_new_banded(image, ids, 1, min_area, workspace);
}

HgmHierarchy *hgm_hierarchy_new_banded(const HgmImage *image, const guint32 *ids, guint band,
                                       guint min_area, HgmWorkspace *workspace) {
  g_assert(image->height % band == 0);
  const HgmPieces pieces = hgm_pieces_find(image, ids, band, min_area, workspace);
  HgmHierarchy *hierarchy = g_atomic_rc_box_new0(HgmHierarchy);
  hierarchy->width = image->width;
  hierarchy->height = image->height;
  hierarchy->band = band;
  add_finest_level(hierarchy, &pieces, workspace);
  add_borders(hierarchy, pieces.contacts, pieces.n_contacts, workspace);
  return hierarchy;
}

static void adopt(HgmRegion *parent, const HgmRegion *child) {
  parent->area += child->area;
  const float share = (float)child->area / (float)parent->area;
  parent->x += share * (child->x - parent->x);
  parent->y += share * (child->y - parent->y);
  for (guint plane = 0; plane < 3; plane++)
    parent->colour[plane] += share * (child->colour[plane] - parent->colour[plane]);
  grow_box(parent, child->left, child->top, child->right, child->bottom);
}

void hgm_hierarchy_add_groups(HgmHierarchy *hierarchy, const guint32 *groups, guint n_groups,
                              HgmWorkspace *workspace) {
  HgmHierarchy *h = hierarchy;
  const guint level = h->n_levels - 1, first = h->first_region[level];
  const guint end = h->first_region[level + 1];
  guint32 *parents = hgm_scratch0(workspace, guint32, n_groups);
  guint n_parents = 0;
  for (guint i = first; i < end; i++) {
    guint32 *parent = &parents[groups[i - first]];
    if (*parent == 0)
      *parent = end + n_parents++;
    h->regions[i].parent = *parent;
  }
  add_level(h, n_parents);
  for (guint i = first; i < end; i++)
    adopt(&h->regions[h->regions[i].parent], &h->regions[i]);

  HgmBorder *contacts =
      hgm_scratch(workspace, HgmBorder, h->first_border[level + 1] - h->first_border[level]);
  guint n_contacts = 0;
  for (guint i = h->first_border[level]; i < h->first_border[level + 1]; i++) {
    const guint32 a = h->regions[h->borders[i].a].parent, b = h->regions[h->borders[i].b].parent;
    contacts[n_contacts] = (HgmBorder){a - end, b - end, h->borders[i].length};
    n_contacts += a != b;
  }
  add_borders(h, contacts, n_contacts, workspace);
}

void hgm_hierarchy_add_overlaps(HgmHierarchy *hierarchy, const guint32 *ids, guint n_ids,
                                HgmWorkspace *workspace) {
  const HgmHierarchy *h = hierarchy;
  const guint level = h->n_levels - 1, first = h->first_region[level];
  const guint n = h->first_region[level + 1] - first;

  /* Gather the segments under each region's pixels, and hold a vote among them. */
  guint32 *next = hgm_scratch0(workspace, guint32, n);
  for (guint i = 1; i < n; i++)
    next[i] = next[i - 1] + h->regions[first + i - 1].area;
  guint32 *ballots = hgm_scratch(workspace, guint32, (gsize)h->width * h->height);
  for (guint y = 0; y < h->height; y++)
    for (const HgmRun *run = h->runs + h->first_run[y]; run < h->runs + h->first_run[y + 1];
         run++) {
      guint32 *at = &next[hgm_hierarchy_ancestor(h, run->region, level) - first];
      memcpy(ballots + *at, ids + (gsize)y * h->width + run->start,
             (run->end - run->start) * sizeof *ids);
      *at += run->end - run->start;
    }

  guint32 *votes = hgm_scratch0(workspace, guint32, n_ids);
  guint32 *groups = hgm_scratch(workspace, guint32, n);
  for (guint i = 0, start = 0; i < n; start = next[i++]) {
    for (guint k = start, most = 0; k < next[i]; k++)
      if (++votes[ballots[k]] > most)
        most = votes[groups[i] = ballots[k]];
    for (guint k = start; k < next[i]; k++)
      votes[ballots[k]] = 0;
  }
  hgm_hierarchy_add_groups(hierarchy, groups, n_ids, workspace);
}

static void hierarchy_clear(gpointer data) {
  HgmHierarchy *hierarchy = data;
  g_free(hierarchy->ids);
  g_free(hierarchy->runs);
  g_free(hierarchy->first_run);
  g_free(hierarchy->regions);
  g_free(hierarchy->borders);
}

void hgm_hierarchy_unref(HgmHierarchy *hierarchy) {
  g_atomic_rc_box_release_full(hierarchy, hierarchy_clear);
}

void hgm_hierarchy_sum_upwards(const HgmHierarchy *hierarchy, float *table, guint stride, guint n) {
  for (gsize i = 0; i < hierarchy->first_region[hierarchy->n_levels - 1]; i++) {
    const float *restrict child = table + i * stride;
    float *restrict parent = table + (gsize)hierarchy->regions[i].parent * stride;
    for (guint k = 0; k < n; k++)
      parent[k] += child[k];
  }
}
