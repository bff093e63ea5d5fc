/* SPDX-License-Identifier: MIT */

/* The objects of a scene, in the frame's own pixels. */

#pragma once

#include "hgm/scene.h"

G_BEGIN_DECLS

/**
 * HgmObject:
 * @id: from 1. With tracking it lasts while the object is in view, and no other object gets it.
 * @label: its class
 * @x: the left side of its box
 * @y: the top of its box
 * @width: of its box
 * @height: of its box
 * @area: in pixels
 * @confidence: the chance that one of its pixels has that class
 *
 * A connected area of one class.
 */
typedef struct {
  guint id, label;
  guint x, y, width, height;
  guint area;
  gfloat confidence;
} HgmObject;

/**
 * hgm_scene_get_objects:
 * @scene: a scene
 * @n_objects: (out): how many there are; 0 if there are no labels
 *
 * Returns: (array length=n_objects) (transfer full): the objects, for g_free()
 */
HGM_API HgmObject *hgm_scene_get_objects(const HgmScene *scene, guint *n_objects);

/**
 * hgm_scene_get_outline:
 * @scene: a scene
 * @id: the id of one of its objects
 * @length: (out): twice the number of corners; 0 if there is no such object
 *
 * Returns: (array length=length) (transfer full): the x and y of each corner of a polygon round the
 *   object, for g_free()
 */
HGM_API gint *hgm_scene_get_outline(const HgmScene *scene, guint id, guint *length);

G_END_DECLS
