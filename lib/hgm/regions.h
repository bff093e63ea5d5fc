/* SPDX-License-Identifier: MIT */

/* The regions of a scene, in the frame's own pixels. Level 0 is the finest, and a region of a
 * coarser level is the union of its children. Regions are numbered through all levels. */

#pragma once

#include "hgm/scene.h"

G_BEGIN_DECLS

/**
 * HgmRegionInfo:
 * @level: from 0
 * @parent: a region of the next level; -1 on the top level
 * @label: its class; -1 if the scene has no labels yet
 * @confidence: the chance that one of its pixels has that class
 * @x: the left side of its box
 * @y: the top of its box
 * @width: of its box
 * @height: of its box
 * @area: in pixels
 */
typedef struct {
  guint level;
  gint parent, label;
  gfloat confidence;
  guint x, y, width, height;
  guint area;
} HgmRegionInfo;

/**
 * hgm_scene_get_n_levels:
 * @scene: a scene
 *
 * Returns: the number of levels; 0 if @scene was replayed from a recording without regions
 */
HGM_API guint hgm_scene_get_n_levels(const HgmScene *scene);

/**
 * hgm_scene_get_regions:
 * @scene: a scene
 * @n_regions: (out): how many there are
 *
 * Returns: (array length=n_regions) (transfer full): the regions of all levels, for g_free()
 */
HGM_API HgmRegionInfo *hgm_scene_get_regions(const HgmScene *scene, guint *n_regions);

/**
 * hgm_scene_get_region_at:
 * @scene: a scene
 * @level: a level
 * @x: a column of the frame
 * @y: a row of the frame
 *
 * Returns: the region of @level that holds that pixel; -1 if there is no such level or pixel
 */
HGM_API gint hgm_scene_get_region_at(const HgmScene *scene, guint level, guint x, guint y);

/**
 * hgm_scene_get_region_map:
 * @scene: a scene
 * @level: a level
 *
 * Returns: (transfer full) (nullable): height rows of width #guint32, each pixel's region; %NULL if
 *   there is no such level
 */
HGM_API GBytes *hgm_scene_get_region_map(const HgmScene *scene, guint level);

/**
 * hgm_scene_get_neighbours:
 * @scene: a scene
 * @region: a region
 * @n_neighbours: (out): how many there are
 *
 * Returns: (array length=n_neighbours) (transfer full): the regions of its level that touch it, for
 *   g_free()
 */
HGM_API guint *hgm_scene_get_neighbours(const HgmScene *scene, guint region, guint *n_neighbours);

G_END_DECLS
