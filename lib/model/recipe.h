/* SPDX-License-Identifier: MIT */

/* A recipe is a key file that names a method for each stage, and its parameters. Immutable. */

#pragma once

#include "hgm/classes.h"

typedef struct _HgmRecipe HgmRecipe;

/* @name is a built-in recipe or a path. */
HGM_API HgmRecipe *hgm_recipe_open(const char *name, GError **error);

/* The same with another analysis size, unless @size is 0. */
HGM_API HgmRecipe *hgm_recipe_open_at_size(const char *name, guint size, GError **error);

/* Does not open the `base` model: this is for a recipe that is complete, as in a model file. */
HgmRecipe *hgm_recipe_parse(const char *text, gsize length, GError **error);

HGM_API HgmRecipe *hgm_recipe_ref(HgmRecipe *recipe);
HGM_API void hgm_recipe_unref(HgmRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmRecipe, hgm_recipe_unref)

/* The recipe with every default written out, as a model keeps it. */
HGM_API const char *hgm_recipe_text(const HgmRecipe *recipe);

/* In pixels. */
HGM_API guint hgm_recipe_analysis_size(const HgmRecipe *recipe);

/* The classes that it fixes, or NULL if it takes those of the datasets. */
HGM_API HgmClasses *hgm_recipe_classes(const HgmRecipe *recipe);
