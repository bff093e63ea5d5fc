/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "fuzz/target.h"
#include "model/built-in.h"
#include "model/recipe.h"

gboolean fuzz(GBytes *input, GError **error) {
  g_autoptr(HgmRecipe) recipe =
      hgm_recipe_parse(g_bytes_get_data(input, NULL), g_bytes_get_size(input), error);
  if (!recipe)
    return FALSE;

  /* A model keeps this text, so it must mean the same when the model is opened. */
  const char *text = hgm_recipe_text(recipe);
  g_autoptr(GError) cause = NULL;
  g_autoptr(HgmRecipe) again = hgm_recipe_parse(text, strlen(text), &cause);
  g_assert_no_error(cause);
  g_assert_cmpstr(hgm_recipe_text(again), ==, text);
  return TRUE;
}

void make_seeds(void) {
  g_auto(GStrv) names = hgm_built_in_names(HGM_BUILT_IN_RECIPE);
  for (char **name = names; *name; name++) {
    GBytes *written = hgm_built_in_open(HGM_BUILT_IN_RECIPE, *name, G_MAXINT, NULL);
    g_autoptr(HgmRecipe) recipe =
        hgm_recipe_parse(g_bytes_get_data(written, NULL), g_bytes_get_size(written), NULL);
    add_seed(written);
    add_text_seed(hgm_recipe_text(recipe));
  }
}
