/* SPDX-License-Identifier: MIT */

/* A labelled scene as plain bytes that stand alone: the body of a record, before compression.
 * docs/recording.md has the layout. */

#pragma once

#include "base/scene.h"

/* The largest analysis image, with an object for each 24 pixels and its regions, takes half. */
#define HGM_MAX_PACKED_SIZE (32 << 20)

/* With @regions, @scene has a hierarchy, which is stored too. This rewinds @workspace. */
GBytes *hgm_scene_pack(const HgmScene *scene, gboolean regions, HgmWorkspace *workspace);

/* @bytes are untrusted. The scene shares @known, which may be NULL, if its classes are the same.
 * This rewinds @workspace. */
HgmScene *hgm_scene_unpack(GBytes *bytes, HgmClasses *known, HgmWorkspace *workspace,
                           GError **error);
