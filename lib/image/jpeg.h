/* SPDX-License-Identifier: MIT */

/* JPEG, through libjpeg-turbo. */

#pragma once

#include "image/picture.h"

/* Fills @picture, which starts as zeros. */
gboolean hgm_jpeg_decode(const guint8 *data, gsize length, HgmPicture *picture, GError **error);

/* @frame is RGB. */
HGM_API GBytes *hgm_jpeg_encode(const HgmFrame *frame);
