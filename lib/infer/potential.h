/* SPDX-License-Identifier: MIT */

/* A potential adds one kind of term to the energy of a scene. The classifier's -log scores are
 * there already. */

#pragma once

#include "base/training.h"
#include "infer/energy.h"

/* Says which structures use a potential, and under which weight. */
typedef enum {
  HGM_ROLE_PRIOR,        /* gamma; all but `regions` */
  HGM_ROLE_NEIGHBOURS,   /* alpha; `flat`, `hcrf` and `hmgm` */
  HGM_ROLE_PARENT_POTTS, /* beta; `tree` and `hcrf` */
  HGM_ROLE_PARENT_TABLE, /* beta; `bayes` and `hmgm` */
  HGM_N_ROLES,
} HgmRole;

typedef struct {
  HgmMethod method;
  HgmRole role;

  /* The energy's nodes are the regions of the first @n_levels levels. @weight is positive. */
  void (*add)(gconstpointer self, const HgmScene *scene, guint n_levels, float weight,
              HgmWorkspace *workspace, HgmEnergy *energy);

  /* NULL in a potential that learns nothing. Returns a floating value for the method's `load`. */
  GVariant *(*learn)(gconstpointer self, const HgmExamples *examples, const HgmTraining *training);
} HgmPotential;

/* Ends with NULL. */
extern const HgmPotential *const hgm_potentials[];
