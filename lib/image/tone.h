/* SPDX-License-Identifier: MIT */

/* Tone mapping. The signal becomes the light of a 1000 cd/m² display (ITU-R BT.2100), and 203 cd/m²
 * is taken as white (BT.2408). Light x, in units of white, is kept up to a knee k and is
 *
 *   k + (1 - k) (x - k) / (x - k + 1 - k)
 *
 * above it. The result is encoded with BT.1886's gamma of 2.4. */

#pragma once

#include "base/image.h"
#include "hgm/frame.h"

/* Turns an image in HLG or PQ into standard dynamic range. */
void hgm_tone_map(HgmImage *image, HgmTransfer transfer);
