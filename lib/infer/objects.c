/* SPDX-License-Identifier: MIT */

/* An object takes the id of a known one of its class, best claim first. A claim is the share that
 * the two have in common: of their regions, through the links, plus of their boxes. An object that
 * goes missing is remembered for a few scenes, so a label that drops out briefly keeps its id. */

#include "infer/objects.h"

#include <string.h>

#include "base/disjoint-sets.h"

#define MEMORY_SCENES 8
#define NOT_AN_OBJECT G_MAXUINT32

typedef struct {
  HgmBlob blob;
  guint scenes_missing;
} Known;

typedef struct {
  guint32 blob, known;
  float strength;
} Claim;

void hgm_object_memory_clear(HgmObjectMemory *memory) {
  g_clear_pointer(&memory->known, g_array_unref);
  g_clear_pointer(&memory->known_of_region, g_free);
}

static void add_region(HgmBlob *blob, const HgmRegion *region, float confidence) {
  blob->area += region->area;
  blob->confidence += (confidence - blob->confidence) * (float)region->area / (float)blob->area;
  blob->left = MIN(blob->left, region->left);
  blob->right = MAX(blob->right, region->right);
  blob->bottom = MAX(blob->bottom, region->bottom);
}

/* Regions are numbered by their first pixels, so a blob's first region holds its first pixel. */
static HgmBlob start_blob(const HgmHierarchy *h, guint region, guint8 label) {
  const HgmRegion *first = &h->regions[region];
  guint16 x = first->left;
  while (h->ids[(gsize)first->top * h->width + x] != region)
    x++;
  return (HgmBlob){.left = x, .top = first->top, .first_x = x, .label = label};
}

/* Returns each region's blob. */
static guint32 *connect(const HgmHierarchy *h, HgmLabelling *labelling, HgmWorkspace *workspace) {
  const guint n_regions = h->first_region[1];
  guint32 *sets = hgm_sets_new(n_regions, workspace);
  for (const HgmBorder *border = h->borders; border < h->borders + h->first_border[1]; border++)
    if (labelling->labels[border->a] == labelling->labels[border->b])
      hgm_sets_join(sets, border->a, border->b);
  const guint n_sets = hgm_sets_number(sets, n_regions);

  HgmBlob *blobs = labelling->blobs = g_new0(HgmBlob, n_sets);
  for (guint i = 0; i < n_regions; i++) {
    if (blobs[sets[i]].area == 0)
      blobs[sets[i]] = start_blob(h, i, labelling->labels[i]);
    add_region(&blobs[sets[i]], &h->regions[i], labelling->confidences[i]);
  }

  guint32 *blob_of_set = hgm_scratch(workspace, guint32, n_sets);
  for (guint i = 0; i < n_sets; i++) {
    blob_of_set[i] = blobs[i].area >= HGM_MIN_OBJECT_AREA ? labelling->n_blobs++ : NOT_AN_OBJECT;
    if (blob_of_set[i] != NOT_AN_OBJECT)
      blobs[blob_of_set[i]] = blobs[i];
  }
  guint32 *blob_of_region = g_new(guint32, n_regions);
  for (guint i = 0; i < n_regions; i++)
    blob_of_region[i] = blob_of_set[sets[i]];
  return blob_of_region;
}

/* Intersection over union of the boxes, each grown a little so that a thin one may move. */
static float box_overlap(const HgmBlob *a, const HgmBlob *b) {
  const int margin = 12;
  const int width = MIN(a->right, b->right) - MAX(a->left, b->left) + margin;
  const int height = MIN(a->bottom, b->bottom) - MAX(a->top, b->top) + margin;
  if (width <= 0 || height <= 0)
    return 0;
  const int both = (a->right - a->left + margin) * (a->bottom - a->top + margin) +
                   (b->right - b->left + margin) * (b->bottom - b->top + margin);
  return (float)(width * height) / (float)(both - width * height);
}

static int strongest_first(const void *a, const void *b) {
  const Claim *first = a, *second = b;
  if (first->strength != second->strength)
    return first->strength > second->strength ? -1 : 1;
  return first->blob != second->blob
             ? (first->blob < second->blob ? -1 : 1)
             : (first->known > second->known) - (first->known < second->known);
}

/* For each blob, its regions as a list: the first, then through @next. */
static const guint32 *list_regions(const guint32 *blob_of_region, guint n_regions, guint n_blobs,
                                   guint32 *next, HgmWorkspace *workspace) {
  guint32 *first = memset(hgm_scratch(workspace, guint32, n_blobs), 0xff, n_blobs * sizeof *first);
  for (guint i = 0; i < n_regions; i++)
    if (blob_of_region[i] != NOT_AN_OBJECT) {
      next[i] = first[blob_of_region[i]];
      first[blob_of_region[i]] = i;
    }
  return first;
}

static GArray *make_claims(const HgmObjectMemory *memory, const HgmHierarchy *h,
                           const HgmLinks *links, const HgmLabelling *labelling,
                           const guint32 *blob_of_region, HgmWorkspace *workspace) {
  const Known *known = (const Known *)memory->known->data;
  guint32 *next = hgm_scratch(workspace, guint32, links->n_regions);
  const guint32 *first =
      list_regions(blob_of_region, links->n_regions, labelling->n_blobs, next, workspace);
  guint32 *shared = hgm_scratch0(workspace, guint32, memory->known->len);
  GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
  for (guint b = 0; b < labelling->n_blobs; b++) {
    const HgmBlob *blob = &labelling->blobs[b];
    for (guint32 i = first[b]; i != HGM_NO_REGION; i = next[i])
      if (links->to[i].region != HGM_NO_REGION &&
          memory->known_of_region[links->to[i].region] != NOT_AN_OBJECT)
        shared[memory->known_of_region[links->to[i].region]] += h->regions[i].area;
    for (guint k = 0; k < memory->known->len; k++) {
      if (known[k].blob.label == blob->label) {
        const float regions = (float)shared[k] / (float)MAX(blob->area, known[k].blob.area);
        const float strength = (regions + box_overlap(blob, &known[k].blob)) /
                               (known[k].scenes_missing > 0 ? 2.0F : 1.0F);
        if (strength > 0.1F)
          g_array_append_val(claims, ((Claim){b, k, strength}));
      }
      shared[k] = 0;
    }
  }
  g_array_sort(claims, strongest_first);
  return claims;
}

/* A known object whose id has been passed on is left with none. */
static void settle(GArray *claims, GArray *known, HgmBlob *blobs) {
  for (guint i = 0; i < claims->len; i++) {
    const Claim *claim = &g_array_index(claims, Claim, i);
    HgmBlob *old = &g_array_index(known, Known, claim->known).blob;
    if (blobs[claim->blob].id == 0) {
      blobs[claim->blob].id = old->id;
      old->id = 0;
    }
  }
}

void hgm_find_objects(HgmObjectMemory *memory, const HgmHierarchy *hierarchy, const HgmLinks *links,
                      HgmLabelling *labelling, HgmWorkspace *workspace) {
  guint32 *blob_of_region = connect(hierarchy, labelling, workspace);
  if (links) {
    g_autoptr(GArray) claims =
        make_claims(memory, hierarchy, links, labelling, blob_of_region, workspace);
    settle(claims, memory->known, labelling->blobs);
  }

  GArray *known = g_array_new(FALSE, FALSE, sizeof(Known));
  for (guint b = 0; b < labelling->n_blobs; b++) {
    if (labelling->blobs[b].id == 0)
      labelling->blobs[b].id = ++memory->last_id;
    g_array_append_val(known, (Known){labelling->blobs[b]});
  }
  for (guint k = 0; links && k < memory->known->len; k++) {
    Known old = g_array_index(memory->known, Known, k);
    if (old.blob.id != 0 && ++old.scenes_missing <= MEMORY_SCENES)
      g_array_append_val(known, old);
  }
  hgm_object_memory_clear(memory);
  memory->known = known;
  memory->known_of_region = blob_of_region;
}
