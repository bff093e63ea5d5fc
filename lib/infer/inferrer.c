/* SPDX-License-Identifier: MIT */

#include "infer/inferrer.h"

#include <string.h>

#include "infer/objects.h"
#include "infer/temporal.h"

/* Labels are written this many at a time, and the next run overwrites the excess. */
#define FILL_STEP 32

struct _HgmInferrer {
  HgmEnergy *energy;
  HgmScene *last; /* with its beliefs in the place of its scores */
  HgmObjectMemory objects;
};

HgmInferrer *hgm_inferrer_new(void) {
  HgmInferrer *inferrer = g_new0(HgmInferrer, 1);
  inferrer->energy = hgm_energy_new();
  return inferrer;
}

void hgm_inferrer_free(HgmInferrer *inferrer) {
  g_clear_pointer(&inferrer->last, hgm_scene_unref);
  hgm_object_memory_clear(&inferrer->objects);
  hgm_energy_free(inferrer->energy);
  g_free(inferrer);
}

static float calibrated(const float *curve, float score) {
  const float place = CLAMP(score, 0, 1) * (HGM_CALIBRATION_POINTS - 1);
  const guint below = MIN((guint)place, HGM_CALIBRATION_POINTS - 2);
  return curve[below] + (curve[below + 1] - curve[below]) * (place - (float)below);
}

static void paint(const HgmHierarchy *h, const HgmLabelling *labelling) {
  for (guint y = 0; y < h->height; y += h->band) {
    guint8 *row = labelling->map + (gsize)y * h->width;
    const HgmRun *end = h->runs + h->first_run[y + 1];
    for (const HgmRun *run = h->runs + h->first_run[y]; run < end; run++)
      for (guint x = run->start; x < run->end; x += FILL_STEP)
        memset(row + x, labelling->labels[run->region], FILL_STEP);
    for (gsize below = 1; below < h->band; below++)
      memcpy(row + below * h->width, row, h->width);
  }
}

HgmLabelling *hgm_inferrer_label(HgmInferrer *inferrer, const HgmGraphicalModel *model,
                                 const HgmScene *scene, HgmWorkspace *workspace, GError **error) {
  const HgmHierarchy *h = scene->hierarchy;
  const gboolean follows =
      scene->links && inferrer->last && scene->links->previous == inferrer->last->serial;
  g_autoptr(HgmMatrix) beliefs = follows ? NULL : hgm_matrix_ref(scene->scores);
  g_autoptr(HgmMatrix) favoured = follows ? NULL : hgm_matrix_ref(scene->scores);
  if (follows)
    hgm_temporal_term(inferrer->last, scene, &beliefs, &favoured, workspace);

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
  if (follows)
    hgm_hold_borders(inferrer->last, scene, labelling->map, workspace);
  hgm_find_objects(&inferrer->objects, h, follows ? scene->links : NULL, labelling, workspace);

  g_clear_pointer(&inferrer->last, hgm_scene_unref);
  inferrer->last = hgm_scene_derive(scene, HGM_PART_FEATURES);
  inferrer->last->scores = g_steal_pointer(&beliefs);
  inferrer->last->labelling = hgm_labelling_ref(labelling);
  return g_steal_pointer(&labelling);
}
