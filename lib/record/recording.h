/* SPDX-License-Identifier: MIT */

/* Reads a recording (record/stored.h). One thread uses it at a time. */

#pragma once

#include <gio/gio.h>

#include "base/scene.h"
#include "record/moment.h"

typedef struct _HgmRecording HgmRecording;

/* Lists the records of @stream, which is untrusted and can seek, in order of time. There is at
 * least one. Only fuzzers pass FALSE for @checksums. */
HGM_API HgmRecording *hgm_recording_open(GInputStream *stream, gboolean checksums, GError **error);
HGM_API void hgm_recording_free(HgmRecording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmRecording, hgm_recording_free)

guint hgm_recording_length(const HgmRecording *recording);

/* A record that has no time counts as having that of the one before, or 0. */
gint64 hgm_recording_time(const HgmRecording *recording, guint index);

/* Whether the list ended at damage, rather than with the file. */
gboolean hgm_recording_is_damaged(const HgmRecording *recording);

gboolean hgm_recording_read_head(HgmRecording *recording, guint index, HgmRecordHead *head,
                                 GError **error);
HgmScene *hgm_recording_read_scene(HgmRecording *recording, guint index, GError **error);
