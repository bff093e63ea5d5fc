/* SPDX-License-Identifier: MIT */

/* hgm info: what a model holds. */

#include <stdio.h>

#include "model/model-file.h"
#include "tools/command.h"
#include "tools/options.h"

static gboolean run(char **operands, GError **error) {
  g_autoptr(HgmModel) model = hgm_model_open(operands[0] ? operands[0] : DEFAULT_MODEL, error);
  if (!model)
    return FALSE;
  g_autofree char *description = hgm_model_describe(model);
  fputs(description, stdout);
  return TRUE;
}

const Command info_command = {
    .name = "info",
    .operands = "[MODEL]",
    .summary = "Show a model's classes, weights and recipe.",
    .max_operands = 1,
    .options = (const GOptionEntry *const[]){NULL},
    .run = run,
};
