/* SPDX-License-Identifier: MIT */

/* Key files as people type them. */

#pragma once

#include <glib.h>

/* Adds the keys of @text to @file. Groups and keys are put in lower case, except the keys of
 * [classes]. A key that stands twice is refused, and errors name the line. */
gboolean hgm_key_file_read(GKeyFile *file, const char *text, GError **error);

/* Copies into @to the keys of @group that it lacks. */
void hgm_key_file_inherit(GKeyFile *to, GKeyFile *from, const char *group);
