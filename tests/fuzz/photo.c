/* SPDX-License-Identifier: MIT */

/* JPEG and PNG photographs, as far as the analysis image, and the stamps of masks. The file for
 * those is in the working folder. */

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "fuzz/pictures.h"
#include "fuzz/target.h"
#include "image/analysis.h"
#include "image/png.h"

#define PATH "input.png"

gboolean fuzz(GBytes *input, GError **error) {
  save_bytes(PATH, input);
  g_free(hgm_png_peek(PATH, &(gboolean){0}));

  g_autoptr(HgmPicture) picture = hgm_picture_decode(input, error);
  HgmGeometry geometry;
  if (!picture || !hgm_analysis_geometry(picture, HGM_MIN_ANALYSIS_SIZE, &geometry, error))
    return FALSE;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  hgm_image_unref(hgm_analysis_image(picture, &geometry, workspace));
  return TRUE;
}

static void write_exif(struct jpeg_compress_struct *jpeg) {
  g_autoptr(GByteArray) marker = g_bytes_unref_to_array(seed_exif(FALSE));
  g_byte_array_prepend(marker, (const guint8 *)"Exif\0", 6);
  jpeg_write_marker(jpeg, JPEG_APP0 + 1, marker->data, marker->len);
}

static GBytes *seed_jpeg(J_COLOR_SPACE space, int n_components, gboolean progressive) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
  unsigned char *file = NULL;
  unsigned long size = 0;
  jpeg_create_compress(&jpeg);
  jpeg_mem_dest(&jpeg, &file, &size);
  jpeg.image_width = SEED_WIDTH;
  jpeg.image_height = SEED_HEIGHT;
  jpeg.in_color_space = space;
  jpeg.input_components = n_components;
  jpeg_set_defaults(&jpeg);
  if (progressive)
    jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  write_exif(&jpeg);
  JSAMPLE row[4 * SEED_WIDTH] = {200, 100, 50};
  for (guint y = 0; y < SEED_HEIGHT; y++)
    jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return g_bytes_new_with_free_func(file, size, free, file);
}

void make_seeds(void) {
  add_png_seeds();
  add_seed(hgm_png_encode(&(HgmFrame){HGM_FORMAT_GRAY8, 1, 1, {(guint8[]){1}}, {1}}, NULL, "a"));
  add_seed(seed_jpeg(JCS_GRAYSCALE, 1, FALSE));
  add_seed(seed_jpeg(JCS_RGB, 3, FALSE));
  add_seed(seed_jpeg(JCS_RGB, 3, TRUE));
  add_seed(seed_jpeg(JCS_CMYK, 4, FALSE));
}
