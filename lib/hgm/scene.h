/* SPDX-License-Identifier: MIT */

/* What is known about one frame. Immutable, so threads may share it. */

#pragma once

#include "hgm/classes.h"

G_BEGIN_DECLS

typedef struct _HgmScene HgmScene;

#define HGM_TYPE_SCENE (hgm_scene_get_type())
HGM_API GType hgm_scene_get_type(void);

HGM_API HgmScene *hgm_scene_ref(HgmScene *scene);
HGM_API void hgm_scene_unref(HgmScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmScene, hgm_scene_unref)

/**
 * hgm_scene_get_width:
 * @scene: a scene
 *
 * Returns: the width of its frame, in stored pixels
 */
HGM_API guint hgm_scene_get_width(const HgmScene *scene);

/**
 * hgm_scene_get_height:
 * @scene: a scene
 *
 * Returns: the height of its frame, in stored pixels
 */
HGM_API guint hgm_scene_get_height(const HgmScene *scene);

/**
 * hgm_scene_scale:
 * @scene: a scene
 * @width: of the scaled frame
 * @height: of the scaled frame
 *
 * Nothing is computed or copied: only the positions that the scene reports change.
 *
 * Returns: (transfer full) (nullable): the scene of the same frame at another size, or %NULL if a
 *   side is 0 or over %HGM_MAX_FRAME_SIDE
 */
HGM_API HgmScene *hgm_scene_scale(const HgmScene *scene, guint width, guint height);

G_END_DECLS
