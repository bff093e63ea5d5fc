/* SPDX-License-Identifier: MIT */

#include "record/fingerprint.h"

#include "image/layout.h"

#define SIDE HGM_FINGERPRINT_SIDE
#define SAMPLES 4 /* each way, in a cell */
#define N_STEPS (2 * SIDE * (SIDE - 1))
#define NOISE (8.0F * N_STEPS)

static guint sample_place(guint i, guint length) {
  return (2 * i + 1) * length / (2 * SIDE * SAMPLES);
}

static guint brightness(const HgmLayout *layout, const guint8 *row, guint x) {
  const HgmComponent *c = layout->components;
  const gsize at = (gsize)x * c->step;
  if (layout->element_size == 2)
    return (guint8)(((const guint16 *)row)[at] >> (8 - layout->spare_bits));
  if (layout->yuv || layout->n_components == 1)
    return row[at + c->offset];
  return (4 * row[at + c[0].offset] + 10 * row[at + c[1].offset] + 2 * row[at + c[2].offset]) / 16;
}

HgmFingerprint hgm_fingerprint(const HgmFrame *frame) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  guint sums[SIDE][SIDE] = {{0}};
  for (guint i = 0; i < SIDE * SAMPLES; i++) {
    const guint8 *row =
        frame->planes[0] + (gssize)sample_place(i, frame->height) * frame->strides[0];
    for (guint j = 0; j < SIDE * SAMPLES; j++)
      sums[i / SAMPLES][j / SAMPLES] += brightness(layout, row, sample_place(j, frame->width));
  }
  HgmFingerprint fingerprint;
  for (guint y = 0; y < SIDE; y++)
    for (guint x = 0; x < SIDE; x++)
      fingerprint.cells[y][x] = (guint8)(sums[y][x] / (SAMPLES * SAMPLES));
  return fingerprint;
}

/* The sum, over all steps, of the product of that step in @a and in @b. */
static float step_product(const HgmFingerprint *a, const HgmFingerprint *b) {
  gint sum = 0;
  for (guint i = 0; i < SIDE; i++)
    for (guint j = 1; j < SIDE; j++)
      sum += (a->cells[i][j] - a->cells[i][j - 1]) * (b->cells[i][j] - b->cells[i][j - 1]) +
             (a->cells[j][i] - a->cells[j - 1][i]) * (b->cells[j][i] - b->cells[j - 1][i]);
  return (float)sum;
}

float hgm_fingerprint_distance(const HgmFingerprint *a, const HgmFingerprint *b) {
  const float both = step_product(a, a) + step_product(b, b);
  return (both - 2 * step_product(a, b)) / (both + NOISE);
}

gboolean hgm_fingerprint_is_telling(const HgmFingerprint *fingerprint) {
  return step_product(fingerprint, fingerprint) > NOISE;
}
