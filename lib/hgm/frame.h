/* SPDX-License-Identifier: MIT */

/* A picture in the caller's memory. libhgm never keeps a frame's pointers. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * HGM_MAX_FRAME_SIDE:
 *
 * The largest width or height of a frame.
 */
#define HGM_MAX_FRAME_SIDE 32768

/**
 * HgmFormat:
 * @HGM_FORMAT_RGB: red, green and blue bytes
 * @HGM_FORMAT_BGR: blue, green and red bytes
 * @HGM_FORMAT_RGBX: as RGB, then a byte that is left alone, such as alpha
 * @HGM_FORMAT_BGRX: as BGR, then such a byte
 * @HGM_FORMAT_XRGB: such a byte, then as RGB
 * @HGM_FORMAT_XBGR: such a byte, then as BGR
 * @HGM_FORMAT_GRAY8: one byte of grey
 * @HGM_FORMAT_I420: planes of Y, U and V; chroma halved both ways
 * @HGM_FORMAT_I422: the same; chroma halved across
 * @HGM_FORMAT_I444: the same; chroma whole
 * @HGM_FORMAT_NV12: a plane of Y and one of U and V in turn; chroma halved both ways
 * @HGM_FORMAT_NV21: the same with V first
 * @HGM_FORMAT_YUY2: Y, U, Y and V bytes for each two pixels
 * @HGM_FORMAT_UYVY: U, Y, V and Y bytes for each two pixels
 * @HGM_FORMAT_I010: as I420, in the low 10 bits of little-endian words
 * @HGM_FORMAT_P010: as NV12, in the high 10 bits of little-endian words
 */
typedef enum {
  HGM_FORMAT_RGB,
  HGM_FORMAT_BGR,
  HGM_FORMAT_RGBX,
  HGM_FORMAT_BGRX,
  HGM_FORMAT_XRGB,
  HGM_FORMAT_XBGR,
  HGM_FORMAT_GRAY8,
  HGM_FORMAT_I420,
  HGM_FORMAT_I422,
  HGM_FORMAT_I444,
  HGM_FORMAT_NV12,
  HGM_FORMAT_NV21,
  HGM_FORMAT_YUY2,
  HGM_FORMAT_UYVY,
  HGM_FORMAT_I010,
  HGM_FORMAT_P010,
} HgmFormat;

/**
 * HgmColourMatrix:
 * @HGM_COLOUR_MATRIX_BT601: standard definition, and JPEG
 * @HGM_COLOUR_MATRIX_BT709: high definition
 * @HGM_COLOUR_MATRIX_BT2020: ultra-high definition
 */
typedef enum {
  HGM_COLOUR_MATRIX_BT601,
  HGM_COLOUR_MATRIX_BT709,
  HGM_COLOUR_MATRIX_BT2020,
} HgmColourMatrix;

/**
 * HgmTransfer:
 * @HGM_TRANSFER_SDR: sRGB, BT.709 and their like
 * @HGM_TRANSFER_HLG: hybrid log-gamma with BT.2020 primaries, as phones record
 * @HGM_TRANSFER_PQ: SMPTE ST 2084 with BT.2020 primaries
 */
typedef enum {
  HGM_TRANSFER_SDR,
  HGM_TRANSFER_HLG,
  HGM_TRANSFER_PQ,
} HgmTransfer;

/**
 * HgmOrientation:
 * @HGM_ORIENTATION_UPRIGHT: nothing
 * @HGM_ORIENTATION_MIRROR: swap left and right
 * @HGM_ORIENTATION_ROTATE_180: half a turn
 * @HGM_ORIENTATION_FLIP: swap top and bottom
 * @HGM_ORIENTATION_TRANSPOSE: mirror in the diagonal from the top left corner
 * @HGM_ORIENTATION_ROTATE_90: a quarter turn clockwise
 * @HGM_ORIENTATION_TRANSVERSE: mirror in the diagonal from the top right corner
 * @HGM_ORIENTATION_ROTATE_270: a quarter turn anticlockwise
 *
 * What must be done to the stored picture to make it upright: EXIF's number, less one.
 */
typedef enum {
  HGM_ORIENTATION_UPRIGHT,
  HGM_ORIENTATION_MIRROR,
  HGM_ORIENTATION_ROTATE_180,
  HGM_ORIENTATION_FLIP,
  HGM_ORIENTATION_TRANSPOSE,
  HGM_ORIENTATION_ROTATE_90,
  HGM_ORIENTATION_TRANSVERSE,
  HGM_ORIENTATION_ROTATE_270,
} HgmOrientation;

/**
 * HgmFrame:
 * @format: how the pixels are stored
 * @width: in stored pixels
 * @height: in stored pixels
 * @planes: the first row of each plane that the format has
 * @strides: bytes from one row of each plane to the next
 * @matrix: for the YUV formats
 * @full_range: for the YUV formats: whether black is 0 rather than 16
 * @transfer: high dynamic range is tone-mapped for analysis
 * @orientation: how to turn it upright
 * @pixel_aspect: a pixel's width over its height; 0 means square
 * @interlaced: whether odd and even rows were taken at different times
 *
 * Fill it with designated initialisers: from @matrix on, zero is the usual case.
 */
typedef struct {
  HgmFormat format;
  guint width, height;
  guint8 *planes[3];
  gint strides[3];
  HgmColourMatrix matrix;
  gboolean full_range;
  HgmTransfer transfer;
  HgmOrientation orientation;
  gdouble pixel_aspect;
  gboolean interlaced;
} HgmFrame;

G_END_DECLS
