/* SPDX-License-Identifier: MIT */

/* What the subcommands of `hgm` share. */

#pragma once

#include "hgm/error.h"

/* An error of the domain G_OPTION_ERROR is wrong usage, and gives exit status 2. */
typedef struct {
  const char *name;
  const char *operands; /* for the help */
  const char *summary;
  guint min_operands, max_operands;
  const GOptionEntry *const *options; /* ends with NULL */
  gboolean (*run)(char **operands, GError **error);
} Command;

extern const Command label_command, train_command, eval_command, info_command;

#define usage_error(error, ...)                                                                    \
  (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), FALSE)

static inline gboolean refuse_overwriting(const char *path, GError **error) {
  return hgm_fail(error, HGM_ERROR_INVALID,
                  "%s is an input, and would be overwritten. Choose another output.", path);
}

/* Adds the message of @problem, if there is one, to @problems as further lines. Takes it over. */
void gather_problem(GError **problems, GError *problem);

/* Writes lines to standard error, each after "hgm: ". Any thread may call it. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The "s" after a count. */
static inline const char *plural(guint64 count) {
  return count == 1 ? "" : "s";
}
