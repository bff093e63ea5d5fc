/* SPDX-License-Identifier: MIT */

/* What is known about one frame. Immutable, so threads may share it. */

#pragma once

#include "hgm/classes.h"

G_BEGIN_DECLS

typedef struct _HgmScene HgmScene;

#define HGM_TYPE_SCENE (hgm_scene_get_type())
HGM_API GType hgm_scene_get_type(void);

HGM_API HgmScene *hgm_scene_ref(HgmScene *scene);
HGM_API void hgm_scene_unref(HgmScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmScene, hgm_scene_unref)

G_END_DECLS
