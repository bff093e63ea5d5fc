/* SPDX-License-Identifier: MIT */

/* Labelling pictures, each on its own and several at once. GStreamer is not started for that. */

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/parallel.h"
#include "image/picture.h"
#include "record/json-lines.h"
#include "tools/command.h"
#include "tools/interrupt.h"
#include "tools/label.h"
#include "tools/options.h"
#include "tools/progress.h"
#include "tools/slides.h"

/* Pictures finish out of turn, and wait for theirs. This bounds how many do. */
#define ROUND_PER_THREAD 32

typedef struct {
  gboolean ready;
  GError *error;
  gboolean labelled, resumed;
  gboolean fatal; /* the error would be the same for every picture */
  GString *line;
  HgmPicture *slide;
} Outcome;

typedef struct {
  Job *job;
  const char *folder;
  const GPtrArray *names;
  Slides *slides;
  GPtrArray *workspaces;
  Outcome *outcomes;
  guint first; /* of this round */

  GMutex lock; /* for the rest, and for `ready` */
  guint n_delivered, n_failed, n_resumed;
  GError *fatal; /* an output cannot be written */
} Batch;

GPtrArray *photos_find(const char *folder, GError **error) {
  g_autoptr(GPtrArray) all = hgm_folder_list(folder, hgm_is_picture_name, error);
  if (!all)
    return NULL;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < all->len; i++) {
    g_autofree char *path = g_build_filename(folder, all->pdata[i], NULL);
    if (!hgm_path_has_extension(path, "png") || !is_own_mask(path))
      g_ptr_array_add(names, g_steal_pointer(&all->pdata[i]));
  }
  if (names->len > 0)
    return g_steal_pointer(&names);
  g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND, "the folder has no JPEG or PNG pictures.");
  hgm_blame_file(error, folder);
  return NULL;
}

static char *picture_path(const Batch *batch, guint index) {
  return g_build_filename(batch->folder, batch->names->pdata[index], NULL);
}

/* The same for every name of one file; NULL if there is none. */
static char *identity_of(const char *path) {
  struct stat status;
  return stat(path, &status) != 0
             ? NULL
             : g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

static void refuse(const Batch *batch, guint index, const char *mask, const char *cause) {
  GError **error = &batch->outcomes[index].error;
  g_clear_error(error);
  g_autofree char *path = picture_path(batch, index);
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "its mask, %s, %s", mask, cause);
  hgm_blame_file(error, path);
}

static void refuse_clashes(const Batch *batch) {
  g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < batch->names->len; i++) {
    g_autofree char *path = picture_path(batch, i);
    char *identity = identity_of(path);
    if (identity)
      g_hash_table_add(inputs, identity);
  }
  g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < batch->names->len; i++) {
    char *mask = masks_path(batch->job->masks, batch->names->pdata[i]);
    g_autofree char *identity = identity_of(mask);
    gpointer other;
    if (identity && g_hash_table_contains(inputs, identity)) {
      refuse(batch, i, mask, "would overwrite an input. Choose another folder.");
    } else if (g_hash_table_lookup_extended(owners, mask, NULL, &other)) {
      static const char CAUSE[] = "would also be that of another picture. Rename one of them.";
      refuse(batch, GPOINTER_TO_UINT(other), mask, CAUSE);
      refuse(batch, i, mask, CAUSE);
    }
    g_hash_table_insert(owners, mask, GUINT_TO_POINTER(i));
  }
}

static gboolean label_picture(const Batch *batch, guint index, HgmWorkspace *workspace,
                              Outcome *outcome, GError **error) {
  const Job *job = batch->job;
  const char *name = batch->names->pdata[index];
  g_autofree char *path = picture_path(batch, index);
  g_autoptr(GBytes) contents = hgm_file_read(path, HGM_MAX_PICTURE_BYTES, error);
  if (!contents)
    return FALSE;
  g_autofree char *stamp = job->masks ? masks_stamp(job->masks, contents) : NULL;
  outcome->resumed = job->masks && masks_are_done(job->masks, name, stamp);
  if (outcome->resumed && !job->json && !batch->slides)
    return TRUE;

  g_autoptr(HgmPicture) picture = hgm_picture_decode(contents, error);
  g_autoptr(HgmScene) scene = picture ? hgm_label_picture(job->model, picture, settings.size,
                                                          &settings.infer, workspace, error)
                                      : NULL;
  if (!scene)
    return hgm_blame_file(error, path);
  if (job->masks && !outcome->resumed &&
      !masks_write(job->masks, name, stamp, scene, picture, workspace, error)) {
    outcome->fatal = (*error)->domain == G_FILE_ERROR &&
                     (*error)->code != G_FILE_ERROR_NAMETOOLONG &&
                     (*error)->code != G_FILE_ERROR_ISDIR;
    return FALSE;
  }
  if (job->json) {
    outcome->line = g_string_new("");
    hgm_json_append_line(outcome->line, scene,
                         &(HgmJsonLine){index, .file = name, .upright = TRUE});
  }
  if (batch->slides)
    outcome->slide = slides_draw(batch->slides, scene, picture);
  return TRUE;
}

static void deliver(Batch *batch, Outcome *outcome) {
  g_autoptr(GError) error = g_steal_pointer(&outcome->error);
  g_autoptr(GString) line = outcome->line;
  g_autoptr(HgmPicture) slide = outcome->slide;
  batch->n_resumed += outcome->resumed;
  batch->job->n_labelled += outcome->labelled;
  if (batch->fatal)
    return;
  if (error && (batch->names->len == 1 || outcome->fatal)) {
    batch->fatal = g_steal_pointer(&error);
  } else if (error) {
    note("%s", error->message);
    batch->n_failed++;
  }
  if (line)
    fputs(line->str, batch->job->json->stream);
  if (slide)
    slides_add(batch->slides, slide, &batch->fatal);
}

static void take_picture(guint number, guint worker, gpointer data) {
  Batch *batch = data;
  const guint index = batch->first + number;
  Outcome *outcome = &batch->outcomes[index];
  if (!outcome->error && !interrupted())
    outcome->labelled =
        label_picture(batch, index, batch->workspaces->pdata[worker], outcome, &outcome->error);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
  outcome->ready = TRUE;
  while (batch->n_delivered < batch->names->len && batch->outcomes[batch->n_delivered].ready)
    deliver(batch, &batch->outcomes[batch->n_delivered++]);
  if (!interrupted())
    progress_show("labelling", batch->n_delivered - batch->n_resumed,
                  batch->names->len - batch->n_resumed, NULL);
}

static void run_batch(Batch *batch) {
  const guint n_cores = settings_training().n_threads, count = batch->names->len;
  const guint n_threads = MIN(n_cores, count), round = n_threads * ROUND_PER_THREAD;
  g_autoptr(GPtrArray) workspaces = batch->workspaces = hgm_workspaces_new(n_threads);
  g_mutex_init(&batch->lock);
  for (; batch->first < count && !batch->fatal && !interrupted(); batch->first += round)
    hgm_parallel_for(n_threads, MIN(round, count - batch->first), take_picture, batch);
  g_mutex_clear(&batch->lock);
  for (guint i = batch->n_delivered; i < count; i++)
    g_clear_error(&batch->outcomes[i].error);
}

static gboolean sum_up(const Batch *batch, double seconds, GError **error) {
  const guint count = batch->names->len, n_labelled = batch->job->n_labelled;
  const guint n_new = n_labelled - batch->n_resumed;
  g_autofree char *time = format_duration(seconds);
  if (batch->n_resumed > 0)
    note("kept %u mask%s from an earlier run.", batch->n_resumed, plural(batch->n_resumed));
  if (n_new > 0 && count > 1)
    note("labelled %u picture%s in %s.", n_new, plural(n_new), time);
  if (n_labelled + batch->n_failed < count)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "interrupted after %u of %u pictures. The same command does the rest.",
                    n_labelled, count);
  return batch->n_failed == 0 ||
         hgm_fail(error, HGM_ERROR_INVALID, "%u of %u pictures failed.", batch->n_failed, count);
}

gboolean photos_label(Job *job, const char *folder, const GPtrArray *names, GError **error) {
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(Slides) slides = job->output ? slides_new(job->output, names->len, error) : NULL;
  if (job->output && !slides)
    return FALSE;
  g_autofree Outcome *outcomes = g_new0(Outcome, names->len);
  Batch batch = {job, folder, names, slides, .outcomes = outcomes};
  if (job->masks)
    refuse_clashes(&batch);
  run_batch(&batch);
  if (slides && !batch.fatal && job->n_labelled > 0)
    slides_finish(slides, &batch.fatal);
  if (!batch.fatal)
    return sum_up(&batch, g_timer_elapsed(timer, NULL), error);
  g_propagate_error(error, batch.fatal);
  return FALSE;
}
