/* SPDX-License-Identifier: MIT */

/* Models and recipes are given by name or by path. */

#pragma once

#include <glib.h>

typedef enum {
  HGM_BUILT_IN_MODEL,
  HGM_BUILT_IN_RECIPE,
} HgmBuiltIn;

/* The names of those in the library, sorted. */
GStrv hgm_built_in_names(HgmBuiltIn kind);

/* The contents of the built-in @name; else of the file @name; else, for a model, of NAME.hgm on the
 * search path. Refuses a file of over @limit bytes. */
GBytes *hgm_built_in_open(HgmBuiltIn kind, const char *name, gsize limit, GError **error);
