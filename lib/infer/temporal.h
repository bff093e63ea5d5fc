/* SPDX-License-Identifier: MIT */

/* What the last scene adds to the labelling of one that is linked to it. docs/tracking.md has the
 * equations. Three things flicker, and each has its remedy:
 *
 * - scores are noisy, so a region's belief is a running mean that follows it;
 * - near ties go back and forth, so a change of label costs something in E1;
 * - regions' borders wander, so a border between labels stays until it is clearly out. */

#pragma once

#include "base/scene.h"

/* @last is the labelled scene that the links of @scene lead to, with its beliefs in the place of
 * its scores. Sets @beliefs, and @favoured to exp(-E1); both are new, with a row for each region.
 */
void hgm_temporal_term(const HgmScene *last, const HgmScene *scene, HgmMatrix **beliefs,
                       HgmMatrix **favoured, HgmWorkspace *workspace);

/* Gives pixels of @map back their last label where a neighbour has it and their colour has changed
 * little, for that label's score. */
void hgm_hold_borders(const HgmScene *last, const HgmScene *scene, guint8 *map,
                      HgmWorkspace *workspace);
