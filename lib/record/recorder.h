/* SPDX-License-Identifier: MIT */

/* Makes the bytes of a recording (record/stored.h). One thread uses a recorder at a time. */

#pragma once

#include "base/scene.h"
#include "record/moment.h"

typedef struct _HgmRecorder HgmRecorder;

HGM_API HgmRecorder *hgm_recorder_new(void);
HGM_API void hgm_recorder_free(HgmRecorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmRecorder, hgm_recorder_free)

HGM_API void hgm_recorder_append_header(GString *bytes);

/* @scene has a labelling, and with @regions a hierarchy. */
HGM_API void hgm_recorder_append(HgmRecorder *recorder, GString *bytes, const HgmRecordHead *head,
                                 const HgmScene *scene, gboolean regions);
