/* SPDX-License-Identifier: MIT */

/* A checkpoint that loads is trained to its end. Its file is in the working folder. */

#include <glib/gstdio.h>

#include "base/files.h"
#include "fuzz/models.h"
#include "fuzz/target.h"

#define PATH "input.checkpoint"

static gboolean train(GError **error) {
  g_autoptr(HgmModel) model = train_small_model(
      "[recipe]\nsegmenter=grid\nfeatures=network\n[forest]\ntrees=1\n" SMALL_NETWORK, PATH, error);
  return model != NULL;
}

gboolean fuzz(GBytes *input, GError **error) {
  save_bytes(PATH, input);
  return train(error);
}

void make_seeds(void) {
  g_remove(PATH);
  g_assert_true(train(NULL));
  add_seed(hgm_file_read(PATH, G_MAXINT, NULL));
}
