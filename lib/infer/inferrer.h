/* SPDX-License-Identifier: MIT */

/* From class scores to labels, confidences and objects. An inferrer remembers the last scene's
 * beliefs and objects, and uses them only for a scene that is linked to that one, so it never needs
 * a reset. */

#pragma once

#include "infer/structures.h"

typedef struct _HgmInferrer HgmInferrer;

HGM_API HgmInferrer *hgm_inferrer_new(void);
HGM_API void hgm_inferrer_free(HgmInferrer *inferrer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmInferrer, hgm_inferrer_free)

HgmLabelling *hgm_inferrer_label(HgmInferrer *inferrer, const HgmGraphicalModel *model,
                                 const HgmScene *scene, HgmWorkspace *workspace, GError **error);
