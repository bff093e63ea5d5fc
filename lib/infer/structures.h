/* SPDX-License-Identifier: MIT */

/* Yang's energy (equation 4.5), with a weight on the location term too:
 *
 *     E = sum E1(region) + gamma sum prior(region)
 *         + alpha sum E2(neighbours) + beta sum E3(child, parent).
 *
 * A structure says which levels and which of these terms take part (section 4.3). */

#pragma once

#include "infer/potential.h"
#include "infer/solver.h"

#define HGM_MAX_POTENTIALS 8
#define HGM_MAX_WEIGHT 1000

typedef enum {
  HGM_STRUCTURE_REGIONS,
  HGM_STRUCTURE_FLAT,
  HGM_STRUCTURE_TREE,
  HGM_STRUCTURE_BAYES,
  HGM_STRUCTURE_HCRF,
  HGM_STRUCTURE_HMGM,
  HGM_N_STRUCTURES,
} HgmStructure;

typedef struct {
  const char *name, *solver;
  guint n_levels;
  gboolean uses[HGM_N_ROLES];
} HgmStructureInfo;

extern const HgmStructureInfo hgm_structures[HGM_N_STRUCTURES];

gboolean hgm_structure_find(const char *name, HgmStructure *structure, GError **error);

typedef struct {
  float alpha, beta, gamma;
} HgmWeights;

/* The weight of the potentials that have @role. */
float *hgm_weight_of(HgmWeights *weights, HgmRole role);

/* A confidence is read off a curve through this many points, evenly spaced over the score that the
 * classifier gave the chosen class. */
#define HGM_CALIBRATION_POINTS 11

/* What training settles last, on scores that the classifier has not seen the truth of. */
typedef struct {
  HgmWeights weights[HGM_N_STRUCTURES];
  float calibrations[HGM_N_STRUCTURES][HGM_CALIBRATION_POINTS];
  float biases[HGM_MAX_CLASSES]; /* taken off E1 */
} HgmTuning;

#define HGM_TUNING_TYPE "(" HGM_FLOATS_TYPE HGM_FLOATS_TYPE HGM_FLOATS_TYPE ")"

GVariant *hgm_tuning_to_variant(const HgmTuning *tuning, guint n_classes);
gboolean hgm_tuning_from_variant(HgmTuning *tuning, GVariant *variant, guint n_classes,
                                 GError **error);

typedef struct {
  HgmStructure structure;
  const HgmPart *potentials; /* ends with a NULL method */
  HgmWeights weights;
  const float *biases, *calibration;
  const HgmSolver *solver; /* NULL for the structure's own */
  float area_power;        /* E1 is scaled by (area / the level's mean area) to this power */
} HgmGraphicalModel;

/* Builds in @energy the model's energy for @scene, with E1 from @scores, and minimises it. Fills
 * @labels for the first n_nodes regions, which it leaves in @energy. */
gboolean hgm_minimise(const HgmGraphicalModel *model, const HgmScene *scene,
                      const HgmMatrix *scores, HgmEnergy *energy, HgmWorkspace *workspace,
                      guint8 *labels, HgmSolution *solution, GError **error);
