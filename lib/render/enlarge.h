/* SPDX-License-Identifier: MIT */

/* From a map at analysis size to the frame's size, with borders that follow the picture's edges.
 *
 * Each pixel of the map becomes a block of the frame. A block whose key a differs from the key b
 * of a 4-neighbour is shared between the two. Its pixel at offset o, with colour p, takes a if
 *
 *   s + g·o + clamp(k (p - (A + B) / 2)·(A - B) / (|A - B|² + n), -m, m) >= 0.
 *
 * Count a as 1 and b as -1 in the 5x5 window around the block: s and g are the value and the
 * gradient of that after a binomial blur, and alone they draw a smooth line where the map has
 * steps. A and B are the mean colours of the two keys in the window, so the last term moves the
 * line to an edge between those colours, by about half a map pixel at most.
 *
 * The result depends on nothing but the map and the frame's pixels. */

#pragma once

#include "base/scene.h"

/* @keys is upright, with the analysis size of @geometry and values below HGM_MAX_CLASSES. Fills
 * @plane, which lies as @frame does and has its size, with the entries of @values for them. */
void hgm_enlarge(const guint8 *keys, const HgmGeometry *geometry,
                 const guint8 values[HGM_MAX_CLASSES], const HgmFrame *frame, guint8 *plane,
                 gint stride, HgmWorkspace *workspace);
