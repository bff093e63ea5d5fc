/* SPDX-License-Identifier: MIT */

#include "infer/structures.h"

#include <math.h>
#include <string.h>

#include "hgm/error.h"
#include "infer/score-kernels.h"

const HgmStructureInfo hgm_structures[HGM_N_STRUCTURES] = {
    /* The columns of flags: prior, neighbours, parent Potts, parent table. */
    [HGM_STRUCTURE_REGIONS] = {"regions", "icm", 1, {0, 0, 0, 0}},
    [HGM_STRUCTURE_FLAT] = {"flat", "expansion", 1, {1, 1, 0, 0}},
    [HGM_STRUCTURE_TREE] = {"tree", "bp", HGM_MAX_LEVELS, {1, 0, 1, 0}},
    [HGM_STRUCTURE_BAYES] = {"bayes", "bp", HGM_MAX_LEVELS, {1, 0, 0, 1}},
    [HGM_STRUCTURE_HCRF] = {"hcrf", "expansion", HGM_MAX_LEVELS, {1, 1, 1, 0}},
    [HGM_STRUCTURE_HMGM] = {"hmgm", "bp", HGM_MAX_LEVELS, {1, 1, 0, 1}},
};

gboolean hgm_structure_find(const char *name, HgmStructure *structure, GError **error) {
  for (*structure = 0; *structure < HGM_N_STRUCTURES; ++*structure)
    if (g_ascii_strcasecmp(name, hgm_structures[*structure].name) == 0)
      return TRUE;
  g_autoptr(GString) known = g_string_new(NULL);
  for (guint i = 0; i < HGM_N_STRUCTURES; i++)
    g_string_append_printf(known, "%s%s", i ? ", " : "", hgm_structures[i].name);
  return hgm_fail(error, HGM_ERROR_NOT_FOUND,
                  "there is no structure called \"%s\". The structures are: %s.", name, known->str);
}

float *hgm_weight_of(HgmWeights *weights, HgmRole role) {
  return role == HGM_ROLE_PRIOR        ? &weights->gamma
         : role == HGM_ROLE_NEIGHBOURS ? &weights->alpha
                                       : &weights->beta;
}

#define N_FLOATS(array) (sizeof(array) / (sizeof(float)))

GVariant *hgm_tuning_to_variant(const HgmTuning *tuning, guint n_classes) {
  GVariant *fields[] = {
      hgm_pack_floats((const float *)tuning->weights, N_FLOATS(tuning->weights)),
      hgm_pack_floats((const float *)tuning->calibrations, N_FLOATS(tuning->calibrations)),
      hgm_pack_floats(tuning->biases, n_classes)};
  return g_variant_new_tuple(fields, G_N_ELEMENTS(fields));
}

static gboolean unpack(GVariant *variant, gsize index, gsize n, float min, float max, gpointer to,
                       GError **error) {
  const float *values = hgm_unpack_floats(variant, index, n, max, error);
  if (!values)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    if (values[i] < min)
      return hgm_fail(error, HGM_ERROR_INVALID, "a weight is negative.");
  memcpy(to, values, n * sizeof *values);
  return TRUE;
}

gboolean hgm_tuning_from_variant(HgmTuning *tuning, GVariant *variant, guint n_classes,
                                 GError **error) {
  return unpack(variant, 0, N_FLOATS(tuning->weights), 0, HGM_MAX_WEIGHT, tuning->weights, error) &&
         unpack(variant, 1, N_FLOATS(tuning->calibrations), 0, 1, tuning->calibrations, error) &&
         unpack(variant, 2, n_classes, -HGM_MAX_WEIGHT, HGM_MAX_WEIGHT, tuning->biases, error);
}

/* Where regions differ much in size, this keeps a large one from being outvoted by slivers. */
static void weigh_by_area(const HgmHierarchy *hierarchy, guint n_levels, float power,
                          const HgmMatrix *unary) {
  for (guint level = 0; level < n_levels; level++) {
    const guint first = hierarchy->first_region[level], end = hierarchy->first_region[level + 1];
    const float mean_area = (float)(hierarchy->width * hierarchy->height) / (float)(end - first);
    for (guint i = first; i < end; i++) {
      const float weight = powf((float)hierarchy->regions[i].area / mean_area, power);
      float *costs = hgm_matrix_row(unary, i);
      for (guint c = 0; c < unary->n_columns; c++)
        costs[c] *= weight;
    }
  }
}

gboolean hgm_minimise(const HgmGraphicalModel *model, const HgmScene *scene,
                      const HgmMatrix *scores, HgmEnergy *energy, HgmWorkspace *workspace,
                      guint8 *labels, HgmSolution *solution, GError **error) {
  const HgmStructureInfo *structure = &hgm_structures[model->structure];
  const guint n_levels = MIN(structure->n_levels, scene->hierarchy->n_levels);
  hgm_energy_reset(energy, scene->hierarchy->first_region[n_levels], scores->n_columns);
  hgm_score_kernels()->costs(scores, model->biases, &energy->unary);
  if (model->area_power > 0)
    weigh_by_area(scene->hierarchy, n_levels, model->area_power, &energy->unary);
  HgmWeights weights = model->weights;
  for (const HgmPart *part = model->potentials; part->method; part++) {
    const HgmPotential *potential = (const HgmPotential *)part->method;
    const float weight = *hgm_weight_of(&weights, potential->role);
    if (structure->uses[potential->role] && weight > 0)
      potential->add(part->self, scene, n_levels, weight, workspace, energy);
  }
  const HgmSolver *solver =
      model->solver ? model->solver : hgm_solver_find(structure->solver, error);
  return solver && hgm_solve(solver, energy, workspace, labels, solution, error);
}
