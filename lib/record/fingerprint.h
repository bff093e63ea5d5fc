/* SPDX-License-Identifier: MIT */

/* A thumbnail of a frame's brightness, by which a recording knows its own video. It outlasts lossy
 * coding, scaling and a change of format or range. */

#pragma once

#include "hgm/api.h"
#include "hgm/frame.h"

#define HGM_FINGERPRINT_SIDE 16

typedef struct {
  guint8 cells[HGM_FINGERPRINT_SIDE][HGM_FINGERPRINT_SIDE];
} HgmFingerprint;

/* Of the frame as it is stored. The time taken does not depend on its size. */
HGM_API HgmFingerprint hgm_fingerprint(const HgmFrame *frame);

/* With a and b the steps between neighbouring cells, |a - b|² / (|a|² + |b|² + noise): 0 for one
 * picture and about 1 for two unrelated ones. Two flat pictures are at distance 0. */
float hgm_fingerprint_distance(const HgmFingerprint *a, const HgmFingerprint *b);

/* Whether the picture has enough detail to be told from another. */
gboolean hgm_fingerprint_is_telling(const HgmFingerprint *fingerprint);
