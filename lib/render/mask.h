/* SPDX-License-Identifier: MIT */

/* A scene's labels as a plane of bytes at the size of its frame. */

#pragma once

#include "base/scene.h"

#define HGM_MAX_GROW 4096

typedef struct {
  /* From hgm_classes_choose(): these classes become 255 and the rest 0. If it is NULL the mask
   * holds class ids, and @grow and @invert do nothing. */
  const guint8 *chosen;
  guint grow;       /* the chosen classes spread this many pixels, up to HGM_MAX_GROW, as a disc */
  gboolean invert;  /* after growing, exchange 0 and 255 */
  gboolean upright; /* turn the mask by the scene's orientation; else it lies as the frame does */
} HgmMaskOptions;

/* Fills @mask from the labelling of @scene. @frame is the picture that was labelled, at any scale:
 * the mask gets its size, and follows its edges. This rewinds @workspace. */
HGM_API void hgm_mask_draw(const HgmScene *scene, const HgmFrame *frame,
                           const HgmMaskOptions *options, guint8 *mask, gint stride,
                           HgmWorkspace *workspace);
