/* SPDX-License-Identifier: MIT */

#include "base/scene.h"

#include <stdatomic.h>

G_DEFINE_BOXED_TYPE(HgmScene, hgm_scene, hgm_scene_ref, hgm_scene_unref)

HgmScene *hgm_scene_new(const HgmGeometry *geometry, HgmClasses *classes) {
  static atomic_uint_least64_t last_serial;
  HgmScene *scene = g_atomic_rc_box_new(HgmScene);
  *scene = (HgmScene){
      .serial = ++last_serial, .geometry = *geometry, .classes = hgm_classes_ref(classes)};
  return scene;
}

static gpointer share(gpointer part, gboolean wanted) {
  return part && wanted ? g_atomic_rc_box_acquire(part) : NULL;
}

HgmScene *hgm_scene_derive(const HgmScene *scene, HgmScenePart part) {
  HgmScene *derived = g_atomic_rc_box_new(HgmScene);
  *derived = (HgmScene){.serial = scene->serial,
                        .geometry = scene->geometry,
                        .classes = hgm_classes_ref(scene->classes),
                        .model = scene->model ? hgm_model_ref(scene->model) : NULL,
                        .image = share(scene->image, TRUE),
                        .hierarchy = share(scene->hierarchy, part > HGM_PART_HIERARCHY),
                        .features = share(scene->features, part > HGM_PART_FEATURES),
                        .scores = share(scene->scores, part > HGM_PART_SCORES),
                        .links = share(scene->links, part > HGM_PART_LINKS)};
  return derived;
}

HgmScene *hgm_scene_ref(HgmScene *scene) {
  return g_atomic_rc_box_acquire(scene);
}

static void scene_clear(gpointer data) {
  HgmScene *scene = data;
  hgm_classes_unref(scene->classes);
  g_clear_pointer(&scene->model, hgm_model_unref);
  g_clear_pointer(&scene->image, hgm_image_unref);
  g_clear_pointer(&scene->hierarchy, hgm_hierarchy_unref);
  g_clear_pointer(&scene->features, hgm_matrix_unref);
  g_clear_pointer(&scene->scores, hgm_matrix_unref);
  g_clear_pointer(&scene->links, g_atomic_rc_box_release);
  g_clear_pointer(&scene->labelling, hgm_labelling_unref);
}

void hgm_scene_unref(HgmScene *scene) {
  g_atomic_rc_box_release_full(scene, scene_clear);
}
