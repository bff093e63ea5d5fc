/* SPDX-License-Identifier: MIT */

#include "image/png.h"

#include <png.h>
#include <string.h>

#include "hgm/error.h"
#include "image/exif.h"
#include "image/run-deflate.h"

#define STAMP_KEY "hgm mask"
#define STAMP_REACH 1024 /* bytes: the header, a palette and the stamp */

typedef struct {
  png_structp png;
  png_infop info;
  const guint8 *data;
  gsize n_left;
  guint8 *rows; /* scratch memory that an error must not lose */
  GError **error;
} Decoder;

typedef void (*ReadPixels)(Decoder *decoder, guint width, guint height, gpointer result);

static void on_error(png_structp png, const char *cause) {
  Decoder *decoder = png_get_error_ptr(png);
  g_set_error(decoder->error, HGM_ERROR, HGM_ERROR_INVALID, "the PNG file cannot be decoded (%s).",
              cause);
  png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *cause) {
}

/* libpng allocates what a chunk claims before it reads it. */
static void on_read(png_structp png, png_bytep to, size_t length) {
  Decoder *decoder = png_get_io_ptr(png);
  if (length > decoder->n_left || (png_get_io_state(png) & PNG_IO_CHUNK_HDR &&
                                   png_get_uint_32(decoder->data) > decoder->n_left))
    png_error(png, "it is cut short");
  memcpy(to, decoder->data, length);
  decoder->data += length;
  decoder->n_left -= length;
}

static gboolean try_reading(Decoder *decoder, ReadPixels read_pixels, gpointer result) {
  if (setjmp(png_jmpbuf(decoder->png)))
    return FALSE;
  png_set_read_fn(decoder->png, decoder, on_read);
  /* Compressed text and profiles are of no use here, and could swell to gigabytes. */
  png_set_keep_unknown_chunks(decoder->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_set_keep_unknown_chunks(decoder->png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf",
                              1);
#ifdef PNG_IGNORE_ADLER32 /* newer builds of libpng leave it out */
  png_set_option(decoder->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* each chunk has a CRC */
#endif
  png_read_info(decoder->png, decoder->info);
  const guint width = png_get_image_width(decoder->png, decoder->info);
  const guint height = png_get_image_height(decoder->png, decoder->info);
  if (!hgm_picture_check_size(width, height, decoder->error))
    return FALSE;
  read_pixels(decoder, width, height, result);
  return TRUE;
}

static gboolean decode(const guint8 *data, gsize length, ReadPixels read_pixels, gpointer result,
                       GError **error) {
  Decoder decoder = {.data = data, .n_left = length, .error = error};
  decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
  decoder.info = png_create_info_struct(decoder.png);
  const gboolean decoded = try_reading(&decoder, read_pixels, result);
  png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
  g_free(decoder.rows);
  return decoded;
}

static void read_rows(Decoder *decoder, guint8 *first, gsize stride, guint height) {
  const int n_passes = png_set_interlace_handling(decoder->png);
  png_read_update_info(decoder->png, decoder->info);
  g_assert(png_get_rowbytes(decoder->png, decoder->info) == stride);
  for (int pass = 0; pass < n_passes; pass++)
    for (guint y = 0; y < height; y++)
      png_read_row(decoder->png, first + y * stride, NULL);
  png_read_end(decoder->png, decoder->info);
}

static void read_picture(Decoder *decoder, guint width, guint height, gpointer result) {
  HgmPicture *picture = result;
  const gboolean colour = png_get_color_type(decoder->png, decoder->info) & PNG_COLOR_MASK_COLOR;
  hgm_picture_allocate(picture, colour ? HGM_FORMAT_RGB : HGM_FORMAT_GRAY8, width, height);
  png_set_expand(decoder->png);
  png_set_scale_16(decoder->png);
  png_set_strip_alpha(decoder->png);
  read_rows(decoder, picture->planes[0], picture->strides[0], height);

  png_bytep exif = NULL;
  png_uint_32 length = 0;
  if (png_get_eXIf_1(decoder->png, decoder->info, &length, &exif))
    picture->orientation = hgm_exif_orientation(exif, length);
}

gboolean hgm_png_decode(const guint8 *data, gsize length, HgmPicture *picture, GError **error) {
  return decode(data, length, read_picture, picture, error);
}

static void read_palette_values(Decoder *decoder, HgmLabelImage *image, gsize area) {
  png_colorp colours = NULL;
  png_bytep alphas = NULL;
  int n_colours = 0, n_alphas = 0;
  png_get_PLTE(decoder->png, decoder->info, &colours, &n_colours);
  png_get_tRNS(decoder->png, decoder->info, &alphas, &n_alphas, NULL);
  guint32 values[256] = {[255] = HGM_TRANSPARENT};
  for (int i = 0; i < n_colours; i++) {
    values[i] = colours[i].red << 16 | colours[i].green << 8 | colours[i].blue;
    values[i] |= i == 255 ? HGM_LAST_IN_PALETTE : 0;
    values[i] |= i < n_alphas && alphas[i] == 0 ? HGM_TRANSPARENT : 0;
  }

  decoder->rows = g_malloc0(area);
  read_rows(decoder, decoder->rows, image->width, image->height);
  for (gsize i = 0; i < area; i++) {
    if (decoder->rows[i] >= n_colours && decoder->rows[i] != 255)
      png_error(decoder->png, "a pixel's index is past the end of the palette");
    image->values[i] = values[decoder->rows[i]];
  }
}

static void read_grey_values(Decoder *decoder, HgmLabelImage *image, gsize area) {
  const guint depth = png_get_bit_depth(decoder->png, decoder->info) == 16 ? 2 : 1;
  const guint step = depth * png_get_channels(decoder->png, decoder->info);
  png_color_16p clear = NULL;
  png_get_tRNS(decoder->png, decoder->info, NULL, NULL, &clear);

  decoder->rows = g_malloc0(area * step);
  read_rows(decoder, decoder->rows, (gsize)image->width * step, image->height);
  for (gsize i = 0; i < area; i++) {
    const guint8 *pixel = decoder->rows + i * step;
    const guint32 value = depth == 2 ? pixel[0] << 8 | pixel[1] : pixel[0];
    const gboolean hidden = step > depth ? pixel[depth] == 0 : clear && value == clear->gray;
    image->values[i] = hidden ? HGM_TRANSPARENT : value;
  }
}

static void read_colour_values(Decoder *decoder, HgmLabelImage *image, gsize area) {
  png_set_tRNS_to_alpha(decoder->png);
  png_set_strip_16(decoder->png);
  png_set_add_alpha(decoder->png, 0xffff, PNG_FILLER_AFTER);
  read_rows(decoder, (guint8 *)image->values, (gsize)image->width * 4, image->height);
  for (gsize i = 0; i < area; i++) {
    const guint32 rgba = GUINT32_FROM_BE(image->values[i]);
    image->values[i] = rgba & 0xff ? rgba >> 8 : HGM_TRANSPARENT;
  }
}

static void read_label_image(Decoder *decoder, guint width, guint height, gpointer result) {
  HgmLabelImage *image = result;
  const guint type = png_get_color_type(decoder->png, decoder->info);
  const gsize area = (gsize)width * height;
  *image = (HgmLabelImage){width, height, !(type & PNG_COLOR_MASK_COLOR), g_new0(guint32, area)};
  png_set_packing(decoder->png);
  if (type == PNG_COLOR_TYPE_PALETTE)
    read_palette_values(decoder, image, area);
  else if (image->grey)
    read_grey_values(decoder, image, area);
  else
    read_colour_values(decoder, image, area);
}

HgmLabelImage *hgm_label_image_decode(GBytes *bytes, GError **error) {
  g_autoptr(HgmLabelImage) image = g_new0(HgmLabelImage, 1);
  if (!decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), read_label_image, image,
              error))
    return NULL;
  return g_steal_pointer(&image);
}

void hgm_label_image_free(HgmLabelImage *image) {
  g_free(image->values);
  g_free(image);
}

static void on_write(png_structp png, png_bytep data, size_t length) {
  g_byte_array_append(png_get_io_ptr(png), data, length);
}

static void on_flush(png_structp png) {
}

static void set_palette(png_structp png, png_infop info, const guint32 *palette) {
  png_color colours[256];
  for (guint i = 0; i < G_N_ELEMENTS(colours); i++)
    colours[i] = (png_color){palette[i] >> 16, palette[i] >> 8, palette[i]};
  png_set_PLTE(png, info, colours, G_N_ELEMENTS(colours));
}

static void write_mask(png_structp png, const HgmFrame *mask) {
  g_autoptr(GBytes) rows = hgm_deflate_mask(mask);
  png_write_chunk(png, (png_const_bytep) "IDAT", g_bytes_get_data(rows, NULL),
                  g_bytes_get_size(rows));
  png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

static void write_photo(png_structp png, const HgmFrame *photo) {
  png_set_compression_level(png, 1);
  for (guint y = 0; y < photo->height; y++)
    png_write_row(png, photo->planes[0] + (gssize)y * photo->strides[0]);
  png_write_end(png, NULL);
}

GBytes *hgm_png_encode(const HgmFrame *frame, const guint32 *palette, const char *stamp) {
  const gboolean is_mask = frame->format == HGM_FORMAT_GRAY8;
  const int mask_type = palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY;
  GByteArray *file = g_byte_array_new();
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, file, on_write, on_flush);
  png_set_IHDR(png, info, frame->width, frame->height, 8, is_mask ? mask_type : PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (palette)
    set_palette(png, info, palette);
  if (stamp)
    png_set_text(png, info, &(png_text){PNG_TEXT_COMPRESSION_NONE, STAMP_KEY, (char *)stamp}, 1);
  png_write_info(png, info);
  if (is_mask)
    write_mask(png, frame);
  else
    write_photo(png, frame);
  png_destroy_write_struct(&png, &info);
  return g_byte_array_free_to_bytes(file);
}

char *hgm_png_peek(const char *path, gboolean *whole) {
  static const char CHUNK[] = "tEXt" STAMP_KEY;
  *whole = FALSE;
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
  if (!file)
    return NULL;
  guint8 head[STAMP_REACH], tail[8];
  const gsize length = fread(head, 1, sizeof head, file);
  const gboolean is_png = length >= 8 && png_sig_cmp(head, 0, 8) == 0;
  *whole = is_png && fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
           fread(tail, sizeof tail, 1, file) == 1 && memcmp(tail, "IEND", 4) == 0;
  fclose(file);

  const guint8 *chunk = is_png ? memmem(head + 8, length - 8, CHUNK, sizeof CHUNK) : NULL;
  if (!chunk)
    return NULL;
  const gsize size = png_get_uint_32(chunk - 4) - sizeof STAMP_KEY;
  const guint8 *text = chunk + sizeof CHUNK;
  return g_strndup((const char *)text, MIN(size, (gsize)(head + length - text)));
}
