/* SPDX-License-Identifier: MIT */

/* A test file of tests/elements defines add_tests(), and gets its main() from here, with the hgm
 * elements registered. */

#pragma once

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

void add_tests(TCase *tests);

/* A harness round the gst-launch line @launch, which is fed @caps unless that is NULL. It keeps the
 * messages that the elements post. */
GstHarness *harness_new(const char *launch, const char *caps);
void harness_free(GstHarness *harness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstHarness, harness_free)

/* The element of @harness or @pipeline that is called @name. The caller gets no reference. */
GstElement *child(GstElement *bin, const char *name);

/* Of an error or a warning. */
char *message_text(GstMessage *message);

/* Waits for an error or a warning from within @bin, and asserts that its text holds @words. */
void assert_message(GstElement *bin, GstMessageType type, const char *words);

/* A pipeline from a gst-launch line, not yet started. */
GstElement *pipeline_new(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Plays @pipeline to its end and stops it. Returns the text of the first error, or NULL. */
char *pipeline_run(GstElement *pipeline);
