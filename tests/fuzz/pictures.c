/* SPDX-License-Identifier: MIT */

#include "fuzz/pictures.h"

#include <png.h>
#include <string.h>

#include "fuzz/target.h"
#include "hgm/error.h"

#define MAX_PIXELS (1 << 18)

gboolean __real_hgm_picture_check_size(guint width, guint height, GError **error);
gboolean __wrap_hgm_picture_check_size(guint width, guint height, GError **error);
void __real_png_read_info(png_structp png, png_infop info);
void __wrap_png_read_info(png_structp png, png_infop info);

gboolean __wrap_hgm_picture_check_size(guint width, guint height, GError **error) {
  return __real_hgm_picture_check_size(width, height, error) &&
         ((guint64)width * height <= MAX_PIXELS ||
          hgm_fail(error, HGM_ERROR_LIMIT, "too large to fuzz."));
}

void __wrap_png_read_info(png_structp png, png_infop info) {
  png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
  __real_png_read_info(png, info);
}

GBytes *seed_exif(gboolean big_endian) {
  static const char big[] = "MM\0*\0\0\0\x08\0\x02"
                            "\x01\x00\0\x03\0\0\0\x01\0\x10\0\0"
                            "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
  static const char little[] = "II*\0\x08\0\0\0\x02\0"
                               "\x00\x01\x03\0\x01\0\0\0\x10\0\0\0"
                               "\x12\x01\x03\0\x01\0\0\0\x07\0\0\0\0\0\0\0";
  return g_bytes_new_static(big_endian ? big : little, sizeof big - 1);
}

static void append(png_structp png, png_bytep data, size_t size) {
  g_byte_array_append(png_get_io_ptr(png), data, size);
}

static void add_chunks(png_structp png, png_infop info, int type, int depth) {
  if (type == PNG_COLOR_TYPE_PALETTE) {
    png_color palette[256] = {{0}};
    palette[(1 << depth) - 1] = (png_color){255, 255, 255};
    png_set_PLTE(png, info, palette, 1 << depth);
  }
  if (depth == 8 && !(type & PNG_COLOR_MASK_ALPHA))
    png_set_tRNS(png, info, (png_byte[]){255, 0}, 2, &(png_color_16){.red = 9, .gray = 9});
  if (depth == 16) {
    g_autoptr(GBytes) exif = seed_exif(TRUE);
    png_set_eXIf_1(png, info, g_bytes_get_size(exif), (png_bytep)g_bytes_get_data(exif, NULL));
  }
}

static GBytes *seed_png(int type, int depth, int interlace) {
  GByteArray *file = g_byte_array_new();
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, file, append, NULL);
  png_set_compression_level(png, 0);
  png_set_filter(png, 0, PNG_FILTER_NONE);
  png_set_IHDR(png, info, SEED_WIDTH, SEED_HEIGHT, depth, type, interlace, 0, 0);
  add_chunks(png, info, type, depth);
  png_write_info(png, info);

  png_byte row[SEED_WIDTH * 8] = {0};
  const gsize half = png_get_rowbytes(png, info) / 2;
  memset(row + half, 0xff, half);
  for (int i = png_set_interlace_handling(png) * SEED_HEIGHT; i > 0; i--)
    png_write_row(png, row);
  png_write_end(png, NULL);
  png_destroy_write_struct(&png, &info);
  return g_byte_array_free_to_bytes(file);
}

void add_png_seeds(void) {
  for (int depth = 1; depth <= 16; depth *= 2) {
    add_seed(seed_png(PNG_COLOR_TYPE_GRAY, depth, depth == 4));
    if (depth <= 8)
      add_seed(seed_png(PNG_COLOR_TYPE_PALETTE, depth, depth == 2));
    if (depth >= 8) {
      add_seed(seed_png(PNG_COLOR_TYPE_GRAY_ALPHA, depth, FALSE));
      add_seed(seed_png(PNG_COLOR_TYPE_RGB, depth, FALSE));
      add_seed(seed_png(PNG_COLOR_TYPE_RGBA, depth, depth == 16));
    }
  }
}
