/* SPDX-License-Identifier: MIT */

#include "image/colorimetry.h"

#include <math.h>

static const double a = 0.17883277, b = 0.28466892, c = 0.55991073;
static const double m1 = 0.1593017578125, m2 = 78.84375;
static const double c1 = 0.8359375, c2 = 18.8515625, c3 = 18.6875;

HgmLumaWeights hgm_luma_weights(HgmColourMatrix matrix) {
  static const HgmLumaWeights weights[] = {[HGM_COLOUR_MATRIX_BT601] = {0.299, 0.587, 0.114},
                                           [HGM_COLOUR_MATRIX_BT709] = {0.2126, 0.7152, 0.0722},
                                           [HGM_COLOUR_MATRIX_BT2020] = {0.2627, 0.678, 0.0593}};
  return weights[matrix];
}

double hgm_hlg_light(double signal) {
  return signal <= 0.5 ? signal * signal / 3 : (exp((signal - c) / a) + b) / 12;
}

double hgm_hlg_signal(double light) {
  return light <= 1.0 / 12 ? sqrt(3 * light) : a * log(12 * light - b) + c;
}

double hgm_pq_light(double signal) {
  const double root = pow(signal, 1 / m2);
  return pow(MAX(root - c1, 0) / (c2 - c3 * root), 1 / m1);
}

double hgm_pq_signal(double light) {
  const double power = pow(light, m1);
  return pow((c1 + c2 * power) / (1 + c3 * power), m2);
}
