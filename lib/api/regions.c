/* SPDX-License-Identifier: MIT */

#include "hgm/regions.h"

#include "api/cells.h"
#include "image/blob.h"

guint hgm_scene_get_n_levels(const HgmScene *scene) {
  return scene->hierarchy ? scene->hierarchy->n_levels : 0;
}

static HgmRegionInfo describe(const HgmScene *scene, guint level, guint index) {
  const HgmRegion *region = &scene->hierarchy->regions[index];
  const HgmBlob bounds = {
      .left = region->left, .top = region->top, .right = region->right, .bottom = region->bottom};
  const HgmBox box = hgm_blob_frame_box(scene, &bounds, FALSE);
  return (HgmRegionInfo){.level = level,
                         .parent = region->parent == HGM_NO_REGION ? -1 : (gint)region->parent,
                         .label = scene->labelling ? scene->labelling->labels[index] : -1,
                         .confidence = scene->labelling ? scene->labelling->confidences[index] : 0,
                         .x = (guint)box.left,
                         .y = (guint)box.top,
                         .width = (guint)(box.right - box.left),
                         .height = (guint)(box.bottom - box.top),
                         .area = hgm_frame_area(&scene->geometry, region->area)};
}

HgmRegionInfo *hgm_scene_get_regions(const HgmScene *scene, guint *n_regions) {
  const HgmHierarchy *hierarchy = scene->hierarchy;
  *n_regions = hierarchy ? hgm_hierarchy_size(hierarchy) : 0;
  HgmRegionInfo *regions = g_new(HgmRegionInfo, *n_regions);
  for (guint level = 0; level < hgm_scene_get_n_levels(scene); level++)
    for (guint i = hierarchy->first_region[level]; i < hierarchy->first_region[level + 1]; i++)
      regions[i] = describe(scene, level, i);
  return regions;
}

gint hgm_scene_get_region_at(const HgmScene *scene, guint level, guint x, guint y) {
  const gssize cell = hgm_cell_at(&scene->geometry, x, y);
  if (level >= hgm_scene_get_n_levels(scene) || cell < 0)
    return -1;
  return (gint)hgm_hierarchy_ancestor(scene->hierarchy, scene->hierarchy->ids[cell], level);
}

GBytes *hgm_scene_get_region_map(const HgmScene *scene, guint level) {
  if (level >= hgm_scene_get_n_levels(scene))
    return NULL;
  const gsize width = scene->geometry.frame_width, height = scene->geometry.frame_height;
  g_autofree gssize *steps = hgm_cell_steps(&scene->geometry);
  guint32 *map = g_new(guint32, width * height);
  for (guint y = 0; y < height; y++) {
    const guint16 *cells = scene->hierarchy->ids + hgm_cell_at(&scene->geometry, 0, y);
    for (guint x = 0; x < width; x++)
      map[y * width + x] = hgm_hierarchy_ancestor(scene->hierarchy, cells[steps[x]], level);
  }
  return g_bytes_new_take(map, width * height * sizeof *map);
}

guint *hgm_scene_get_neighbours(const HgmScene *scene, guint region, guint *n_neighbours) {
  const HgmHierarchy *hierarchy = scene->hierarchy;
  const guint n_borders = hierarchy ? hierarchy->first_border[hierarchy->n_levels] : 0;
  GArray *neighbours = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < n_borders && hierarchy->borders[i].a <= region; i++) {
    const HgmBorder *border = &hierarchy->borders[i];
    if (border->a == region || border->b == region)
      g_array_append_vals(neighbours, border->a == region ? &border->b : &border->a, 1);
  }
  *n_neighbours = neighbours->len;
  return (guint *)g_array_free(neighbours, FALSE);
}
