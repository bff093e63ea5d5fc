/* SPDX-License-Identifier: MIT */

/* Matrices are those of ITU-R BT.601, BT.709 and BT.2020. In high dynamic range, white is the
 * 203 cd/m² that BT.2408 gives to graphics, on the curves of BT.2100. */

#include "render/ink.h"

#include <math.h>

#include "blend-orc.h"

static double hlg_signal(double light) {
  const double scene = 0.265 * light;
  return scene <= 1.0 / 12 ? sqrt(3 * scene)
                           : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
}

static double pq_signal(double light) {
  const double power = pow(0.0203 * light, 0.1593017578125);
  return pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

static void to_high_range(double rgb[3], HgmTransfer transfer) {
  static const double to_bt2020[3][3] = {
      {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
  const double gamma = transfer == HGM_TRANSFER_HLG ? 2 : 2.4; /* HLG's display adds 1.2 */
  const double linear[] = {pow(rgb[0], gamma), pow(rgb[1], gamma), pow(rgb[2], gamma)};
  for (guint c = 0; c < 3; c++) {
    const double *row = to_bt2020[c];
    const double light = row[0] * linear[0] + row[1] * linear[1] + row[2] * linear[2];
    rgb[c] = transfer == HGM_TRANSFER_HLG ? hlg_signal(light) : pq_signal(light);
  }
}

/* The code values of @rgb, where the largest possible is @top. */
static void encode(const HgmFrame *frame, guint32 rgb, double top, double codes[3]) {
  static const struct {
    double red, blue;
  } weights[] = {[HGM_COLOUR_MATRIX_BT601] = {0.299, 0.114},
                 [HGM_COLOUR_MATRIX_BT709] = {0.2126, 0.0722},
                 [HGM_COLOUR_MATRIX_BT2020] = {0.2627, 0.0593}};
  const HgmLayout *layout = hgm_format_layout(frame->format);
  double signal[] = {(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
  if (frame->transfer != HGM_TRANSFER_SDR)
    to_high_range(signal, frame->transfer);
  const double red = weights[frame->matrix].red, blue = weights[frame->matrix].blue;
  const double luma = red * signal[0] + (1 - red - blue) * signal[1] + blue * signal[2];
  if (!layout->yuv) {
    for (guint c = 0; c < 3; c++)
      codes[c] = top * (layout->n_components == 1 ? luma : signal[c]);
    return;
  }
  const double step = (top + 1) / 256;
  const double swing = frame->full_range ? top : 224 * step;
  codes[0] = frame->full_range ? top * luma : (16 + 219 * luma) * step;
  codes[1] = MIN(128 * step + swing * (signal[2] - luma) / (2 - 2 * blue), top);
  codes[2] = MIN(128 * step + swing * (signal[0] - luma) / (2 - 2 * red), top);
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
