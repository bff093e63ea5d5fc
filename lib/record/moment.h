/* SPDX-License-Identifier: MIT */

/* When a frame was taken. */

#pragma once

#include "record/fingerprint.h"

#define HGM_NO_TIME (-1)

/* Times are in nanoseconds, or HGM_NO_TIME. */
typedef struct {
  gint64 time;     /* from the start of the stream */
  gint64 utc;      /* from 1970 */
  gboolean reused; /* whether its labels were computed from another frame */
} HgmMoment;

/* What a record says of its frame, beside the scene. */
typedef struct {
  HgmMoment moment;
  HgmFingerprint fingerprint;
} HgmRecordHead;
