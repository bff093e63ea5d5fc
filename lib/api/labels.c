/* SPDX-License-Identifier: MIT */

/* The public API's view of a scene's labels. */

#include <string.h>

#include "api/cells.h"
#include "base/runs.h"
#include "render/mask.h"

HgmClasses *hgm_scene_get_classes(const HgmScene *scene) {
  return scene->classes;
}

gint hgm_scene_get_label(const HgmScene *scene, guint x, guint y) {
  const gssize cell = hgm_cell_at(&scene->geometry, x, y);
  return scene->labelling && cell >= 0 ? scene->labelling->map[cell] : -1;
}

GBytes *hgm_scene_get_map(const HgmScene *scene) {
  if (!scene->labelling)
    return NULL;
  const gsize width = scene->geometry.frame_width, height = scene->geometry.frame_height;
  g_autofree gssize *steps = hgm_cell_steps(&scene->geometry);
  guint8 *map = g_malloc(width * height);
  gssize last = -1;
  for (guint y = 0; y < height; y++) {
    const gssize first = hgm_cell_at(&scene->geometry, 0, y);
    const guint8 *cells = scene->labelling->map + first;
    guint8 *restrict row = map + y * width;
    if (first == last)
      memcpy(row, row - width, width);
    else
      for (guint x = 0; x < width; x++)
        row[x] = cells[steps[x]];
    last = first;
  }
  return g_bytes_new_take(map, width * height);
}

GBytes *hgm_scene_get_fine_map(const HgmScene *scene, const HgmFrame *frame) {
  if (!scene->labelling)
    return NULL;
  const gsize size = (gsize)frame->width * frame->height;
  guint8 *map = g_malloc(size);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  hgm_mask_draw(scene, frame, &(HgmMaskOptions){0}, map, (gint)frame->width, workspace);
  return g_bytes_new_take(map, size);
}

gdouble *hgm_scene_get_shares(const HgmScene *scene, guint *n_classes) {
  *n_classes = scene->labelling ? hgm_classes_get_count(scene->classes) : 0;
  const guint n_cells = scene->labelling ? scene->geometry.width * scene->geometry.height : 0;
  guint counts[HGM_MAX_CLASSES] = {0};
  for (guint start = 0, end; start < n_cells; start = end) {
    end = hgm_run_end(scene->labelling->map, start, n_cells);
    counts[scene->labelling->map[start]] += end - start;
  }
  gdouble *shares = g_new(gdouble, *n_classes);
  for (guint label = 0; label < *n_classes; label++)
    shares[label] = (double)counts[label] / n_cells;
  return shares;
}
