/* SPDX-License-Identifier: MIT */

/* The 4-connected areas of a map of labels. */

#pragma once

#include "base/hierarchy.h"
#include "base/labelling.h"

/* Smaller areas are labelled, but are not objects. In pixels of the analysis image. */
#define HGM_MIN_OBJECT_AREA 24

#define HGM_NO_BLOB G_MAXUINT32

/* Sets the blobs of @labelling, which is otherwise complete, in the order of their first pixels and
 * without ids. Returns the blob that each region of level 0 lies in, for g_free(). */
guint32 *hgm_find_blobs(const HgmHierarchy *hierarchy, HgmLabelling *labelling,
                        HgmWorkspace *workspace);
