/* SPDX-License-Identifier: MIT */

/* The one EXIF tag that matters here. */

#pragma once

#include "hgm/frame.h"

/* @tiff starts at the TIFF header. Without a valid tag the picture is upright. */
HgmOrientation hgm_exif_orientation(const guint8 *tiff, gsize length);
