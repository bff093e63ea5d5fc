/* SPDX-License-Identifier: MIT */

/* The datasets named on the command line. Their problems are gathered, to be listed all at once. */

#pragma once

#include "train/dataset.h"

extern const GOptionEntry dataset_options[]; /* --ignore, --images */

/* The HgmDatasets of those @paths that open. @paths may be NULL. */
GPtrArray *datasets_open(char **paths, const char *split, GError **problems);

HgmClasses *datasets_classes(const GPtrArray *datasets, GError **problems);

/* Refuses a name given to --ignore that none of @datasets has. */
gboolean datasets_check_ignored(const GPtrArray *datasets, GError **error);

/* Refuses an @output that is one of their files. */
gboolean datasets_protect(const GPtrArray *datasets, const char *output, GError **error);
