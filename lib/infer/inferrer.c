/* SPDX-License-Identifier: MIT */

/* The temporal term. A region that is linked, with strength s, to one of the last scene has
 *
 *     belief = (1 - s m) score + s m (that region's belief),
 *
 * a running mean that follows the region, and its E1 is -log belief, less s h for that region's
 * label. The mean takes out the noise; h stops a near tie from going back and forth. */

#include "infer/inferrer.h"

#include <math.h>
#include <string.h>

#include "infer/objects.h"

#define MEMORY 0.6F     /* m */
#define HYSTERESIS 0.7F /* h */

/* Labels are written this many at a time, and the next run overwrites the excess. */
#define FILL_STEP 32

struct _HgmInferrer {
  HgmEnergy *energy;
  guint64 serial; /* of the last scene, which the rest describes */
  HgmMatrix *beliefs;
  HgmLabelling *labelling;
  HgmObjectMemory objects;
};

HgmInferrer *hgm_inferrer_new(void) {
  HgmInferrer *inferrer = g_new0(HgmInferrer, 1);
  inferrer->energy = hgm_energy_new();
  return inferrer;
}

static void forget(HgmInferrer *inferrer) {
  g_clear_pointer(&inferrer->beliefs, hgm_matrix_unref);
  g_clear_pointer(&inferrer->labelling, hgm_labelling_unref);
}

void hgm_inferrer_free(HgmInferrer *inferrer) {
  forget(inferrer);
  hgm_object_memory_clear(&inferrer->objects);
  hgm_energy_free(inferrer->energy);
  g_free(inferrer);
}

static HgmMatrix *copy_of(const HgmMatrix *matrix) {
  HgmMatrix *copy = hgm_matrix_new(matrix->n_rows, matrix->n_columns);
  memcpy(copy->values, matrix->values, (gsize)matrix->n_rows * matrix->stride * sizeof(float));
  return copy;
}

static HgmMatrix *update_beliefs(const HgmInferrer *inferrer, const HgmMatrix *scores,
                                 const HgmLinks *links) {
  HgmMatrix *beliefs = copy_of(scores);
  for (guint i = 0; i < links->n_regions; i++) {
    if (links->to[i].region == HGM_NO_REGION)
      continue;
    const float *restrict last = hgm_matrix_row(inferrer->beliefs, links->to[i].region);
    float *restrict belief = hgm_matrix_row(beliefs, i);
    const float kept = MEMORY * links->to[i].strength;
    for (guint c = 0; c < beliefs->stride; c++)
      belief[c] += kept * (last[c] - belief[c]);
  }
  return beliefs;
}

/* exp(-E1), with the last labels favoured. */
static HgmMatrix *favour_last_labels(const HgmInferrer *inferrer, const HgmMatrix *beliefs,
                                     const HgmLinks *links) {
  HgmMatrix *favoured = copy_of(beliefs);
  for (guint i = 0; i < links->n_regions; i++)
    if (links->to[i].region != HGM_NO_REGION)
      hgm_matrix_row(favoured, i)[inferrer->labelling->labels[links->to[i].region]] *=
          expf(HYSTERESIS * links->to[i].strength);
  return favoured;
}

static float calibrated(const float *curve, float score) {
  const float place = CLAMP(score, 0, 1) * (HGM_CALIBRATION_POINTS - 1);
  const guint below = MIN((guint)place, HGM_CALIBRATION_POINTS - 2);
  return curve[below] + (curve[below + 1] - curve[below]) * (place - (float)below);
}

static void paint(const HgmHierarchy *h, const HgmLabelling *labelling) {
  for (guint y = 0; y < h->height; y++) {
    guint8 *row = labelling->map + (gsize)y * h->width;
    const HgmRun *end = h->runs + h->first_run[y + 1];
    for (const HgmRun *run = h->runs + h->first_run[y]; run < end; run++)
      for (guint x = run->start; x < run->end; x += FILL_STEP)
        memset(row + x, labelling->labels[run->region], FILL_STEP);
  }
}

HgmLabelling *hgm_inferrer_label(HgmInferrer *inferrer, const HgmGraphicalModel *model,
                                 const HgmScene *scene, HgmWorkspace *workspace, GError **error) {
  const HgmHierarchy *h = scene->hierarchy;
  const gboolean follows =
      scene->links && inferrer->serial != 0 && scene->links->previous == inferrer->serial;
  const HgmLinks *links = follows ? scene->links : NULL;
  g_autoptr(HgmMatrix) beliefs =
      links ? update_beliefs(inferrer, scene->scores, links) : hgm_matrix_ref(scene->scores);
  g_autoptr(HgmMatrix) favoured =
      links ? favour_last_labels(inferrer, beliefs, links) : hgm_matrix_ref(beliefs);

  g_autoptr(HgmLabelling) labelling = hgm_labelling_new(h->width, h->height, hgm_hierarchy_size(h));
  HgmSolution solution;
  if (!hgm_minimise(model, scene, favoured, inferrer->energy, workspace, labelling->labels,
                    &solution, error))
    return NULL;
  labelling->energy = solution.energy;
  labelling->lower_bound = solution.lower_bound;
  for (guint i = 0; i < hgm_hierarchy_size(h); i++) {
    const float *belief = hgm_matrix_row(beliefs, i);
    if (i >= inferrer->energy->n_nodes) /* on a level that the structure leaves out */
      labelling->labels[i] = (guint8)hgm_argmax(belief, beliefs->n_columns);
    labelling->confidences[i] = calibrated(model->calibration, belief[labelling->labels[i]]);
  }
  paint(h, labelling);
  hgm_find_objects(&inferrer->objects, h, links, labelling, workspace);

  forget(inferrer);
  inferrer->serial = scene->serial;
  inferrer->beliefs = g_steal_pointer(&beliefs);
  inferrer->labelling = hgm_labelling_ref(labelling);
  return g_steal_pointer(&labelling);
}
