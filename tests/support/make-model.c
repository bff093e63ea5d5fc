/* SPDX-License-Identifier: MIT */

/* make-model RECIPE OUTPUT: trains a small model for the tests on drawn streets of seeds 100 and
 * up. The recipe has the street's classes, or else `ground` and `sky`. */

#include "image/analysis.h"
#include "model/model-file.h"
#include "render/street.h"
#include "train/trainer.h"

#define WIDTH 320
#define HEIGHT 180

static HgmSample draw_sample(guint seed, guint n_classes, HgmWorkspace *workspace) {
  const HgmStreetView view = {seed, seed % 7, WIDTH, HEIGHT};
  g_autofree guint8 *pixels = g_malloc(4 * WIDTH * HEIGHT);
  hgm_street_draw_picture(&view, pixels, 4 * WIDTH);
  const HgmFrame frame = {HGM_FORMAT_BGRX, WIDTH, HEIGHT, {pixels}, {4 * WIDTH}};
  const HgmGeometry geometry = {WIDTH, HEIGHT, HGM_ORIENTATION_UPRIGHT, WIDTH, HEIGHT};
  hgm_workspace_rewind(workspace);
  HgmSample sample = {hgm_analysis_image(&frame, &geometry, workspace), g_malloc(WIDTH * HEIGHT)};
  hgm_street_draw_truth(&view, sample.truth, WIDTH, NULL);
  for (guint i = 0; n_classes == 2 && i < WIDTH * HEIGHT; i++)
    sample.truth[i] = sample.truth[i] == HGM_STREET_SKY;
  return sample;
}

static HgmCorpus *draw_corpus(guint first_seed, guint n_samples, guint n_classes) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmCorpus *corpus = hgm_corpus_new(n_classes);
  for (guint i = 0; i < n_samples; i++)
    hgm_corpus_add(corpus, draw_sample(first_seed + i, n_classes, workspace));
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
