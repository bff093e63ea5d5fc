/* SPDX-License-Identifier: MIT */

/* What is known about one frame. Immutable, so threads may share it. Positions are in the
 * frame's own pixels as they are stored, whichever way up that is. */

#pragma once

#include "hgm/classes.h"
#include "hgm/frame.h"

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

/**
 * hgm_scene_get_classes:
 * @scene: a scene
 *
 * Returns: (transfer none): the classes that its labels refer to
 */
HGM_API HgmClasses *hgm_scene_get_classes(const HgmScene *scene);

/**
 * hgm_scene_get_label:
 * @scene: a scene
 * @x: a column of the frame
 * @y: a row of the frame
 *
 * Returns: the class of that pixel; -1 outside the frame, or if @scene has no labels yet
 */
HGM_API gint hgm_scene_get_label(const HgmScene *scene, guint x, guint y);

/**
 * hgm_scene_get_map:
 * @scene: a scene
 *
 * What hgm_scene_get_label() gives for each pixel. Its borders have the steps of the analysis
 * image. For a smaller map, call hgm_scene_scale() first.
 *
 * Returns: (transfer full) (nullable): height rows of width bytes; %NULL if there are no labels
 */
HGM_API GBytes *hgm_scene_get_map(const HgmScene *scene);

/**
 * hgm_scene_get_fine_map: (skip)
 * @scene: a scene
 * @frame: the picture that was labelled, at any scale
 *
 * A map at the size of @frame whose borders follow its edges, as those of hgmmask do.
 *
 * Returns: (transfer full) (nullable): height rows of width bytes; %NULL if there are no labels
 */
HGM_API GBytes *hgm_scene_get_fine_map(const HgmScene *scene, const HgmFrame *frame);

/**
 * hgm_scene_get_shares:
 * @scene: a scene
 * @n_classes: (out): how many there are; 0 if there are no labels
 *
 * Returns: (array length=n_classes) (transfer full): each class's share of the frame, from 0 to 1
 */
HGM_API gdouble *hgm_scene_get_shares(const HgmScene *scene, guint *n_classes);

G_END_DECLS
