/* SPDX-License-Identifier: MIT */

#include "render/ink.h"

#include <math.h>

#include "blend-orc.h"
#include "image/colorimetry.h"

#define HLG_WHITE 0.265 /* the light of the scene that is shown at HGM_HDR_WHITE */

static void to_high_range(double rgb[3], HgmTransfer transfer) {
  static const double to_bt2020[3][3] = {
      {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
  const double gamma = transfer == HGM_TRANSFER_HLG ? 2 : 2.4; /* HLG's display adds 1.2 */
  const double linear[] = {pow(rgb[0], gamma), pow(rgb[1], gamma), pow(rgb[2], gamma)};
  for (guint c = 0; c < 3; c++) {
    const double *row = to_bt2020[c];
    const double light = row[0] * linear[0] + row[1] * linear[1] + row[2] * linear[2];
    rgb[c] = transfer == HGM_TRANSFER_HLG ? hgm_hlg_signal(HLG_WHITE * light)
                                          : hgm_pq_signal(HGM_HDR_WHITE / HGM_PQ_PEAK * light);
  }
}

/* The code values of @rgb, where the largest possible is @top. */
static void encode(const HgmFrame *frame, guint32 rgb, double top, double codes[3]) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  double signal[] = {(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
  if (frame->transfer != HGM_TRANSFER_SDR)
    to_high_range(signal, frame->transfer);
  const HgmLumaWeights k = hgm_luma_weights(frame->matrix);
  const double luma = k.red * signal[0] + k.green * signal[1] + k.blue * signal[2];
  if (!layout->yuv) {
    for (guint c = 0; c < 3; c++)
      codes[c] = top * (layout->n_components == 1 ? luma : signal[c]);
    return;
  }
  const double step = (top + 1) / 256;
  const double swing = frame->full_range ? top : 224 * step;
  codes[0] = frame->full_range ? top * luma : (16 + 219 * luma) * step;
  codes[1] = MIN(128 * step + swing * (signal[2] - luma) / (2 - 2 * k.blue), top);
  codes[2] = MIN(128 * step + swing * (signal[0] - luma) / (2 - 2 * k.red), top);
}

/* What one step of a 10-bit code is worth in its word. */
static guint word_step(const HgmLayout *layout) {
  return 64 >> layout->spare_bits;
}

HgmInk hgm_ink(const HgmFrame *frame, guint32 rgb, double opacity) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const double cover = round(256 * opacity);
  double codes[3];
  encode(frame, rgb, layout->element_size == 1 ? 255 : 1023, codes);
  HgmInk ink = {.keep = (guint16)(256 - cover)};
  for (guint c = 0; c < 3; c++)
    ink.add[c] =
        (guint16)(layout->element_size == 1 ? codes[c] * cover + 128
                                            : (codes[c] * cover / 256 + 0.5) * word_step(layout));
  return ink;
}

HgmFilm hgm_film_clear(guint16 *memory, guint width, guint n_rows) {
  const gsize size = (gsize)width * n_rows;
  const HgmFilm film = {memory, memory + size, width};
  for (gsize i = 0; i < size; i++) {
    film.keep[i] = 256;
    film.add[i] = 0;
  }
  return film;
}

void hgm_film_blend(const HgmFilm *film, guint film_row, const HgmFrame *frame, guint plane,
                    guint x, guint y) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const HgmComponent *first = &layout->components[plane]; /* plane p always holds component p */
  guint8 *row = frame->planes[plane] + (gssize)(y >> first->y_shift) * frame->strides[plane] +
                (gsize)(x >> first->x_shift) * first->step * layout->element_size;
  const gsize start = (gsize)film_row * film->width;
  if (layout->element_size == 1)
    hgm_orc_blend_bytes(row, film->keep + start, film->add + start, (int)film->width);
  else
    hgm_orc_blend_words((guint16 *)row, film->keep + start, film->add + start,
                        -(int)word_step(layout), (int)film->width);
}
