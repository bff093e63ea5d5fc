/* SPDX-License-Identifier: MIT */

#include "tools/options.h"

#include <string.h>

#include "base/cpu.h"
#include "image/analysis.h"
#include "tools/command.h"
#include "tools/progress.h"

#define MAX_THREADS 1024

Settings settings = {.infer = {.alpha = -1, .beta = -1}};

gboolean parse_number(const char *option, const char *value, guint64 min, guint64 max,
                      guint64 *number, GError **error) {
  return g_ascii_string_to_unsigned(value, 10, min, max, number, NULL) ||
         usage_error(error,
                     "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                     ", not \"%s\".",
                     option, min, max, value);
}

void extend_list(char **list, const char *value) {
  g_autofree char *earlier = *list;
  *list = g_strconcat(earlier ? earlier : "", ",", value, NULL);
}

static gboolean take_size(const char *option, const char *value, gpointer data, GError **error) {
  g_auto(GStrv) factors = g_strsplit_set(value, "xX", 2);
  guint64 size = 1;
  for (char **factor = factors; *factor; factor++) {
    guint64 number = 0;
    g_ascii_string_to_unsigned(*factor, 10, 1, HGM_MAX_ANALYSIS_SIZE, &number, NULL);
    size *= number;
  }
  settings.size = (guint)size;
  return (size >= HGM_MIN_ANALYSIS_SIZE && size <= HGM_MAX_ANALYSIS_SIZE) ||
         usage_error(error, "%s takes from %u to %u pixels, such as 691200 or 960x720, not \"%s\".",
                     option, HGM_MIN_ANALYSIS_SIZE, HGM_MAX_ANALYSIS_SIZE, value);
}

static gboolean take_threads(const char *option, const char *value, gpointer data, GError **error) {
  guint64 number = 0;
  const gboolean valid = parse_number(option, value, 0, MAX_THREADS, &number, error);
  settings.n_threads = (guint)number;
  return valid;
}

const GOptionEntry work_options[] = {
    {"size", 0, 0, G_OPTION_ARG_CALLBACK, take_size,
     "Analyse this many pixels of each picture, such as 960x720", "PIXELS"},
    {"threads", 'j', 0, G_OPTION_ARG_CALLBACK, take_threads,
     "Use this many threads (default: one for each core)", "N"},
    {NULL},
};

const GOptionEntry model_options[] = {
    {"model", 'm', 0, G_OPTION_ARG_FILENAME, &settings.model,
     "A model's name or file (default: " DEFAULT_MODEL ")", "MODEL"},
    {"structure", 0, 0, G_OPTION_ARG_STRING, &settings.infer.structure,
     "regions, flat, tree, bayes, hcrf or hmgm", "STRUCTURE"},
    {"solver", 0, 0, G_OPTION_ARG_STRING, &settings.infer.solver,
     "icm, bp, trws, expansion, swap or gibbs", "SOLVER"},
    {NULL},
};

HgmModel *settings_open_model(GError **error) {
  if (!hgm_infer_options_check(&settings.infer, error)) {
    (*error)->domain = G_OPTION_ERROR;
    return NULL;
  }
  return hgm_model_open(settings.model ? settings.model : DEFAULT_MODEL, error);
}

HgmTraining settings_training(void) {
  return (HgmTraining){.n_threads = hgm_cpu_threads(settings.n_threads), .progress = progress_show};
}
