/* SPDX-License-Identifier: MIT */

/* Objects: connected areas of one class, with ids that last. */

#pragma once

#include "base/scene.h"

/* Starts as zeros. */
typedef struct {
  guint32 last_id;
  GArray *known;            /* the objects seen lately, those of the last scene first */
  guint32 *known_of_region; /* for the last scene's regions of level 0 */
} HgmObjectMemory;

void hgm_object_memory_clear(HgmObjectMemory *memory);

/* Sets the blobs of @labelling, which is otherwise complete. @links is NULL unless they lead to the
 * scene of the last call. */
void hgm_find_objects(HgmObjectMemory *memory, const HgmHierarchy *hierarchy, const HgmLinks *links,
                      HgmLabelling *labelling, HgmWorkspace *workspace);
