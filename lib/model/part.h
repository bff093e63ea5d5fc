/* SPDX-License-Identifier: MIT */

/* The life of a method in a model: named in a recipe, given what it learned, and freed. */

#pragma once

#include "base/method.h"

/* Finds @name in @table, which ends with NULL, and reads its group of @file. @kind is for errors.
 */
gboolean hgm_part_init(HgmPart *part, const char *kind, const HgmMethod *const *table,
                       const char *name, GKeyFile *file, GError **error);

/* Keeps a reference to @learned, which may be floating. */
gboolean hgm_part_load(HgmPart *part, GVariant *learned, const HgmShape *shape, GError **error);

void hgm_part_clear(HgmPart *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HgmPart, hgm_part_clear)
