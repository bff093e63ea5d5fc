/* SPDX-License-Identifier: MIT */

/* Between the pixels of a frame and those of its analysis image, here called cells. */

#pragma once

#include "base/scene.h"

/* The index of the cell under the centre of a pixel, or -1 if that is outside the frame. */
gssize hgm_cell_at(const HgmGeometry *geometry, guint x, guint y);

/* For each column of the frame, what to add to the cell of column 0 in the same row. */
gssize *hgm_cell_steps(const HgmGeometry *geometry);
