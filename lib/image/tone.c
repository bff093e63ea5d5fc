/* SPDX-License-Identifier: MIT */

#include "image/tone.h"

#include <math.h>

#include "image/image-kernels.h"

#define PEAK 1000.0 /* cd/m² */
#define WHITE 203.0
#define KNEE 0.8
#define HLG_SYSTEM_GAMMA 1.2

static double hlg_light(double signal) {
  const double a = 0.17883277, b = 0.28466892, c = 0.55991073;
  return signal <= 0.5 ? signal * signal / 3 : (exp((signal - c) / a) + b) / 12;
}

static double pq_light(double signal) {
  const double m1 = 0.1593017578125, m2 = 78.84375;
  const double c1 = 0.8359375, c2 = 18.8515625, c3 = 18.6875;
  const double root = pow(signal, 1 / m2);
  return 10000 / PEAK * pow(MAX(root - c1, 0) / (c2 - c3 * root), 1 / m1);
}

static guint8 standard_code(double light) {
  const double x = light * PEAK / WHITE, over = x - KNEE;
  const double kept = over > 0 ? KNEE + (1 - KNEE) * over / (over + 1 - KNEE) : x;
  return (guint8)lround(255 * pow(kept, 1 / 2.4));
}

static void fill_curves(HgmToneCurves *curves, gboolean hlg) {
  for (guint code = 0; code < 256; code++)
    curves->light[code] = hlg ? hlg_light(code / 255.0) : pq_light(code / 255.0);
  for (guint step = 0; step <= HGM_TONE_STEPS; step++) {
    const double light = pow((double)step / HGM_TONE_STEPS, 2);
    curves->gain[step] = hlg ? pow(light, HLG_SYSTEM_GAMMA - 1) : 1;
    curves->code[step] = standard_code(light);
  }
}

static gpointer make_curves(gpointer unused) {
  static HgmToneCurves curves[2];
  fill_curves(&curves[0], FALSE);
  fill_curves(&curves[1], TRUE);
  return curves;
}

void hgm_tone_map(HgmImage *image, HgmTransfer transfer) {
  static GOnce once = G_ONCE_INIT;
  const HgmToneCurves *curves = g_once(&once, make_curves, NULL);
  hgm_image_kernels()->tone_map(&curves[transfer == HGM_TRANSFER_HLG], image->planes,
                                image->width * image->height);
}
