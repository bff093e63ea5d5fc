/* SPDX-License-Identifier: MIT */

/* What CVAT imports and exports as "Segmentation mask 1.1". */

#pragma once

#include "hgm/classes.h"

#define HGM_CVAT_PICTURES "JPEGImages"
#define HGM_CVAT_MASKS "SegmentationClass"
#define HGM_CVAT_FRAME_PREFIX "frame_"

/* CVAT takes black for its `background`, and puts that first. */
typedef struct {
  guint8 first_id;      /* 1 if a background was put before the classes */
  guint32 palette[256]; /* by id */
} HgmCvatClasses;

/* Returns the text of the labelmap. */
HGM_API char *hgm_cvat_classes(const HgmClasses *classes, HgmCvatClasses *cvat);

/* @folder holds a labelmap, and a mask for each of @stems. Sorts them, adds their list, and packs
 * it all into `cvat.zip` in that folder. */
HGM_API gboolean hgm_cvat_pack(const char *folder, GPtrArray *stems, GError **error);
