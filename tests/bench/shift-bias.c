/* SPDX-License-Identifier: MIT */

/* Copies a model with its first class made cheaper, which trades false positives for detections. */

#include "model/model-file.h"
#include "model/model-private.h"

int main(int argc, char **argv) {
  if (argc != 4) {
    g_printerr("Usage: shift-bias MODEL BIAS NEW-MODEL\n");
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(HgmModel) model = hgm_model_open(argv[1], &error);
  if (model)
    model->tuning.biases[0] += (float)g_ascii_strtod(argv[2], NULL);
  if (!model || !hgm_model_save(model, argv[3], &error)) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  return 0;
}
