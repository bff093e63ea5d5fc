/* SPDX-License-Identifier: MIT */

/* Labelled scenes that need no model. */

#pragma once

#include "base/scene.h"
#include "render/street.h"

/* The drawn street's classes, under their own names and in colours far apart. */
HgmClasses *scenes_classes(void);

/* A scene with the labels of @map, at the analysis size of @geometry, and their objects. Its
 * regions are the pieces of @map in squares of 8, 16 and 32 pixels, and their confidences vary. */
HgmScene *scene_of_map(const HgmGeometry *geometry, HgmClasses *classes, const guint8 *map);

/* The true labels of @view at @width x @height, as the scene of an upright frame of its size. */
HgmScene *scene_of_street(const HgmStreetView *view, guint width, guint height);

/* @view in BGRx. Free its first plane with g_free(). */
HgmFrame frame_of_street(const HgmStreetView *view);
