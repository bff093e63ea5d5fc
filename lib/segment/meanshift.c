/* SPDX-License-Identifier: MIT */

/* Mean shift segmentation at three scales (Yang 2011, section 5.2.2.4).
 *
 * After filtering, neighbouring pixels whose modes are close in colour form a segment. Then every
 * segment under a minimum size joins the neighbour nearest in mean colour. The thesis tunes its
 * parameters to a number of regions; here the minimum size grows until that number is left. */

#include "base/disjoint-sets.h"
#include "segment/meanshift-filter.h"
#include "segment/segmenter.h"

typedef struct {
  HgmScales scales;
  HgmShiftParams filter;
  float tolerance; /* between modes that merge, in CIELAB units */
  guint min_area;  /* in the image's pixels */
} MeanShift;

typedef struct {
  float colour[3]; /* the mean of its modes */
  guint32 area;
} Patch;

/* Segments as they merge. Only a root of @sets has a valid patch. */
typedef struct {
  guint32 *sets;
  Patch *patches;
  guint32 *roots;
  guint n_roots;
  HgmContact *contacts; /* between roots */
  guint n_contacts;
  guint64 *nearest; /* for each root: a squared distance in colour, over a neighbour's id */
} Mosaic;

static inline gboolean are_close(const HgmMode *a, const HgmMode *b, int squared_tolerance) {
  int sum = 0;
  for (guint c = 0; c < 3; c++)
    sum += (a->colour[c] - b->colour[c]) * (a->colour[c] - b->colour[c]);
  return sum <= squared_tolerance;
}

static HgmSegments merge_modes(const HgmMode *modes, guint width, guint height, float tolerance,
                               HgmWorkspace *workspace) {
  const int limit = (int)(tolerance * tolerance * HGM_LAB_UNIT * HGM_LAB_UNIT);
  guint8 *ties = hgm_scratch(workspace, guint8, width * height);
  for (guint y = 0, i = 0; y < height; y++)
    for (guint x = 0; x < width; x++, i++)
      ties[i] = (x > 0 && are_close(&modes[i], &modes[i - 1], limit)) * HGM_TIE_LEFT |
                (y > 0 && are_close(&modes[i], &modes[i - width], limit)) * HGM_TIE_UP;
  return hgm_segments_connect(ties, width, height, workspace);
}

static void absorb(Patch *patch, const Patch *other) {
  patch->area += other->area;
  const float share = (float)other->area / (float)patch->area;
  for (guint c = 0; c < 3; c++)
    patch->colour[c] += share * (other->colour[c] - patch->colour[c]);
}

static Mosaic new_mosaic(const HgmSegments *segments, const HgmMode *modes,
                         HgmWorkspace *workspace) {
  Mosaic mosaic = {.n_roots = segments->n_ids};
  mosaic.sets = hgm_sets_new(segments->n_ids, workspace);
  mosaic.roots = hgm_sets_new(segments->n_ids, workspace);
  mosaic.nearest = hgm_scratch(workspace, guint64, segments->n_ids);
  mosaic.patches = hgm_scratch0(workspace, Patch, segments->n_ids);
  for (guint i = 0; i < segments->width * segments->height; i++) {
    const gint16 *colour = modes[i].colour;
    absorb(&mosaic.patches[segments->ids[i]], &(Patch){{colour[0], colour[1], colour[2]}, 1});
  }

  mosaic.contacts = hgm_segments_contacts(segments, workspace, &mosaic.n_contacts);
  for (HgmContact *c = mosaic.contacts; c < mosaic.contacts + mosaic.n_contacts; c++)
    *c = (HgmContact){segments->ids[c->a], segments->ids[c->b]};
  return mosaic;
}

static void find_nearest(Mosaic *mosaic) {
  guint64 *nearest = mosaic->nearest;
  for (guint i = 0; i < mosaic->n_roots; i++)
    nearest[mosaic->roots[i]] = G_MAXUINT64;
  for (guint i = 0; i < mosaic->n_contacts; i++) {
    const guint32 a = mosaic->contacts[i].a, b = mosaic->contacts[i].b;
    float sum = 0;
    for (guint c = 0; c < 3; c++) {
      const float difference = mosaic->patches[a].colour[c] - mosaic->patches[b].colour[c];
      sum += difference * difference;
    }
    const guint64 distance = (guint64)(gint64)sum << 32;
    nearest[a] = MIN(nearest[a], distance | b);
    nearest[b] = MIN(nearest[b], distance | a);
  }
}

/* Drops the roots and contacts that merging has made void, and most repeats of a contact. */
static void tidy(Mosaic *mosaic) {
  guint32 *sets = mosaic->sets;
  guint n_roots = 0, n_contacts = 0;
  for (guint i = 0; i < mosaic->n_roots; i++) {
    const guint32 id = mosaic->roots[i];
    sets[id] = sets[sets[id]];
    mosaic->roots[n_roots] = id;
    n_roots += sets[id] == id;
  }
  guint64 recent[1024] = {0};
  for (guint i = 0; i < mosaic->n_contacts; i++) {
    const guint32 a = sets[mosaic->contacts[i].a], b = sets[mosaic->contacts[i].b];
    const guint64 pair = (guint64)MIN(a, b) << 32 | MAX(a, b);
    guint64 *slot = &recent[pair * 0x9e3779b97f4a7c15U >> 54];
    mosaic->contacts[n_contacts] = (HgmContact){a, b};
    n_contacts += (a != b) & (*slot != pair);
    *slot = pair;
  }
  mosaic->n_roots = n_roots;
  mosaic->n_contacts = n_contacts;
}

/* Each patch under @min_area joins its nearest neighbour, while more than @n_to_keep are left.
 * Returns how many merged. */
static guint absorb_small(Mosaic *mosaic, guint min_area, guint n_to_keep) {
  find_nearest(mosaic);
  guint n_merged = 0;
  for (guint i = 0; i < mosaic->n_roots && mosaic->n_roots - n_merged > n_to_keep; i++) {
    const guint32 id = mosaic->roots[i], a = hgm_sets_find(mosaic->sets, id);
    if (mosaic->patches[a].area >= min_area)
      continue;
    const guint32 b = hgm_sets_find(mosaic->sets, (guint32)mosaic->nearest[id]);
    if (a == b)
      continue;
    absorb(&mosaic->patches[MIN(a, b)], &mosaic->patches[MAX(a, b)]);
    hgm_sets_join(mosaic->sets, a, b);
    n_merged++;
  }
  tidy(mosaic);
  return n_merged;
}

static HgmSegments cut(gconstpointer data, const HgmScale *scale, guint n_regions,
                       HgmWorkspace *workspace) {
  const MeanShift *self = data;
  const HgmMode *modes = hgm_meanshift_filter(scale, &self->filter, workspace);
  HgmSegments segments =
      merge_modes(modes, scale->width, scale->height, self->tolerance, workspace);

  Mosaic mosaic = new_mosaic(&segments, modes, workspace);
  const guint min_area = self->min_area >> 2 * scale->octave;
  for (guint area = 2; mosaic.n_roots > n_regions; area += area / 3 + 1)
    absorb_small(&mosaic, area, n_regions);
  while (absorb_small(&mosaic, min_area, 1) > 0)
    continue;
  hgm_segments_merge(&segments, mosaic.sets);
  return segments;
}

static HgmHierarchy *segment(gconstpointer data, const HgmImage *image, HgmWorkspace *workspace) {
  const MeanShift *self = data;
  return hgm_cut_scales(image, &self->scales, cut, self, workspace);
}

static const HgmParam params[] = {
    {"scales", HGM_PARAM_FLOAT, offsetof(MeanShift, scales.sigmas), "0.5, 3, 8", 0, 16,
     HGM_MAX_LEVELS},
    {"regions", HGM_PARAM_UINT, offsetof(MeanShift, scales.n_regions), "500, 350, 280", 1,
     HGM_MAX_REGIONS, HGM_MAX_LEVELS},
    {"radius", HGM_PARAM_UINT, offsetof(MeanShift, filter.radius), "3", 1, HGM_MAX_SHIFT_RADIUS},
    {"range", HGM_PARAM_FLOAT, offsetof(MeanShift, filter.range), "6", 1, 100},
    {"steps", HGM_PARAM_UINT, offsetof(MeanShift, filter.max_steps), "5", 1, 20},
    {"tolerance", HGM_PARAM_FLOAT, offsetof(MeanShift, tolerance), "0.5", 0, 100},
    {"min-area", HGM_PARAM_UINT, offsetof(MeanShift, min_area), "20", 1, 1000000},
    {NULL},
};

const HgmSegmenter hgm_meanshift = {{"meanshift", sizeof(MeanShift), params}, segment};
