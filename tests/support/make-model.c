/* SPDX-License-Identifier: MIT */

/* make-model RECIPE OUTPUT: trains a small model for the tests on drawn streets of seeds 100 and
 * up. The recipe has the street's classes, or else `ground` and `sky`. */

#include "model/model-file.h"
#include "support/streets.h"

#define WIDTH 320
#define HEIGHT 180

static HgmCorpus *draw_corpus(guint first_seed, guint n_samples, guint n_classes) {
  HgmCorpus *corpus = hgm_corpus_new(n_classes);
  for (guint seed = first_seed; seed < first_seed + n_samples; seed++) {
    const HgmSample sample = streets_sample(&(HgmStreetView){seed, seed % 7, WIDTH, HEIGHT}, 0);
    for (guint i = 0; n_classes == 2 && i < WIDTH * HEIGHT; i++)
      sample.truth[i] = sample.truth[i] == HGM_STREET_SKY;
    hgm_corpus_add(corpus, sample);
  }
  return corpus;
}

static gboolean make_model(const char *recipe_path, const char *path, GError **error) {
  g_autoptr(HgmRecipe) recipe = hgm_recipe_open(recipe_path, error);
  if (!recipe)
    return FALSE;
  HgmClasses *classes = hgm_recipe_classes(recipe);
  g_autoptr(HgmCorpus) corpus = draw_corpus(100, 60, hgm_classes_get_count(classes));
  g_autoptr(HgmCorpus) validation = draw_corpus(200, 4, hgm_classes_get_count(classes));
  const HgmTraining training = {.seed = 1, .n_threads = 1};
  g_autoptr(HgmModel) model = hgm_train(recipe, classes, corpus, validation, &training, error);
  return model && hgm_model_save(model, path, error);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  if (argc == 3 && make_model(argv[1], argv[2], &error))
    return 0;
  g_printerr("%s\n", error ? error->message : "Usage: make-model RECIPE OUTPUT");
  return 1;
}
