/* SPDX-License-Identifier: MIT */

/* Building and watching a GStreamer pipeline. */

#pragma once

#include <gst/gst.h>

/* Starts GStreamer, with the hgm elements that this command is linked to. */
GstElement *pipeline_new(GError **error);
void pipeline_free(GstElement *pipeline);

/* Adds one element, or a bin of a chain of them. @description is never the user's text. */
GstElement *pipeline_add(GstElement *pipeline, const char *description, GError **error);

void pipeline_watch(GstElement *element, const char *pad_name, GstPadProbeType type,
                    GstPadProbeCallback callback, gpointer data);

/* The next error or end of stream, or NULL after @timeout. */
GstMessage *pipeline_wait(GstElement *pipeline, GstClockTime timeout);

/* Sets @error from an error message, blaming @name. Returns FALSE. */
gboolean pipeline_fail(GstMessage *message, const char *name, GError **error);

/* Posts a copy of @error from @element. */
void pipeline_post_error(GstElement *element, GError *error);
