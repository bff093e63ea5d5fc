/* SPDX-License-Identifier: MIT */

/* Matching with a NULL label (Li, "Markov Random Field Modeling in Computer Vision", 5.2.1). Sites
 * are this frame's regions, and labels are the last frame's, or NULL:
 *
 *     U(f) = sum_i  V1(f_i) + sum_ij V2(f_i, f_j)
 *     V1 = v10 if f_i is NULL, else sum_k (property_k(i) - property_k(f_i))^2 / 2 sigma_k^2
 *     V2 = v20 if either is NULL, else |offset(i, j) - offset(f_i, f_j)|^2 / 2 sigma^2
 *
 * The difference of two offsets is the difference of the two sites' shifts. */

#pragma once

#include "base/hierarchy.h"
#include "track/motion.h"

#define HGM_N_CANDIDATES 5
#define HGM_NULL_MATCH HGM_N_CANDIDATES

typedef struct {
  guint32 region;
  float cost; /* V1 */
  HgmShift shift;
} HgmCandidate;

typedef struct {
  HgmCandidate candidates[HGM_N_CANDIDATES];
  guint choice; /* a candidate, or HGM_NULL_MATCH */
} HgmMatchSite;

typedef struct {
  HgmMatchSite *sites;
  guint n_sites;
  const HgmBorder *pairs;
  guint n_pairs;
  float null_site, null_pair; /* v10 and v20 */
  float offset_variance;      /* sigma^2 */
} HgmMatching;

/* Starts each site at its least V1, then makes @n_sweeps sweeps of iterated conditional modes. */
void hgm_matching_solve(const HgmMatching *matching, guint n_sweeps, HgmWorkspace *workspace);
