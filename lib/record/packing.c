/* SPDX-License-Identifier: MIT */

/* Regions are stored as a map in which touching regions have different values. Its pieces are the
 * regions, in their own order, so the hierarchy is rebuilt by the code that built it, and no index
 * from the file is ever trusted. */

#include "record/packing.h"

#include <math.h>
#include <string.h>

#include "base/classes.h"
#include "base/method.h"
#include "hgm/error.h"
#include "image/analysis.h"
#include "image/blob.h"

#define OBJECT_TYPE "(uuuqqqqqy)"
#define PACKED_TYPE "((uuuuu)" HGM_CLASSES_TYPE "aya" OBJECT_TYPE "(ayayauayau))"
#define MAX_MAP_SIDE 8192
#define MAX_MAP_SIZE (HGM_MAX_ANALYSIS_SIZE + HGM_MAX_ANALYSIS_SIZE / 8) /* sides are rounded */

/* An HgmBlob lies in memory as an OBJECT_TYPE does, with the bits of its confidence as a word. */
G_STATIC_ASSERT(sizeof(HgmBlob) == 24 && G_STRUCT_OFFSET(HgmBlob, label) == 22);

enum {
  GEOMETRY,
  CLASSES,
  MAP,
  OBJECTS,
  REGIONS
};

/* The members of REGIONS. */
enum {
  SHADES,
  COLOURS,
  PARENTS,
  LABELS,
  CONFIDENCES
};

/* A pixel that equals the one above it becomes 0, and any other its value plus 1. */
static GVariant *pack_map(const guint8 *map, const HgmGeometry *geometry) {
  const gsize width = geometry->width, size = width * geometry->height;
  guint8 *restrict codes = g_malloc(size);
  for (gsize i = 0; i < width; i++)
    codes[i] = map[i] + 1;
  for (gsize i = width; i < size; i++)
    codes[i] = map[i] == map[i - width] ? 0 : map[i] + 1;
  return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, codes, size, TRUE, g_free, codes);
}

static GVariant *pack_objects(const HgmLabelling *labelling, HgmWorkspace *workspace) {
  HgmBlob *blobs = hgm_scratch0(workspace, HgmBlob, labelling->n_blobs);
  for (guint i = 0; i < labelling->n_blobs; i++) /* without the padding */
    memcpy(&blobs[i], &labelling->blobs[i], G_STRUCT_OFFSET(HgmBlob, label) + 1);
  return hgm_pack_array(OBJECT_TYPE, blobs, labelling->n_blobs, sizeof *blobs);
}

/* Each region takes the least shade that none of its later neighbours has. In a plane, shade k
 * takes a number of regions that is exponential in k, so 64 are more than enough. */
static const guint8 *shade_regions(const HgmHierarchy *h, HgmWorkspace *workspace) {
  guint8 *shades = hgm_scratch(workspace, guint8, h->first_region[1]);
  const HgmBorder *border = h->borders + h->first_border[1];
  for (guint region = h->first_region[1]; region-- > 0;) {
    guint64 taken = 0;
    for (; border > h->borders && border[-1].a == region; border--)
      taken |= G_GUINT64_CONSTANT(1) << shades[border[-1].b];
    shades[region] = (guint8)__builtin_ctzll(~taken);
  }
  guint8 *map = hgm_scratch(workspace, guint8, (gsize)h->width * h->height);
  for (gsize i = 0; i < (gsize)h->width * h->height; i++)
    map[i] = shades[h->ids[i]];
  return map;
}

static GVariant *pack_regions(const HgmScene *scene, HgmWorkspace *workspace) {
  const HgmHierarchy *h = scene->hierarchy;
  const guint n = hgm_hierarchy_size(h), n_children = h->first_region[h->n_levels - 1];
  guint8 *colours = hgm_scratch(workspace, guint8, 3 * h->first_region[1]);
  for (guint i = 0; i < 3 * h->first_region[1]; i++)
    colours[i] = (guint8)lroundf(h->regions[i / 3].colour[i % 3]);
  guint32 *parents = hgm_scratch(workspace, guint32, n_children);
  for (guint i = 0; i < n_children; i++)
    parents[i] = h->regions[i].parent;
  GVariant *members[] = {
      [SHADES] = pack_map(shade_regions(h, workspace), &scene->geometry),
      [COLOURS] = hgm_pack_array("y", colours, 3 * h->first_region[1], 1),
      [PARENTS] = hgm_pack_array("u", parents, n_children, sizeof *parents),
      [LABELS] = hgm_pack_array("y", scene->labelling->labels, n, 1),
      [CONFIDENCES] = hgm_pack_array("u", scene->labelling->confidences, n, sizeof(float)),
  };
  return g_variant_new_tuple(members, G_N_ELEMENTS(members));
}

GBytes *hgm_scene_pack(const HgmScene *scene, gboolean regions, HgmWorkspace *workspace) {
  const HgmGeometry *g = &scene->geometry;
  hgm_workspace_rewind(workspace);
  GVariant *members[] = {
      [GEOMETRY] = g_variant_new("(uuuuu)", g->frame_width, g->frame_height, g->orientation + 1,
                                 g->width, g->height),
      [CLASSES] = hgm_classes_to_variant(scene->classes),
      [MAP] = pack_map(scene->labelling->map, g),
      [OBJECTS] = pack_objects(scene->labelling, workspace),
      [REGIONS] = regions ? pack_regions(scene, workspace)
                          : g_variant_new("(ayayauayau)", NULL, NULL, NULL, NULL, NULL),
  };
  g_autoptr(GVariant) value =
      g_variant_ref_sink(g_variant_new_tuple(members, G_N_ELEMENTS(members)));
  return g_variant_get_data_as_bytes(value);
}

/* NULL unless there are @n values. */
static gconstpointer get_exactly(GVariant *tuple, gsize member, gsize size, gsize n) {
  gsize found;
  gconstpointer values = hgm_unpack_array(tuple, member, size, &found);
  return found == n ? values : NULL;
}

static gboolean is_chance(float value) {
  return value >= 0 && value <= 1;
}

static gboolean unpack_geometry(GVariant *packed, HgmGeometry *g) {
  guint32 exif;
  g_variant_get_child(packed, GEOMETRY, "(uuuuu)", &g->frame_width, &g->frame_height, &exif,
                      &g->width, &g->height);
  g->orientation = exif - 1;
  return exif - 1 <= HGM_ORIENTATION_ROTATE_270 && g->frame_width - 1 < HGM_MAX_FRAME_SIDE &&
         g->frame_height - 1 < HGM_MAX_FRAME_SIDE && g->width - 1 < MAX_MAP_SIDE &&
         g->height - 1 < MAX_MAP_SIDE && g->width * g->height <= MAX_MAP_SIZE;
}

static guint8 unpack_row(const guint8 *restrict codes, const guint8 *restrict above,
                         guint8 *restrict row, gsize width) {
  guint8 most = 0;
  for (gsize x = 0; x < width; x++) {
    const guint8 same = above[x], other = codes[x] - 1;
    row[x] = codes[x] ? other : same;
    most = MAX(most, row[x]);
  }
  return most;
}

/* Whether the map is whole, with every value below @limit. */
static gboolean unpack_map(GVariant *tuple, gsize member, const HgmGeometry *geometry, guint limit,
                           guint8 *map, HgmWorkspace *workspace) {
  const gsize width = geometry->width;
  const guint8 *codes = get_exactly(tuple, member, 1, width * geometry->height);
  const guint8 *above = memset(hgm_scratch(workspace, guint8, width), 255, width);
  for (gsize y = 0; codes && y < geometry->height; above = map + y++ * width)
    if (unpack_row(codes + y * width, above, map + y * width, width) >= limit)
      return FALSE;
  return codes != NULL;
}

/* An outline can be traced from here. */
static gboolean starts_on_a_corner(const HgmScene *scene, const HgmBlob *blob) {
  const gssize width = scene->geometry.width;
  const guint8 *first = scene->labelling->map + blob->top * width + blob->first_x;
  return *first == blob->label && (blob->top == 0 || first[-width] != blob->label) &&
         (blob->first_x == 0 || first[-1] != blob->label);
}

/* Each object must be a piece of the map of its own, which bounds the work of drawing them all. */
static gboolean unpack_objects(GVariant *packed, HgmScene *scene, HgmWorkspace *workspace) {
  const HgmGeometry *g = &scene->geometry;
  gsize n;
  const HgmBlob *blobs = hgm_unpack_array(packed, OBJECTS, sizeof *blobs, &n);
  guint8 *taken = hgm_scratch0(workspace, guint8, (gsize)g->width * g->height);
  for (const HgmBlob *b = blobs; n > 0 && b < blobs + n; b++)
    if (b->id == 0 || b->area == 0 || !is_chance(b->confidence) || b->left > b->first_x ||
        b->first_x >= b->right || b->right > g->width || b->top >= b->bottom ||
        b->bottom > g->height || !starts_on_a_corner(scene, b) ||
        hgm_blob_paint(scene, b, 1, taken) != b->area)
      return FALSE;
  scene->labelling->blobs = g_memdup2(blobs, n * sizeof *blobs);
  scene->labelling->n_blobs = (guint)n;
  return TRUE;
}

static HgmHierarchy *unpack_finest(GVariant *regions, const HgmGeometry *geometry,
                                   HgmWorkspace *workspace) {
  const gsize size = (gsize)geometry->width * geometry->height;
  guint8 *shades = hgm_scratch(workspace, guint8, size);
  if (!unpack_map(regions, SHADES, geometry, 64, shades, workspace))
    return NULL;
  guint32 *ids = hgm_scratch(workspace, guint32, size);
  for (gsize i = 0; i < size; i++)
    ids[i] = shades[i];
  g_autoptr(HgmImage) blank = hgm_image_new(geometry->width, geometry->height);
  for (guint plane = 0; plane < 3; plane++)
    memset(blank->planes[plane], 0, size);

  g_autoptr(HgmHierarchy) h = hgm_hierarchy_new(blank, ids, 1, workspace);
  const guint8 *colours = get_exactly(regions, COLOURS, 1, 3 * h->first_region[1]);
  for (guint i = 0; colours && i < 3 * h->first_region[1]; i++)
    h->regions[i / 3].colour[i % 3] = colours[i];
  return colours ? g_steal_pointer(&h) : NULL;
}

static gboolean unpack_parents(GVariant *regions, HgmHierarchy *h, HgmWorkspace *workspace) {
  gsize n_children;
  const guint32 *parents = hgm_unpack_array(regions, PARENTS, sizeof *parents, &n_children);
  while (h->first_region[h->n_levels - 1] < n_children) {
    const guint first = h->first_region[h->n_levels - 1], end = hgm_hierarchy_size(h);
    if (h->n_levels == HGM_MAX_LEVELS || end > n_children)
      return FALSE;
    guint32 *groups = hgm_scratch(workspace, guint32, end - first);
    for (guint i = first; i < end; i++) {
      groups[i - first] = parents[i] - end;
      if (groups[i - first] >= end - first)
        return FALSE;
    }
    hgm_hierarchy_add_groups(h, groups, end - first, workspace);
  }
  return TRUE;
}

/* Gives @scene its labelling, and its hierarchy if one was recorded. */
static gboolean unpack_regions(GVariant *packed, HgmScene *scene, HgmWorkspace *workspace) {
  g_autoptr(GVariant) regions = g_variant_get_child_value(packed, REGIONS);
  gsize n;
  const guint8 *labels = hgm_unpack_array(regions, LABELS, 1, &n);
  const float *confidences = get_exactly(regions, CONFIDENCES, sizeof(float), n);
  if (n > 0) {
    scene->hierarchy = confidences ? unpack_finest(regions, &scene->geometry, workspace) : NULL;
    if (!scene->hierarchy || !unpack_parents(regions, scene->hierarchy, workspace) ||
        hgm_hierarchy_size(scene->hierarchy) != n)
      return FALSE;
  }
  scene->labelling = hgm_labelling_new(scene->geometry.width, scene->geometry.height, (guint)n);
  for (gsize i = 0; i < n; i++) {
    if (labels[i] >= hgm_classes_get_count(scene->classes) || !is_chance(confidences[i]))
      return FALSE;
    scene->labelling->labels[i] = labels[i];
    scene->labelling->confidences[i] = confidences[i];
  }
  return TRUE;
}

static HgmClasses *unpack_classes(GVariant *packed, HgmClasses *known, GError **error) {
  g_autoptr(GVariant) list = g_variant_get_child_value(packed, CLASSES);
  g_autoptr(HgmClasses) classes = hgm_classes_from_variant(list, error);
  return classes && known && hgm_classes_equal(classes, known) ? hgm_classes_ref(known)
                                                               : g_steal_pointer(&classes);
}

static HgmScene *refuse(GError **error, const char *part) {
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "its %s make no sense.", part);
  return NULL;
}

HgmScene *hgm_scene_unpack(GBytes *bytes, HgmClasses *known, HgmWorkspace *workspace,
                           GError **error) {
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, FALSE));
  hgm_workspace_rewind(workspace);
  HgmGeometry geometry;
  if (!unpack_geometry(packed, &geometry))
    return refuse(error, "sizes");
  g_autoptr(HgmClasses) classes = unpack_classes(packed, known, error);
  if (!classes)
    return NULL;
  g_autoptr(HgmScene) scene = hgm_scene_new(&geometry, classes);
  if (!unpack_regions(packed, scene, workspace))
    return refuse(error, "regions");
  if (!unpack_map(packed, MAP, &geometry, hgm_classes_get_count(classes), scene->labelling->map,
                  workspace))
    return refuse(error, "labels");
  if (!unpack_objects(packed, scene, workspace))
    return refuse(error, "objects");
  return g_steal_pointer(&scene);
}
