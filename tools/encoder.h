/* SPDX-License-Identifier: MIT */

/* The end of a pipeline that writes H.264, and audio if there is any, to a file. */

#pragma once

#include <gst/gst.h>

typedef struct Encoder Encoder;

/* Adds its elements to @pipeline. The container goes by the extension of @path. */
Encoder *encoder_new(const char *path, GstElement *pipeline, GError **error);

/* Call it once the pipeline has ended and stopped. */
gboolean encoder_finish(Encoder *encoder, GError **error);
void encoder_free(Encoder *encoder);

/* Takes upright raw video. The file keeps the first frame's size, less an odd row or column. */
GstElement *encoder_video_input(const Encoder *encoder);

/* Whether audio of @caps goes into the file as it is. */
gboolean encoder_copies_audio(const Encoder *encoder, const GstCaps *caps);

/* The input of a new audio track, or NULL if the file cannot take it. */
GstElement *encoder_add_audio(Encoder *encoder, const GstCaps *caps);

/* Makes the audio, which runs ahead, end where the video does. */
void encoder_cut_short(Encoder *encoder);

gboolean encoder_owns(const Encoder *encoder, GstObject *object);
