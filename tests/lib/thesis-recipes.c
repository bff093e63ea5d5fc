/* SPDX-License-Identifier: MIT */

/* The yang2011 recipes as whole models, on drawn streets. */

#include <math.h>

#include "model/model-private.h"
#include "support/check-main.h"
#include "support/streets.h"

static const char *const recipes[] = {"yang2011-watershed", "yang2011-meanshift"};

/* The built-in @name, with four trees and the feature sets @features, unless that is NULL. */
static HgmModel *train(const char *name, const char *features, guint n_pictures) {
  g_autoptr(HgmRecipe) recipe = hgm_recipe_open(name, NULL);
  ck_assert_int_eq(g_key_file_get_integer(recipe->file, "forest", "trees", NULL), 250);
  g_key_file_set_integer(recipe->file, "forest", "trees", 4);
  if (features) {
    g_key_file_set_string(recipe->file, "recipe", "features", features);
    g_key_file_remove_key(recipe->file, "recipe", "potentials", NULL);
    g_key_file_remove_group(recipe->file, "sift", NULL);
    g_key_file_remove_group(recipe->file, "location", NULL);
  }
  g_autofree char *text = g_key_file_to_data(recipe->file, NULL, NULL);
  g_autoptr(HgmCorpus) corpus = streets_corpus(1, n_pictures);
  g_autoptr(GError) error = NULL;
  HgmModel *model = streets_train(text, corpus, &(HgmTraining){1, 1}, &error);
  ck_assert_msg(model, "%s", error->message);
  return model;
}

START_TEST(a_recipe_has_178_features_and_learns_the_street) {
  g_autoptr(HgmModel) model = train(recipes[_i], NULL, 6);
  ck_assert_uint_eq(model->shape.n_features, 178);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 4);
  ck_assert_double_gt(streets_accuracy(model, unseen, NULL), 0.75);
}

START_TEST(a_recipe_chooses_among_the_feature_sets) {
  const char *const lists[] = {"basic", "colour", "peucker", "walsh", "sift", "Walsh, basic"};
  const guint counts[] = {11, 9, 12, 18, 128, 29};
  g_autoptr(HgmModel) model = train(recipes[1], lists[_i], 1);
  ck_assert_uint_eq(model->shape.n_features, counts[_i]);
}

START_TEST(scores_count_by_the_root_of_a_regions_share_of_its_level) {
  g_autoptr(HgmModel) model = train(recipes[0], "colour", 1);
  g_autoptr(HgmCorpus) unseen = streets_corpus(100, 1);
  g_autoptr(HgmScene) scene = streets_label(model, hgm_corpus_sample(unseen, 0), NULL, 1);
  const HgmHierarchy *hierarchy = scene->hierarchy;
  const HgmGraphicalModel graphical = hgm_model_graphical(model, HGM_STRUCTURE_TREE);
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autofree guint8 *labels = g_malloc(hgm_hierarchy_size(hierarchy));
  ck_assert(hgm_minimise(&graphical, scene, scene->scores, energy, workspace, labels,
                         &(HgmSolution){0}, NULL));

  for (guint level = 0; level < HGM_MAX_LEVELS; level++) {
    const guint first = hierarchy->first_region[level], end = hierarchy->first_region[level + 1];
    for (guint i = first; i < end; i += 7) {
      const double weight = sqrt(hierarchy->regions[i].area * (end - first) / (160.0 * 120));
      const double score = hgm_matrix_row(scene->scores, i)[3];
      ck_assert_double_eq_tol(hgm_matrix_row(&energy->unary, i)[3] / weight, -log(score), 0.01);
    }
  }
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_recipe_has_178_features_and_learns_the_street, 0, 2);
  tcase_add_loop_test(tests, a_recipe_chooses_among_the_feature_sets, 0, 6);
  tcase_add_test(tests, scores_count_by_the_root_of_a_regions_share_of_its_level);
}
