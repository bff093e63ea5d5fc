/* SPDX-License-Identifier: MIT */

/* hgm label: works out what the input is, and opens and closes the outputs. */

#include "tools/label.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/draft.h"
#include "base/files.h"
#include "image/picture.h"
#include "tools/command.h"
#include "tools/interrupt.h"
#include "tools/options.h"

static char *output, *json_path;
static gboolean track = TRUE;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
     "Draw the labels, as .mp4, .mov, .mkv or .ts; one picture also as .png or .jpg", "FILE"},
    {"json", 0, 0, G_OPTION_ARG_FILENAME, &json_path,
     "Write a line of JSON for each picture; - is standard output", "FILE"},
    {"no-track", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &track,
     "Label each frame of a video on its own", NULL},
    {NULL},
};

/* Pictures, or else a URI. */
typedef struct {
  char *path;  /* NULL if it is not on this machine */
  char *shown; /* without a password */
  char *uri;
  char *folder;
  GPtrArray *names;
} Input;

static void input_clear(Input *input) {
  g_free(input->path);
  g_free(input->shown);
  g_free(input->uri);
  g_free(input->folder);
  g_clear_pointer(&input->names, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

static gboolean input_open(Input *input, const char *name, GError **error) {
  const gboolean is_uri = strstr(name, "://") && g_uri_peek_scheme(name);
  input->path = is_uri ? g_filename_from_uri(name, NULL, NULL) : g_strdup(name);
  g_autoptr(GUri) uri =
      is_uri ? g_uri_parse(name, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_HAS_PASSWORD, NULL) : NULL;
  input->shown = uri && g_uri_get_password(uri) ? g_uri_to_string_partial(uri, G_URI_HIDE_PASSWORD)
                                                : g_strdup(name);
  if (!input->path) {
    input->uri = g_strdup(name);
    return TRUE;
  }
  struct stat status;
  if (stat(input->path, &status) != 0)
    return hgm_fail_with_errno(error, name);

  g_autofree char *absolute =
      g_path_is_absolute(input->path) ? g_strdup(input->path) : realpath(input->path, NULL);
  if (S_ISDIR(status.st_mode)) {
    input->folder = g_strdup(input->path);
    input->names = photos_find(input->folder, error);
  } else if (hgm_is_picture_name(input->path)) {
    input->names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(input->names, g_path_get_basename(input->path));
    input->folder = g_strndup(input->path, strlen(input->path) - strlen(input->names->pdata[0]));
  } else {
    input->uri = S_ISCHR(status.st_mode) ? g_strconcat("v4l2://", absolute, NULL)
                                         : g_filename_to_uri(absolute, NULL, error);
  }
  return input->names || input->uri;
}

static gboolean protect(const Input *input, const char *path, GError **error) {
  if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return TRUE;
  gboolean is_input = (input->path && hgm_same_file(path, input->path)) ||
                      (settings.model && hgm_same_file(path, settings.model));
  for (guint i = 0; input->names && i < input->names->len; i++) {
    g_autofree char *picture = g_build_filename(input->folder, input->names->pdata[i], NULL);
    is_input |= hgm_same_file(path, picture);
  }
  return !is_input || refuse_overwriting(path, error);
}

static gboolean check_outputs(const Input *input, GError **error) {
  if ((output && !*output) || (json_path && !*json_path))
    return usage_error(error, "-o and --json need the name of a file.");
  if (output && json_path) {
    g_autofree char *video = g_canonicalize_filename(output, NULL);
    g_autofree char *json = g_canonicalize_filename(json_path, NULL);
    if (strcmp(video, json) == 0)
      return usage_error(error, "-o and --json name the same file.");
  }
  return protect(input, output, error) && protect(input, json_path, error);
}

static void finish_outputs(const Job *job, HgmDraft *json, GError **problems) {
  GError *problem = NULL;
  if (json)
    hgm_draft_finish(json, &problem);
  gather_problem(problems, g_steal_pointer(&problem));
  if (job->masks)
    masks_finish(job->masks, &problem);
  gather_problem(problems, problem);
}

static gboolean run(char **operands, GError **error) {
  g_auto(Input) input = {0};
  if (!masks_check_options(error) || !input_open(&input, operands[0], error) ||
      !check_outputs(&input, error))
    return FALSE;
  g_autoptr(HgmModel) model = settings_open_model(error);
  g_autoptr(Masks) masks = NULL;
  if (!model || !masks_open(model, &masks, error))
    return FALSE;

  interrupt_catch();
  const gboolean prints = json_path ? strcmp(json_path, "-") == 0 : !output && !masks;
  g_autoptr(HgmDraft) json = NULL;
  if (json_path && !prints && !(json = hgm_draft_new(json_path, error)))
    return FALSE;
  HgmDraft printed = {stdout, "standard output"};
  Job job = {input.shown, model, output, prints ? &printed : json, masks, track};
  if (input.names)
    photos_label(&job, input.folder, input.names, error);
  else
    video_label(&job, input.uri, error);
  if (job.n_labelled > 0)
    finish_outputs(&job, json, error);
  return !*error;
}

const Command label_command = {
    .name = "label",
    .operands = "INPUT",
    .summary = "Label a video, a stream, a camera, a picture or a folder of pictures.",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const GOptionEntry *const[]){options, mask_options, model_options, work_options, NULL},
    .run = run,
};
