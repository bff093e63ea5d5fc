/* SPDX-License-Identifier: MIT */

/* Which way up the frames on a pad are. */

#pragma once

#include <gst/video/video.h>

#include "hgm/frame.h"

/* The turn that makes the frames that reach @sink upright: @method, unless that is
 * GST_VIDEO_ORIENTATION_AUTO. Then it is what the stream's tag asks for, less what elements
 * upstream have done already. */
HgmOrientation gst_hgm_orientation(GstPad *sink, GstVideoOrientationMethod method);
