/* SPDX-License-Identifier: MIT */

#include "network/course.h"

#include <float.h>
#include <string.h>

#include "base/draft.h"
#include "base/files.h"
#include "base/sealed.h"
#include "hgm/error.h"
#include "network/quantise.h"

#define STEPS_BETWEEN_CHECKPOINTS 500
#define MOST_PROBES 100

/* The fingerprint, the steps planned and taken, and the optimiser's vectors. */
static const HgmSeal seal = {"HGMCHECK", 1, "(suu" HGM_FLOATS_TYPE ")", "checkpoint"};

typedef struct {
  const char *path, *fingerprint;
  guint steps;
} Checkpoint;

/* Of everything that decides a step, but for the number of steps. */
static char *fingerprint_of(const HgmCourse *course, const HgmCorpus *corpus, guint64 seed) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
  HgmSchedule schedule = course->schedule;
  schedule.steps = 0;
  g_checksum_update(sum, (const guchar *)&course->topology, sizeof course->topology);
  g_checksum_update(sum, (const guchar *)&schedule, sizeof schedule);
  g_checksum_update(sum, (const guchar *)&seed, sizeof seed);
  g_checksum_update(sum, (const guchar *)&course->pasting, sizeof course->pasting);
  for (guint i = 0; i < corpus->samples->len; i++) {
    const HgmSample *sample = hgm_corpus_sample(corpus, i);
    const gssize area = (gssize)sample->image->width * sample->image->height;
    g_checksum_update(sum, sample->image->planes[1], area);
    g_checksum_update(sum, sample->truth, area);
  }
  return g_strdup(g_checksum_get_string(sum));
}

static gboolean save(const Checkpoint *checkpoint, const HgmOptimiser *optimiser, GError **error) {
  g_autoptr(GBytes) bytes = hgm_seal(
      &seal, g_variant_new("(suu*)", checkpoint->fingerprint, checkpoint->steps, optimiser->step,
                           hgm_pack_floats(optimiser->parameters,
                                           HGM_OPTIMISER_VECTORS * optimiser->n_parameters)));
  return hgm_file_write(checkpoint->path, bytes, error);
}

static gboolean restore(const Checkpoint *checkpoint, GBytes *bytes, HgmOptimiser *optimiser,
                        GError **error) {
  g_autoptr(GVariant) saved = hgm_unseal(&seal, bytes, error);
  if (!saved)
    return FALSE;
  const char *fingerprint;
  guint32 steps, step;
  g_variant_get(saved, "(&suu*)", &fingerprint, &steps, &step, NULL);
  /* Runs of different lengths take the same steps until the rate starts to fall. */
  const gboolean on_course =
      steps == checkpoint->steps ||
      (float)step < (1 - HGM_DECAYING_PART) * (float)MIN(steps, checkpoint->steps);
  if (strcmp(fingerprint, checkpoint->fingerprint) != 0 || !on_course)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "this checkpoint is for other pictures, another recipe or another seed. Delete "
                    "it to start afresh.");
  const gsize n = HGM_OPTIMISER_VECTORS * optimiser->n_parameters;
  const float *vectors = hgm_unpack_floats(saved, 3, n, FLT_MAX, error);
  if (!vectors)
    return FALSE;
  memcpy(optimiser->parameters, vectors, n * sizeof *vectors);
  optimiser->step = step;
  return TRUE;
}

static gboolean resume(const Checkpoint *checkpoint, HgmOptimiser *optimiser, GError **error) {
  if (!checkpoint->path || !g_file_test(checkpoint->path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_autoptr(GBytes) bytes = hgm_file_read(checkpoint->path, G_MAXINT, error);
  if (!bytes)
    return FALSE;
  return restore(checkpoint, bytes, optimiser, error) || hgm_blame_file(error, checkpoint->path);
}

static gboolean take_steps(HgmLearner *learner, HgmOptimiser *optimiser,
                           const Checkpoint *checkpoint, const HgmTraining *training,
                           GError **error) {
  while (optimiser->step < checkpoint->steps) {
    const double loss = hgm_learner_step(learner, optimiser, training->n_threads);
    if (!isfinite(loss))
      return hgm_fail(error, HGM_ERROR_INVALID, "training diverged. Lower [network] rate.");
    g_debug("step %u: loss %.4f", optimiser->step, loss);
    const gboolean due =
        optimiser->step % STEPS_BETWEEN_CHECKPOINTS == 0 || optimiser->step == checkpoint->steps;
    if (checkpoint->path && due && !save(checkpoint, optimiser, error))
      return FALSE;
    hgm_training_report(training, "training the network", optimiser->step, checkpoint->steps);
  }
  return TRUE;
}

GVariant *hgm_course_take(const HgmCourse *course, const HgmCorpus *corpus,
                          const HgmTraining *training, GError **error) {
  const HgmTopology *topology = &course->topology;
  g_autofree char *fingerprint = fingerprint_of(course, corpus, training->seed);
  const Checkpoint checkpoint = {training->checkpoint, fingerprint, course->schedule.steps};
  g_autoptr(HgmOptimiser) optimiser = hgm_optimiser_new(topology, training->seed);
  g_auto(HgmExercises) exercises = hgm_exercises_new(corpus, &course->pasting, training->seed);
  g_autoptr(HgmLearner) learner = hgm_learner_new(topology, &course->schedule, &exercises);
  if (!resume(&checkpoint, optimiser, error) ||
      !take_steps(learner, optimiser, &checkpoint, training, error))
    return NULL;

  g_autofree HgmActivity *activity = g_new0(HgmActivity, 1);
  for (guint i = 0; i < MIN(checkpoint.steps, MOST_PROBES); i++)
    hgm_activity_add(activity, hgm_learner_probe(learner, optimiser->parameters, i));
  return hgm_quantise(topology, optimiser->parameters, activity);
}
