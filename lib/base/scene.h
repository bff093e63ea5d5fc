/* SPDX-License-Identifier: MIT */

/* The inside of a scene. A stage never changes one: it derives a new scene, which shares the
 * earlier parts, and adds its own. */

#pragma once

#include "base/hierarchy.h"
#include "base/labelling.h"
#include "hgm/frame.h"
#include "hgm/model.h"
#include "hgm/scene.h"

typedef struct {
  guint frame_width, frame_height; /* as stored */
  HgmOrientation orientation;      /* from the frame to the analysis image */
  guint width, height;             /* of the analysis image, which shows the whole frame */
} HgmGeometry;

/* The frame's pixels that @area pixels of the analysis image stand for. */
static inline guint hgm_frame_area(const HgmGeometry *geometry, guint area) {
  return (guint)lround((double)area * geometry->frame_width * geometry->frame_height /
                       ((double)geometry->width * geometry->height));
}

/* Where each region of level 0 was in an earlier scene. */
typedef struct {
  guint64 previous; /* that scene's serial; 0 at a fresh start, when nothing is linked */
  guint n_regions;
  struct {
    guint32 region; /* or HGM_NO_REGION */
    float strength; /* from 0 to 1 */
    gint16 x, y;    /* in pixels, from here to there by the picture's motion, matched or not */
  } to[];
} HgmLinks;

/* A part that has not been computed is NULL. A replayed scene has no model, image or tables. */
struct _HgmScene {
  guint64 serial; /* unique in the process, and shared by the scenes derived from this one */
  HgmGeometry geometry;
  HgmClasses *classes;
  HgmModel *model;
  HgmImage *image;
  HgmHierarchy *hierarchy;
  HgmMatrix *features; /* regions x features */
  HgmMatrix *scores;   /* regions x classes; a row sums to 1 */
  HgmLinks *links;     /* a GAtomicRcBox */
  HgmLabelling *labelling;
};

/* A scene with a new serial and no parts. It owns whatever the caller then puts in it. */
HgmScene *hgm_scene_new(const HgmGeometry *geometry, HgmClasses *classes);

/* Each part is computed from those before it. */
typedef enum {
  HGM_PART_HIERARCHY,
  HGM_PART_FEATURES,
  HGM_PART_SCORES,
  HGM_PART_LINKS,
  HGM_PART_LABELLING,
} HgmScenePart;

/* A scene that shares the parts of @scene before @part, and lacks the rest. */
HgmScene *hgm_scene_derive(const HgmScene *scene, HgmScenePart part);
