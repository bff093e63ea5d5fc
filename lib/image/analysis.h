/* SPDX-License-Identifier: MIT */

/* From a frame of any format and size to the analysis image. One path serves training and video. */

#pragma once

#include "base/image.h"
#include "base/scene.h"

/* The analysis size is a number of pixels. */
#define HGM_MIN_ANALYSIS_SIZE (64 * 48)
#define HGM_MAX_ANALYSIS_SIZE (2560 * 1920)

/* The analysis image has about @size pixels and the frame's upright display aspect. Its sides are
 * even, from 16 to 8192. Fails for a frame that is malformed or past the limits. */
gboolean hgm_analysis_geometry(const HgmFrame *frame, guint size, HgmGeometry *geometry,
                               GError **error);

HgmImage *hgm_analysis_image(const HgmFrame *frame, const HgmGeometry *geometry,
                             HgmWorkspace *workspace);
