/* SPDX-License-Identifier: MIT */

/* Writes the masks and the JSON of a video, from the labelled frames that reach an element. */

#pragma once

#include <gst/video/video.h>

#include "tools/label.h"

typedef struct {
  const Job *job;
  GstElement *element; /* on which a failure to write is posted */
  gboolean live;
  gint n_frames;  /* atomic */
  gint64 reached; /* the stream time after the last frame */

  /*< private >*/
  HgmWorkspace *workspace;
  GstVideoInfo info;
  GstSegment segment;
} Tap;

/* @tap starts as zeros, and must outlive the streaming. */
void tap_attach(Tap *tap, const Job *job, GstElement *element);
void tap_clear(Tap *tap);
