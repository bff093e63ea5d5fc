/* SPDX-License-Identifier: MIT */

/* Frames of the drawn street, and how well they were labelled. */

#pragma once

#include <gst/video/video.h>

#include "base/scene.h"
#include "elements/harness.h"
#include "gst/hgm/gsthgm.h"

#define FRAME_TIME (40 * GST_MSECOND)
#define VIDEO(format, width, height)                                                               \
  "video/x-raw,framerate=25/1,format=" #format ",width=" #width ",height=" #height
#define SMALL VIDEO(BGRx, 320, 180)

/* The stages, without the queues of hgmlabel, so a frame is labelled when its push returns. */
#define STAGES(settings)                                                                           \
  "hgmsegment name=segment model=drawn " settings " ! hgmfeatures ! hgmforest ! hgmtrack ! "       \
  "hgminfer name=infer"

/* Frame @index of a street that the test models have not seen, with its time. */
GstBuffer *street_frame(const char *caps, guint index);

/* Pushes @frame, and returns a reference to the scene that it comes out with. */
HgmScene *label(GstHarness *harness, GstBuffer *frame);

/* The share of pixels on which @scene has the truth of street_frame() @index. */
double accuracy(const HgmScene *scene, guint index);

/* The share of the pixels of @a whose label is that of @b, once that is scaled to the same size. */
double agreement(const HgmScene *a, const HgmScene *b);
