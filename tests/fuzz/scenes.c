/* SPDX-License-Identifier: MIT */

#include "fuzz/scenes.h"

#include <string.h>

#include "fuzz/models.h"
#include "model/stages.h"
#include "record/json-lines.h"
#include "render/mask.h"
#include "render/overlay.h"

HgmScene *seed_scene(void) {
  g_autoptr(HgmModel) model = train_small_model(
      "[recipe]\nsegmenter=watershed\nfeatures=colour\n[watershed]\nregions=8,4,2\n"
      "[forest]\ntrees=2\nleaf-size=1\n",
      NULL, NULL);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  return hgm_label_picture(model, small_frame(), FRAME_WIDTH * FRAME_HEIGHT, &HGM_INFER_DEFAULTS,
                           workspace, NULL);
}

static void draw_overlay(const HgmScene *scene, guint choice) {
  static HgmOverlay *overlay;
  if (!overlay)
    overlay = hgm_overlay_new();
  const HgmOverlayOptions options = {choice % 4, choice / 4 % HGM_MAX_LEVELS, HGM_OVERLAY_OPACITY,
                                     NULL, choice % 7 == 0};
  if (!scene->hierarchy && hgm_overlay_needs(&options, HGM_PART_HIERARCHY))
    return;
  HgmFrame frame = *small_frame();
  g_autofree guint8 *pixels = g_memdup2(frame.planes[0], frame.height * frame.strides[0]);
  frame.planes[0] = pixels;
  hgm_overlay_draw(overlay, scene, &frame, &options);
}

void use_scene(const HgmScene *scene, guint choice) {
  g_autoptr(HgmScene) resized = hgm_scene_scale(scene, FRAME_WIDTH, FRAME_HEIGHT);
  g_autoptr(GString) line = g_string_new(NULL);
  hgm_json_append_line(line, resized, &(HgmJsonLine){.file = "a.jpg", .upright = choice % 2});

  guint8 mask[FRAME_WIDTH * FRAME_HEIGHT];
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  hgm_mask_draw(resized, small_frame(), &(HgmMaskOptions){NULL}, mask, FRAME_WIDTH, workspace);
  for (guint i = 0; i < sizeof mask; i++)
    g_assert_cmpuint(mask[i], <, hgm_classes_get_count(scene->classes));
  draw_overlay(resized, choice);
}
