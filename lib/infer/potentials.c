/* SPDX-License-Identifier: MIT */

#include "infer/potential.h"

extern const HgmPotential hgm_boundary_potential;
extern const HgmPotential hgm_contrast_potential;
extern const HgmPotential hgm_location_potential;
extern const HgmPotential hgm_parent_contrast_potential;
extern const HgmPotential hgm_parent_table_potential;
extern const HgmPotential hgm_auto_model_potential;
extern const HgmPotential hgm_interaction_potential;
extern const HgmPotential hgm_patterns_potential;

const HgmPotential *const hgm_potentials[] = {
    &hgm_boundary_potential,        &hgm_contrast_potential,     &hgm_location_potential,
    &hgm_parent_contrast_potential, &hgm_parent_table_potential, &hgm_auto_model_potential,
    &hgm_interaction_potential,     &hgm_patterns_potential,     NULL,
};
