/* SPDX-License-Identifier: MIT */

#include "fuzz/models.h"

#include <string.h>

#include "render/street.h"
#include "support/streets.h"

const HgmFrame *small_frame(void) {
  static guint32 pixels[FRAME_WIDTH * FRAME_HEIGHT];
  static HgmFrame frame;
  if (frame.width == 0) {
    frame = (HgmFrame){
        HGM_FORMAT_BGRX, FRAME_WIDTH, FRAME_HEIGHT, {(guint8 *)pixels}, {4 * FRAME_WIDTH}};
    hgm_street_draw_picture(&(HgmStreetView){1, 0, FRAME_WIDTH, FRAME_HEIGHT}, frame.planes[0],
                            frame.strides[0]);
  }
  return &frame;
}

HgmModel *train_small_model(const char *text, const char *checkpoint, GError **error) {
  static HgmCorpus *corpus;
  if (!corpus)
    corpus = streets_corpus(2, 1);
  g_autoptr(HgmClasses) classes = streets_classes();
  g_autoptr(HgmRecipe) recipe = hgm_recipe_parse(text, strlen(text), error);
  const HgmTraining training = {.seed = 1, .n_threads = 1, .checkpoint = checkpoint};
  return recipe ? hgm_train(recipe, classes, corpus, corpus, &training, error) : NULL;
}
