/* SPDX-License-Identifier: MIT */

#include "support/scenes.h"

#include <math.h>
#include <string.h>

#include "base/classes.h"
#include "infer/objects.h"

HgmClasses *scenes_classes(void) {
  static const char *const names[] = {"building", "window",     "door", "road",   "pavement",
                                      "sky",      "vegetation", "car",  "person", "cyclist",
                                      "pole",     "sign",       "fence"};
  static const guint32 colours[] = {0xe08020, 0x20e0e0, 0xe0e020, 0x802080, 0xe080e0,
                                    0x2080e0, 0x20e020, 0x2020e0, 0xe02020, 0x808020,
                                    0xe0e0e0, 0x208020, 0x202020};
  return hgm_classes_new(HGM_STREET_N_CLASSES, names, colours, NULL);
}

static guint32 piece_key(guint8 label, guint x, guint y, guint side, guint width) {
  return (y / side * (width / side + 1) + x / side) * HGM_MAX_CLASSES + label;
}

static HgmHierarchy *cut_up(const guint8 *map, guint width, guint height, HgmWorkspace *workspace) {
  g_autoptr(HgmImage) image = hgm_image_new(width, height);
  g_autofree guint32 *keys = g_new(guint32, (gsize)width * height);
  for (guint i = 0; i < width * height; i++)
    image->planes[0][i] = image->planes[1][i] = image->planes[2][i] = map[i];
  HgmHierarchy *hierarchy = NULL;
  for (guint side = 8; side <= 32; side *= 2) {
    for (guint y = 0; y < height; y++)
      for (guint x = 0; x < width; x++)
        keys[y * width + x] = piece_key(map[y * width + x], x, y, side, width);
    if (hierarchy)
      hgm_hierarchy_add_overlaps(hierarchy, keys, piece_key(0, width, height + side, side, width),
                                 workspace);
    else
      hierarchy = hgm_hierarchy_new(image, keys, 1, workspace);
  }
  return hierarchy;
}

HgmScene *scene_of_map(const HgmGeometry *geometry, HgmClasses *classes, const guint8 *map) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmScene *scene = hgm_scene_new(geometry, classes);
  const HgmHierarchy *h = scene->hierarchy =
      cut_up(map, geometry->width, geometry->height, workspace);
  HgmLabelling *labelling = scene->labelling =
      hgm_labelling_new(h->width, h->height, hgm_hierarchy_size(h));
  memcpy(labelling->map, map, (gsize)h->width * h->height);
  for (guint i = 0; i < hgm_hierarchy_size(h); i++) {
    labelling->labels[i] = (guint8)lroundf(h->regions[i].colour[0]);
    labelling->confidences[i] = (float)(i % 5) / 4;
  }
  HgmObjectMemory memory = {0};
  hgm_find_objects(&memory, h, NULL, labelling, workspace);
  hgm_object_memory_clear(&memory);
  return scene;
}

HgmScene *scene_of_street(const HgmStreetView *view, guint width, guint height) {
  g_autofree guint8 *map = g_malloc0((gsize)width * height);
  g_autofree guint8 *truth = g_malloc((gsize)view->width * view->height);
  hgm_street_draw_truth(view, truth, (gint)view->width);
  for (guint y = 0; y < height; y++)
    for (guint x = 0; x < width; x++)
      map[y * width + x] = truth[(2 * y + 1) * view->height / (2 * height) * view->width +
                                 (2 * x + 1) * view->width / (2 * width)];
  g_autoptr(HgmClasses) classes = scenes_classes();
  return scene_of_map(
      &(HgmGeometry){view->width, view->height, HGM_ORIENTATION_UPRIGHT, width, height}, classes,
      map);
}

HgmFrame frame_of_street(const HgmStreetView *view) {
  const HgmFrame frame = {HGM_FORMAT_BGRX,
                          view->width,
                          view->height,
                          {g_malloc((gsize)4 * view->width * view->height)},
                          {4 * (gint)view->width}};
  hgm_street_draw_picture(view, frame.planes[0], frame.strides[0]);
  return frame;
}
