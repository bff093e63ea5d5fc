/* SPDX-License-Identifier: MIT */

/* GStreamer 1.22 loses a video's full range in two ways, and shadows and highlights then clip. */

#pragma once

#include <gst/gst.h>

/* @input is the element that takes the decoded video of @decodebin. */
void keep_colour_range(GstElement *decodebin, GstElement *input);
