/* SPDX-License-Identifier: MIT */

/* The size of a scene's frame, in whose pixels the public API gives every position. */

#include "base/scene.h"

guint hgm_scene_get_width(const HgmScene *scene) {
  return scene->geometry.frame_width;
}

guint hgm_scene_get_height(const HgmScene *scene) {
  return scene->geometry.frame_height;
}

HgmScene *hgm_scene_scale(const HgmScene *scene, guint width, guint height) {
  if (MIN(width, height) == 0 || MAX(width, height) > HGM_MAX_FRAME_SIDE)
    return NULL;
  HgmScene *scaled = hgm_scene_derive(scene, HGM_PART_LABELLING);
  scaled->labelling = scene->labelling ? hgm_labelling_ref(scene->labelling) : NULL;
  scaled->geometry.frame_width = width;
  scaled->geometry.frame_height = height;
  return scaled;
}
