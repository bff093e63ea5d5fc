/* SPDX-License-Identifier: MIT */

/* Options that several subcommands take. */

#pragma once

#include "base/training.h"
#include "model/stages.h"

#define DEFAULT_MODEL "street"

typedef struct {
  guint size;      /* 0 is the model's or the recipe's own */
  guint n_threads; /* 0 is one for each core */
  char *model;
  HgmInferOptions infer;
} Settings;

extern Settings settings;

extern const GOptionEntry work_options[];  /* --size, --threads */
extern const GOptionEntry model_options[]; /* --model, --structure, --solver */

/* Checks the options of the model, and opens it. */
HgmModel *settings_open_model(GError **error);

/* With the chosen threads, and progress on standard error. */
HgmTraining settings_training(void);

/* The value of @option, as a whole number from @min to @max. */
gboolean parse_number(const char *option, const char *value, guint64 min, guint64 max,
                      guint64 *number, GError **error);

/* Adds to a comma-separated @list, which may be NULL, for an option that is given again. */
void extend_list(char **list, const char *value);
