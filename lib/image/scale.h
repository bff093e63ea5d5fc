/* SPDX-License-Identifier: MIT */

/* Scaling a frame's components, in the frame's own format.
 *
 * An output sample is the mean of the input over the area that it covers, or over one input sample
 * if that is more, which makes enlarging bilinear. libyuv's own scalers round that area to whole
 * samples, and skip samples of interleaved formats, so they shift edges and alias.
 *
 * There is one operation, a weighted sum of rows. It scales a plane's height, whatever the rows
 * hold. The plane is then transposed, which puts each component in rows of its own, and the same
 * operation scales its width. */

#pragma once

#include "base/image.h"
#include "base/workspace.h"
#include "hgm/frame.h"

/* Fills a plane of @image for each of the frame's components: upright, 8 bits deep and otherwise
 * as stored. Of an interlaced frame it takes the top field. */
void hgm_scale_components(const HgmFrame *frame, HgmImage *image, HgmWorkspace *workspace);
