/* SPDX-License-Identifier: MIT */

#include "image/jpeg.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "hgm/error.h"
#include "image/exif.h"

/* Each scan of a progressive file is a pass over the whole picture. Encoders write about ten. */
#define MAX_SCANS 200

#define QUALITY 88

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  struct jpeg_progress_mgr progress;
  jmp_buf escape;
  gboolean in_only_scan, at_end;
  GError **error;
} Decoder;

static void on_error(j_common_ptr jpeg) {
  Decoder *decoder = (Decoder *)jpeg;
  char cause[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, cause);
  if (decoder->at_end)
    g_set_error(decoder->error, HGM_ERROR, HGM_ERROR_INVALID,
                "the JPEG file is cut short. Copy it again.");
  else
    g_set_error(decoder->error, HGM_ERROR, HGM_ERROR_INVALID,
                "the JPEG file cannot be decoded (%s).", cause);
  longjmp(decoder->escape, 1);
}

/* libjpeg only warns when it makes pixels up. Some cameras leave out the end marker, which does no
 * harm to a single Huffman-coded scan: there, data that is missing gets a warning of its own. */
static void on_message(j_common_ptr jpeg, int level) {
  Decoder *decoder = (Decoder *)jpeg;
  const int code = jpeg->err->msg_code;
  decoder->at_end |= code == JWRN_JPEG_EOF;
  if ((code == JWRN_JPEG_EOF && !decoder->in_only_scan) || code == JWRN_HIT_MARKER ||
      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
    on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
  Decoder *decoder = (Decoder *)jpeg;
  if (decoder->jpeg.input_scan_number > MAX_SCANS) {
    g_set_error(decoder->error, HGM_ERROR, HGM_ERROR_LIMIT,
                "the JPEG file has over %u scans. Save it again.", MAX_SCANS);
    longjmp(decoder->escape, 1);
  }
}

static HgmOrientation orientation_of(j_decompress_ptr jpeg) {
  static const char SIGNATURE[] = "Exif\0";
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
    if (marker->data_length > sizeof SIGNATURE &&
        memcmp(marker->data, SIGNATURE, sizeof SIGNATURE) == 0)
      return hgm_exif_orientation(marker->data + sizeof SIGNATURE,
                                  marker->data_length - sizeof SIGNATURE);
  return HGM_ORIENTATION_UPRIGHT;
}

/* Adobe's files, which are nearly all of them, store the inks inverted. */
static void inks_to_rgb(const guint8 *inks, gboolean inverted, guint width, guint8 *rgb) {
  const guint invert = inverted ? 0 : 255;
  for (guint x = 0; x < width; x++)
    for (guint c = 0; c < 3; c++)
      rgb[3 * x + c] = ((inks[4 * x + c] ^ invert) * (inks[4 * x + 3] ^ invert) + 127) / 255;
}

static void read_rows(j_decompress_ptr jpeg, const HgmFrame *frame) {
  JSAMPARRAY inks = NULL;
  if (jpeg->out_color_space == JCS_CMYK)
    inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * frame->width, 1);
  while (jpeg->output_scanline < frame->height) {
    guint8 *row = frame->planes[0] + (gsize)jpeg->output_scanline * frame->strides[0];
    jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
    if (inks)
      inks_to_rgb(inks[0], jpeg->saw_Adobe_marker, frame->width, row);
  }
}

static gboolean decode(Decoder *decoder, const guint8 *data, gsize length, HgmPicture *picture) {
  j_decompress_ptr jpeg = &decoder->jpeg;
  if (setjmp(decoder->escape))
    return FALSE;
  jpeg_create_decompress(jpeg);
  jpeg->progress = &decoder->progress;
  jpeg_mem_src(jpeg, data, length);
  jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header(jpeg, TRUE);
  if (!hgm_picture_check_size(jpeg->image_width, jpeg->image_height, decoder->error))
    return FALSE;

  picture->orientation = orientation_of(jpeg);
  if (jpeg->out_color_space == JCS_UNKNOWN)
    jpeg->out_color_space = JCS_RGB;
  jpeg_start_decompress(jpeg); /* this reads all of a file that has several scans */
  decoder->in_only_scan = !jpeg->arith_code;
  hgm_picture_allocate(picture, jpeg->output_components == 1 ? HGM_FORMAT_GRAY8 : HGM_FORMAT_RGB,
                       jpeg->output_width, jpeg->output_height);
  read_rows(jpeg, picture);
  return TRUE;
}

gboolean hgm_jpeg_decode(const guint8 *data, gsize length, HgmPicture *picture, GError **error) {
  Decoder decoder = {.progress.progress_monitor = on_progress, .error = error};
  decoder.jpeg.err = jpeg_std_error(&decoder.errors);
  decoder.errors.error_exit = on_error;
  decoder.errors.emit_message = on_message;
  const gboolean decoded = decode(&decoder, data, length, picture);
  jpeg_destroy_decompress(&decoder.jpeg);
  return decoded;
}

GBytes *hgm_jpeg_encode(const HgmFrame *frame) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
  unsigned char *data = NULL;
  unsigned long length = 0;
  jpeg_create_compress(&jpeg);
  jpeg_mem_dest(&jpeg, &data, &length);
  jpeg.image_width = frame->width;
  jpeg.image_height = frame->height;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, QUALITY, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (guint y = 0; y < frame->height; y++)
    jpeg_write_scanlines(&jpeg, (JSAMPROW[]){frame->planes[0] + (gssize)y * frame->strides[0]}, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return g_bytes_new_with_free_func(data, length, free, data);
}
