/* SPDX-License-Identifier: MIT */

/* A frame's labels in the forms that other GStreamer software reads. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/settings.h"

/* Attaches and posts what @settings ask for. @buffer is writable, and its scene has labels. */
void gst_hgm_publish(GstBaseTransform *element, GstBuffer *buffer, const GstHgmSettings *settings);
