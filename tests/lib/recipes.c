/* SPDX-License-Identifier: MIT */

/* Recipes as people save them, and as they mistype them. */

#include <string.h>

#include "model/recipe.h"
#include "support/check-main.h"

#define START "[recipe]\nsegmenter = superpixels\nfeatures = summary\n"

static const char *const spellings[] = {
    "\xef\xbb\xbf" START "[forest]\ntrees = 7",
    "[recipe]\r\nsegmenter = superpixels\r\nfeatures = summary\r\n[forest]\r\ntrees = 7\r\n",
    "[recipe]\rsegmenter = superpixels\rfeatures = summary\r[forest]\rtrees = 7\r",
    "\n# A comment\n; another\n" START "\n\n  [ Forest ]  \n\tTREES=7 \t\n\n",
    START "[forest] # small\ntrees =\u00a07  # enough",
    "[recipe]\nsegmenter = superpixels\n[forest]\ntrees = 7\n[recipe]\nfeatures = summary\n",
};

START_TEST(a_recipe_reads_the_same_however_it_is_saved) {
  const char *clean = START "[forest]\ntrees = 7\n";
  g_autoptr(HgmRecipe) expected = hgm_recipe_parse(clean, strlen(clean), NULL);
  g_autoptr(HgmRecipe) recipe = hgm_recipe_parse(spellings[_i], strlen(spellings[_i]), NULL);
  ck_assert_ptr_nonnull(strstr(hgm_recipe_text(expected), "trees=7\n"));
  ck_assert_str_eq(hgm_recipe_text(recipe), hgm_recipe_text(expected));

  gsize size;
  g_autofree char *wide = g_convert(clean, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
  g_autoptr(HgmRecipe) from_wide = hgm_recipe_parse(wide, size, NULL);
  ck_assert_str_eq(hgm_recipe_text(from_wide), hgm_recipe_text(expected));
}
END_TEST

static const struct {
  const char *text, *message;
} mistakes[] = {
    {"", "must name a segmenter"},
    {"trees = 7\n" START, "line 1: expected `[group]`"},
    {START "[forest]\ntrees 7", "line 5: expected"},
    {START "[forest]\ntress = 7", "no key called tress. Its keys are: trees,"},
    {START "[forrest]\ntrees = 7", "[forrest] is not a method"},
    {START "[forest]\ntrees = 7\nTrees = 8", "line 6: [forest] has trees twice"},
    {START "[forest]\ntrees = 7.5", "expected a whole number from 1 to 4096"},
    {START "[forest]\nbalance = 0,5", "with a point for any decimals"},
    {START "[forest]\nbalance = nan", "expected a number from 0 to 1"},
    {START "potentials = contrast, Contrast", "listed twice"},
    {START "classifier = oracle", "no classifier called \"oracle\""},
    {START "[inference]\nstructure = star", "no structure called \"star\""},
    {START "[classes]\nsky = 1, 2", "expected 3 numbers"},
    {START "# caf\xe9", "not UTF-8"},
};

START_TEST(a_mistake_is_named) {
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(hgm_recipe_parse(mistakes[_i].text, strlen(mistakes[_i].text), &error));
  ck_assert_msg(strstr(error->message, mistakes[_i].message), "%s", error->message);
}
END_TEST

START_TEST(class_names_keep_their_spelling) {
  const char *text = START "[classes]\nStraße + Gehweg = 1, 2, 3\n";
  g_autoptr(HgmRecipe) typed = hgm_recipe_parse(text, strlen(text), NULL);
  const char *kept = hgm_recipe_text(typed);
  g_autoptr(HgmRecipe) recipe = hgm_recipe_parse(kept, strlen(kept), NULL);
  ck_assert_str_eq(hgm_classes_get_name(hgm_recipe_classes(recipe), 0), "Straße + Gehweg");
  ck_assert_uint_eq(hgm_classes_get_colour(hgm_recipe_classes(recipe), 0), 0x010203);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_recipe_reads_the_same_however_it_is_saved, 0,
                      G_N_ELEMENTS(spellings));
  tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(mistakes));
  tcase_add_test(tests, class_names_keep_their_spelling);
}
