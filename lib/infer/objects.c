/* SPDX-License-Identifier: MIT */

/* An object takes the id of a known one of its class, best claim first. A claim is the share that
 * the two have in common: of their regions, through the links, plus of their boxes. An object that
 * goes missing is remembered for a while, and its box moves with the picture. So one that was
 * hidden, mislabelled or joined to its neighbour gets its id back. */

#include "infer/objects.h"

#include <string.h>

#include "infer/blobs.h"

#define MEMORY_SCENES 30
#define MISSING_WEIGHT 1.6F /* of a missing object's box, as it has no regions to share */
#define LEAST_CLAIM 0.1F
#define MARGIN 4 /* that boxes are grown by, so that a thin one may move */
#define CELL 32  /* of the grid that known objects are filed in */
#define NONE HGM_NO_BLOB

typedef struct {
  float left, top, right, bottom;
} Box;

typedef struct {
  guint32 id, area;
  guint label, scenes_missing;
  Box box;
} Known;

typedef struct {
  guint32 blob, known;
  float strength;
} Claim;

/* Lists of the numbers below n: the first of each, then through @next. */
typedef struct {
  guint32 *first, *next;
} Lists;

typedef struct {
  const HgmObjectMemory *memory;
  const HgmHierarchy *hierarchy;
  const HgmLinks *links;
  Lists regions_of_blob, known_of_cell;
  guint32 *shared; /* for each known object, its area in the blob at hand */
  GArray *claims;
} Court;

void hgm_object_memory_clear(HgmObjectMemory *memory) {
  g_clear_pointer(&memory->known, g_array_unref);
  g_clear_pointer(&memory->known_of_region, g_free);
}

static Lists make_lists(const guint32 *list_of, guint n, guint n_lists, HgmWorkspace *workspace) {
  const Lists lists = {hgm_scratch(workspace, guint32, n_lists),
                       hgm_scratch(workspace, guint32, n)};
  memset(lists.first, 0xff, n_lists * sizeof *lists.first);
  for (guint i = 0; i < n; i++) {
    if (list_of[i] != NONE) {
      lists.next[i] = lists.first[list_of[i]];
      lists.first[list_of[i]] = i;
    }
  }
  return lists;
}

static guint inside(float place, guint length) {
  return (guint)CLAMP(place, 0, (float)length - 1);
}

static guint n_cells(guint length) {
  return (length + CELL - 1) / CELL;
}

/* Each side moves as the region at its middle did. */
static void move_box(Box *box, const HgmHierarchy *h, const HgmLinks *links) {
  const guint x = inside((box->left + box->right) / 2, h->width);
  const guint16 *row = h->ids + (gsize)inside((box->top + box->bottom) / 2, h->height) * h->width;
  box->left -= links->to[row[inside(box->left, h->width)]].x;
  box->right -= links->to[row[inside(box->right - 1, h->width)]].x;
  box->top -= links->to[h->ids[inside(box->top, h->height) * h->width + x]].y;
  box->bottom -= links->to[h->ids[inside(box->bottom - 1, h->height) * h->width + x]].y;
  box->right = MAX(box->right, box->left + 1);
  box->bottom = MAX(box->bottom, box->top + 1);
}

/* Moves the known objects on to this scene, and files each under the cell of its centre. */
static Lists move_known(GArray *known, const HgmHierarchy *h, const HgmLinks *links,
                        HgmWorkspace *workspace) {
  guint32 *cells = hgm_scratch(workspace, guint32, known->len);
  for (guint k = 0; k < known->len; k++) {
    Box *box = &g_array_index(known, Known, k).box;
    move_box(box, h, links);
    cells[k] = inside((box->top + box->bottom) / 2, h->height) / CELL * n_cells(h->width) +
               inside((box->left + box->right) / 2, h->width) / CELL;
  }
  return make_lists(cells, known->len, n_cells(h->width) * n_cells(h->height), workspace);
}

static Box box_of(const HgmBlob *blob) {
  return (Box){blob->left, blob->top, blob->right, blob->bottom};
}

static float grown_area(Box box) {
  return MAX(box.right - box.left + 2 * MARGIN, 0) * MAX(box.bottom - box.top + 2 * MARGIN, 0);
}

/* Intersection over union. */
static float overlap(Box a, Box b) {
  const float both = grown_area((Box){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                                      MIN(a.bottom, b.bottom)});
  return both / (grown_area(a) + grown_area(b) - both);
}

/* A second call for the same pair makes a weaker claim, which does no harm. */
static void claim(const Court *court, const HgmBlob *blob, guint b, guint k) {
  const Known *known = &g_array_index(court->memory->known, Known, k);
  const float regions = (float)court->shared[k] / (float)MAX(blob->area, known->area);
  court->shared[k] = 0;
  if (known->label != blob->label)
    return;
  const float strength =
      regions + overlap(box_of(blob), known->box) * (known->scenes_missing ? MISSING_WEIGHT : 1);
  if (strength > LEAST_CLAIM)
    g_array_append_vals(court->claims, &(Claim){b, k, strength}, 1);
}

static guint32 known_behind(const Court *court, guint region) {
  const guint32 match = court->links->to[region].region;
  return match == HGM_NO_REGION ? NONE : court->memory->known_of_region[match];
}

static void claim_by_regions(const Court *court, const HgmBlob *blob, guint b) {
  const Lists *lists = &court->regions_of_blob;
  for (guint32 i = lists->first[b]; i != NONE; i = lists->next[i])
    if (known_behind(court, i) != NONE)
      court->shared[known_behind(court, i)] += court->hierarchy->regions[i].area;
  for (guint32 i = lists->first[b]; i != NONE; i = lists->next[i])
    if (known_behind(court, i) != NONE && court->shared[known_behind(court, i)] > 0)
      claim(court, blob, b, known_behind(court, i));
}

static void claim_by_box(const Court *court, const HgmBlob *blob, guint b) {
  const guint width = court->hierarchy->width, height = court->hierarchy->height;
  const Lists *lists = &court->known_of_cell;
  const float reach = 4 * MARGIN;
  for (guint y = inside(blob->top - reach, height) / CELL;
       y <= inside(blob->bottom + reach, height) / CELL; y++)
    for (guint x = inside(blob->left - reach, width) / CELL;
         x <= inside(blob->right + reach, width) / CELL; x++)
      for (guint32 k = lists->first[y * n_cells(width) + x]; k != NONE; k = lists->next[k])
        claim(court, blob, b, k);
}

static gint strongest_first(gconstpointer a, gconstpointer b) {
  const float first = ((const Claim *)a)->strength, second = ((const Claim *)b)->strength;
  return (first < second) - (first > second);
}

/* A known object whose id has been passed on is left with none. */
static void pass_on_ids(HgmObjectMemory *memory, const HgmHierarchy *h, const HgmLinks *links,
                        const guint32 *blob_of_region, HgmLabelling *labelling,
                        HgmWorkspace *workspace) {
  g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));
  const Court court = {.memory = memory,
                       .hierarchy = h,
                       .links = links,
                       .regions_of_blob = make_lists(blob_of_region, links->n_regions,
                                                     labelling->n_blobs, workspace),
                       .known_of_cell = move_known(memory->known, h, links, workspace),
                       .shared = hgm_scratch0(workspace, guint32, memory->known->len),
                       .claims = claims};
  for (guint b = 0; b < labelling->n_blobs; b++) {
    claim_by_regions(&court, &labelling->blobs[b], b);
    claim_by_box(&court, &labelling->blobs[b], b);
  }
  g_array_sort(claims, strongest_first);
  for (guint i = 0; i < claims->len; i++) {
    const Claim *best = &g_array_index(claims, Claim, i);
    Known *old = &g_array_index(memory->known, Known, best->known);
    if (labelling->blobs[best->blob].id == 0) {
      labelling->blobs[best->blob].id = old->id;
      old->id = 0;
    }
  }
}

void hgm_find_objects(HgmObjectMemory *memory, const HgmHierarchy *hierarchy, const HgmLinks *links,
                      HgmLabelling *labelling, HgmWorkspace *workspace) {
  guint32 *blob_of_region = hgm_find_blobs(hierarchy, labelling, workspace);
  if (links)
    pass_on_ids(memory, hierarchy, links, blob_of_region, labelling, workspace);

  GArray *known = g_array_new(FALSE, FALSE, sizeof(Known));
  for (guint b = 0; b < labelling->n_blobs; b++) {
    HgmBlob *blob = &labelling->blobs[b];
    if (blob->id == 0)
      blob->id = ++memory->last_id;
    g_array_append_vals(known, &(Known){blob->id, blob->area, blob->label, 0, box_of(blob)}, 1);
  }
  for (guint k = 0; links && k < memory->known->len; k++) {
    Known old = g_array_index(memory->known, Known, k);
    if (old.id != 0 && ++old.scenes_missing <= MEMORY_SCENES)
      g_array_append_val(known, old);
  }
  hgm_object_memory_clear(memory);
  memory->known = known;
  memory->known_of_region = blob_of_region;
}
