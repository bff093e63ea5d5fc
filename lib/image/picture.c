/* SPDX-License-Identifier: MIT */

#include "image/picture.h"

#include <libyuv.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "base/files.h"
#include "hgm/error.h"
#include "image/analysis.h"
#include "image/jpeg.h"
#include "image/layout.h"
#include "image/orient.h"
#include "image/png.h"

#define HUGE_PAGE (2 << 20)

gboolean hgm_picture_check_size(guint width, guint height, GError **error) {
  if (MAX(width, height) > HGM_MAX_FRAME_SIDE || (guint64)width * height > HGM_MAX_PICTURE_PIXELS)
    return hgm_fail(error, HGM_ERROR_LIMIT,
                    "the picture is %ux%u, and the limits are %u a side and %u megapixels. Scale "
                    "it down first.",
                    width, height, HGM_MAX_FRAME_SIDE, HGM_MAX_PICTURE_PIXELS / 1000000);
  return TRUE;
}

/* Faulting a photo in, a small page at a time, takes half as long as decoding it. */
static guint8 *allocate_pixels(gsize size) {
  guint8 *pixels = g_malloc(size);
  const gsize skipped = -(guintptr)pixels % HUGE_PAGE;
  if (size >= skipped + HUGE_PAGE)
    madvise(pixels + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return pixels;
}

void hgm_picture_allocate(HgmPicture *picture, HgmFormat format, guint width, guint height) {
  picture->format = format;
  picture->width = width;
  picture->height = height;
  picture->strides[0] = (gint)(width * hgm_format_layout(format)->components[0].step);
  picture->planes[0] = allocate_pixels((gsize)picture->strides[0] * height);
}

void hgm_picture_free(HgmPicture *picture) {
  g_free(picture->planes[0]);
  g_free(picture);
}

static gboolean decode(const guint8 *data, gsize length, HgmPicture *picture, GError **error) {
  if (length >= 2 && memcmp(data, "\xff\xd8", 2) == 0)
    return hgm_jpeg_decode(data, length, picture, error);
  if (length >= 4 && memcmp(data, "\x89PNG", 4) == 0)
    return hgm_png_decode(data, length, picture, error);
  if (length == 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "the file is empty.");
  return hgm_fail(error, HGM_ERROR_UNSUPPORTED,
                  "not a JPEG or PNG picture. Convert it to one of them.");
}

HgmPicture *hgm_picture_decode(GBytes *bytes, GError **error) {
  g_autoptr(HgmPicture) picture = g_new0(HgmPicture, 1);
  if (!decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), picture, error))
    return NULL;
  return g_steal_pointer(&picture);
}

HgmPicture *hgm_picture_from_image(const HgmImage *image) {
  const gint width = (gint)image->width, height = (gint)image->height;
  HgmPicture *picture = g_new0(HgmPicture, 1);
  hgm_picture_allocate(picture, HGM_FORMAT_RGB, width, height);
  MergeRGBPlane(image->planes[0], width, image->planes[1], width, image->planes[2], width,
                picture->planes[0], picture->strides[0], width, height);
  return picture;
}

HgmPicture *hgm_picture_upright(const HgmPicture *picture, guint max_side) {
  const double scale = MIN(1, (double)max_side / MAX(picture->width, picture->height));
  HgmGeometry geometry = {.width = MAX(1, lround(picture->width * scale)),
                          .height = MAX(1, lround(picture->height * scale))};
  hgm_orient_size(picture->orientation, &geometry.width, &geometry.height);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmImage) image = hgm_analysis_image(picture, &geometry, workspace);
  return hgm_picture_from_image(image);
}

gboolean hgm_is_picture_name(const char *path) {
  static const char *const ENDINGS[] = {"jpg",  "jpeg", "jpe", "jfif", "png",  "tif",  "tiff",
                                        "webp", "bmp",  "jxl", "heic", "heif", "avif", "ppm"};
  for (guint i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
    if (hgm_path_has_extension(path, ENDINGS[i]))
      return TRUE;
  return FALSE;
}
