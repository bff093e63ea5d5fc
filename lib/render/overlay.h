/* SPDX-License-Identifier: MIT */

/* Drawing a scene over its frame, in the frame's own format. */

#pragma once

#include "base/scene.h"

typedef enum {
  HGM_OVERLAY_LABELS,     /* class colours; needs the labelling, and above level 0 the hierarchy */
  HGM_OVERLAY_REGIONS,    /* outlines; needs the hierarchy, and with @chosen the labelling */
  HGM_OVERLAY_CONFIDENCE, /* a heat map; needs both */
  HGM_OVERLAY_TRACKS,     /* a colour, a box and a caption for each object; needs the labelling */
} HgmOverlayMode;

#define HGM_OVERLAY_OPACITY 0.5

typedef struct {
  HgmOverlayMode mode;
  guint level;          /* of the hierarchy; the top one if there are fewer */
  double opacity;       /* from 0 to 1; lines have twice as much */
  const guint8 *chosen; /* from hgm_classes_choose(), or NULL for every class */
  gboolean legend;      /* and captions */
} HgmOverlayOptions;

/* Scratch memory, fonts and laid-out text. One thread uses an overlay at a time. */
typedef struct _HgmOverlay HgmOverlay;

HGM_API HgmOverlay *hgm_overlay_new(void);
HGM_API void hgm_overlay_free(HgmOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmOverlay, hgm_overlay_free)

/* Whether hgm_overlay_draw() needs @part of a scene. */
HGM_API gboolean hgm_overlay_needs(const HgmOverlayOptions *options, HgmScenePart part);

/* @frame is the picture that @scene describes, and has the frame size of its geometry. */
HGM_API void hgm_overlay_draw(HgmOverlay *overlay, const HgmScene *scene, const HgmFrame *frame,
                              const HgmOverlayOptions *options);
