/* SPDX-License-Identifier: MIT */

/* Objects in the pixels of their frame. Pixel (0, 0) is centred on (0.5, 0.5). With @upright the
 * frame is first turned by the scene's orientation; without, it lies as stored. */

#pragma once

#include "base/scene.h"
#include "image/orient.h"

typedef struct {
  gint x, y;
} HgmCorner;

/* Its sides are whole numbers. */
HGM_API HgmBox hgm_blob_frame_box(const HgmScene *scene, const HgmBlob *blob, gboolean upright);

/* The HgmCorners of a polygon round the outside of @blob, holes and all. It strays from the traced
 * border by at most one pixel of the analysis image. */
HGM_API GArray *hgm_blob_outline(const HgmScene *scene, const HgmBlob *blob, gboolean upright);

/* Sets the pixels of @blob to @value, which is not 0, in @canvas, a map at analysis size. Only
 * pixels that are 0 there are reached. Returns how many were set. */
guint hgm_blob_paint(const HgmScene *scene, const HgmBlob *blob, guint8 value, guint8 *canvas);
