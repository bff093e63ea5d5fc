/* SPDX-License-Identifier: MIT */

#include "support/streets.h"

#include <check.h>
#include <string.h>

#include "base/classes.h"
#include "model/model-private.h"
#include "model/stages.h"

enum {
  WIDTH = 160,
  HEIGHT = 120,
  AREA = WIDTH * HEIGHT
};

HgmClasses *streets_classes(void) {
  static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g",
                                      "h", "i", "j", "k", "l", "m"};
  static const guint32 colours[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
  return hgm_classes_new(HGM_STREET_N_CLASSES, names, colours, NULL);
}

HgmSample streets_sample(const HgmStreetView *view, guint dataset) {
  const guint area = view->width * view->height;
  g_autofree guint32 *words = g_new(guint32, area);
  const HgmSample sample = {hgm_image_new(view->width, view->height), g_malloc(area), dataset};
  hgm_street_draw_picture(view, (guint8 *)words, 4 * (gint)view->width);
  hgm_street_draw_truth(view, sample.truth, (gint)view->width);
  for (guint i = 0; i < area; i++)
    for (guint plane = 0; plane < 3; plane++)
      sample.image->planes[plane][i] = (guint8)(words[i] >> (16 - 8 * plane));
  return sample;
}

void streets_add(HgmCorpus *corpus, guint first_seed, guint n, guint dataset) {
  for (guint seed = first_seed; seed < first_seed + n; seed++)
    hgm_corpus_add(corpus, streets_sample(&(HgmStreetView){seed, 0, WIDTH, HEIGHT}, dataset));
}

HgmCorpus *streets_corpus(guint first_seed, guint n) {
  HgmCorpus *corpus = hgm_corpus_new(HGM_STREET_N_CLASSES);
  streets_add(corpus, first_seed, n, 0);
  return corpus;
}

HgmModel *streets_train(const char *recipe, const HgmCorpus *corpus, const HgmTraining *training,
                        GError **error) {
  g_autoptr(HgmRecipe) parsed = hgm_recipe_parse(recipe, strlen(recipe), error);
  g_autoptr(HgmClasses) classes = streets_classes();
  return parsed ? hgm_train(parsed, classes, corpus, NULL, training, error) : NULL;
}

HgmScene *streets_label(HgmModel *model, const HgmSample *sample, const char *structure,
                        guint n_threads) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(n_threads);
  g_autoptr(HgmInferrer) inferrer = hgm_inferrer_new();
  const guint width = sample->image->width, height = sample->image->height;
  g_autoptr(HgmScene) cut = hgm_model_segment(
      model, &(HgmGeometry){width, height, 0, width, height}, sample->image, workspace);
  g_autoptr(HgmScene) described = hgm_stage_describe(cut, workspace, NULL);
  g_autoptr(HgmScene) scored = hgm_stage_classify(described, workspace, NULL);
  HgmScene *scene = hgm_stage_infer(scored, &(HgmInferOptions){structure, NULL, -1, -1}, inferrer,
                                    workspace, NULL);
  ck_assert_ptr_nonnull(scene);
  return scene;
}

double streets_accuracy(HgmModel *model, const HgmCorpus *corpus, const char *structure) {
  guint right = 0;
  for (guint s = 0; s < corpus->samples->len; s++) {
    const HgmSample *sample = hgm_corpus_sample(corpus, s);
    g_autoptr(HgmScene) scene = streets_label(model, sample, structure, 1);
    for (guint i = 0; i < AREA; i++)
      right += scene->labelling->map[i] == sample->truth[i];
  }
  return (double)right / (corpus->samples->len * AREA);
}
