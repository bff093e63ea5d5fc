/* SPDX-License-Identifier: MIT */

/* The inner loops of scaling, colour conversion and tone mapping. */

#pragma once

#include "base/cpu.h"

/* An output row is a weighted sum of @n_rows input rows from @first. The weights sum to 65535. */
typedef struct {
  guint first, n_rows;
  const guint16 *weights;
} HgmTaps;

#define HGM_YUV_ONE 8192

typedef struct {
  gint16 black;
  gint16 y, v_in_red, u_in_green, v_in_green, u_in_blue; /* in units of 1 / HGM_YUV_ONE */
} HgmYuvWeights;

#define HGM_TONE_STEPS 1024

/* Light is 1 at its brightest. Tables of light are indexed by its square root, in steps. */
typedef struct {
  float light[256];                /* of a code */
  float gain[HGM_TONE_STEPS + 1];  /* for a luminance */
  guint8 code[HGM_TONE_STEPS + 1]; /* of light, in standard dynamic range */
} HgmToneCurves;

typedef struct {
  /* Each writes @n bytes. Strides are in bytes. */
  void (*sum_bytes)(const guint8 *rows, gssize stride, const HgmTaps *taps, guint n, guint8 *sum);
  void (*sum_words)(const guint8 *rows, gssize stride, guint spare_bits, const HgmTaps *taps,
                    guint n, guint8 *sum);
  /* @width and @height are those of @from. */
  void (*transpose)(const guint8 *from, gssize from_stride, guint width, guint height, guint8 *to,
                    gssize to_stride);
  /* In place. */
  void (*yuv_to_rgb)(HgmYuvWeights weights, guint8 *const planes[3], guint n);
  /* From BT.2020 primaries to those of sRGB, in place. */
  void (*tone_map)(const HgmToneCurves *curves, guint8 *const planes[3], guint n);
} HgmImageKernels;

HGM_DECLARE_KERNELS(HgmImageKernels, hgm_image_kernels)
