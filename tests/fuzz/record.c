/* SPDX-License-Identifier: MIT */

/* The body of one record of a recording, as it is once zstd has unpacked it. */

#include "fuzz/scenes.h"
#include "fuzz/target.h"
#include "record/packing.h"

gboolean fuzz(GBytes *input, GError **error) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmScene) scene = hgm_scene_unpack(input, NULL, workspace, error);
  if (!scene)
    return FALSE;
  use_scene(scene, g_bytes_hash(input));
  g_bytes_unref(hgm_scene_pack(scene, scene->hierarchy != NULL, workspace));
  return TRUE;
}

void make_seeds(void) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmScene) scene = seed_scene();
  add_seed(hgm_scene_pack(scene, FALSE, workspace));
  add_seed(hgm_scene_pack(scene, TRUE, workspace));
}
