/* SPDX-License-Identifier: MIT */

#include "image/tone.h"

#include <math.h>

#include "image/colorimetry.h"
#include "image/image-kernels.h"

#define PEAK 1000.0 /* cd/m² */
#define KNEE 0.8
#define HLG_SYSTEM_GAMMA 1.2

static guint8 standard_code(double light) {
  const double x = light * PEAK / HGM_HDR_WHITE, over = x - KNEE;
  const double kept = over > 0 ? KNEE + (1 - KNEE) * over / (over + 1 - KNEE) : x;
  return (guint8)lround(255 * pow(kept, 1 / 2.4));
}

static void fill_curves(HgmToneCurves *curves, gboolean hlg) {
  for (guint code = 0; code < 256; code++)
    curves->light[code] =
        hlg ? hgm_hlg_light(code / 255.0) : HGM_PQ_PEAK / PEAK * hgm_pq_light(code / 255.0);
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
