/* SPDX-License-Identifier: MIT */

/* Convolutions and matrix products: the only code that calls oneDNN, version 2 or 3.
 *
 * Tensors are [picture][row][column][channel], and weights [output][row][column][input]. The
 * border is padded with zeros. A convolution may move between threads, one at a time. */

#pragma once

#include <glib.h>

typedef struct {
  guint batch, columns, rows; /* of the source; a stride divides them rounding up */
  guint inputs, outputs;
  guint kernel, stride;
} HgmConvolutionShape;

typedef struct _HgmConvolution HgmConvolution;

void hgm_convolution_free(HgmConvolution *convolution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmConvolution, hgm_convolution_free)

/* In floats, on the calling thread, for training. Unless it is @exact, factors are rounded to
 * bfloat16 on a CPU that multiplies those faster. */
HgmConvolution *hgm_convolution_new(const HgmConvolutionShape *shape, gboolean exact);
void hgm_convolution_forward(HgmConvolution *convolution, const float *weights, const float *x,
                             float *y);

/* Writes the gradients @d_weights and, unless it is NULL, @d_x, for the last forward pass. */
void hgm_convolution_backward(HgmConvolution *convolution, const float *weights, const float *d_y,
                              float *d_weights, float *d_x);

/* In 8 bits: y = clamp(scale * convolve(x) + bias + carry * y, 0, 255), with @scale and @bias for
 * each output. Weights must keep to 7 bits: without VNNI, larger ones saturate the products. */
HgmConvolution *hgm_convolution_new_quantised(const HgmConvolutionShape *shape,
                                              const gint8 *weights, const float *scale,
                                              const float *bias, float carry, guint n_threads);
void hgm_convolution_run(HgmConvolution *convolution, const guint8 *x, guint8 *y);

/* c = a b, or a b' if @transposed; c is @m x @n and a is @m x @k. On the calling thread. */
void hgm_multiply(guint m, guint n, guint k, const float *a, const float *b, gboolean transposed,
                  float *c);
