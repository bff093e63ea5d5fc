/* SPDX-License-Identifier: MIT */

/* Photographs: JPEG and PNG files, told apart by their contents. */

#pragma once

#include "base/image.h"
#include "hgm/api.h"
#include "hgm/frame.h"

#define HGM_MAX_PICTURE_PIXELS (1 << 28)
#define HGM_MAX_PICTURE_BYTES (1 << 30)

/* RGB or GRAY8, with the file's EXIF orientation. It owns its pixels. */
typedef HgmFrame HgmPicture;

/* A file that is cut short or damaged is an error. */
HGM_API HgmPicture *hgm_picture_decode(GBytes *bytes, GError **error);
HGM_API void hgm_picture_free(HgmPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmPicture, hgm_picture_free)

/* An RGB copy that is upright, and scaled down if a side is over @max_side. */
HGM_API HgmPicture *hgm_picture_upright(const HgmPicture *picture, guint max_side);
HgmPicture *hgm_picture_from_image(const HgmImage *image);

/* Whether @path ends as pictures do, in any letter case. That includes formats that
 * hgm_picture_decode() refuses, so that such files are reported and not passed over. */
HGM_API gboolean hgm_is_picture_name(const char *path);

gboolean hgm_picture_check_size(guint width, guint height, GError **error);

/* Gives @picture, which starts as zeros, pixels that are not initialised. */
HGM_API void hgm_picture_allocate(HgmPicture *picture, HgmFormat format, guint width, guint height);
