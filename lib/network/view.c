/* SPDX-License-Identifier: MIT */

#include "network/view.h"

#include <string.h>

HgmColouring hgm_random_colouring(float exposure, HgmRandom *random) {
  HgmColouring colouring = {.saturation = (int)(64 * hgm_random_factor(random, 1.6F))};
  const float gamma = 0.92F * hgm_random_factor(random, 1.4F),
              gain = exposure * hgm_random_factor(random, 1.3F);
  const float black = hgm_random_uniform(random, -0.02F, 0.05F);
  for (guint plane = 0; plane < 3; plane++) {
    const float tint = hgm_random_factor(random, plane == 1 ? 1.03F : 1.09F);
    for (guint level = 0; level < 256; level++) {
      const float value = black + gain * tint * (1 - black) * powf((float)level / 255, gamma);
      colouring.curves[plane][level] = (guint8)(255 * CLAMP(value, 0, 1) + 0.5F);
    }
  }
  return colouring;
}

void hgm_colouring_dye(HgmColouring *colouring, HgmRandom *random) {
  const float lightness = hgm_random_uniform(random, 0, 0.65F);
  const float gamma = hgm_random_uniform(random, 0.55F, 1);
  for (guint plane = 0; plane < 3; plane++) {
    const float lift = lightness * hgm_random_factor(random, 1.35F);
    for (guint8 *level = colouring->curves[plane]; level < colouring->curves[plane] + 256;
         level++) {
      const float value = lift + (1 - lift / 2) * (powf((float)*level / 255, gamma) - 0.1F);
      *level = (guint8)(255 * CLAMP(value, 0, 1));
    }
  }
}

HgmView hgm_random_view(const HgmSample *sample, float zoom, HgmRandom *random) {
  const float stretch = hgm_random_factor(random, 1.1F), tilt = 0.04F * hgm_random_normal(random);
  const float across = (hgm_random_chance(random, 0.5F) ? stretch : -stretch) / zoom;
  const float down = 1 / (stretch * zoom);
  return (HgmView){.sample = sample,
                   .right_x = across * cosf(tilt),
                   .right_y = across * sinf(tilt),
                   .down_x = -down * sinf(tilt),
                   .down_y = down * cosf(tilt)};
}

/* Rows are drawn in spans of this many pixels, a step at a time, so that the arithmetic is done on
 * vectors. */
#define SPAN 32

/* Where a span's pixels fall in a picture. */
typedef struct {
  gint32 corner[SPAN];             /* the first of the four pixels around each */
  guint16 right[SPAN], down[SPAN]; /* its place among them, in 1/256 of a pixel */
  gint32 nearest[SPAN];            /* the pixel that it lies in, or -1 */
} Span;

/* The span that starts @dx, @dy from the view's centre. */
static void locate(const HgmView *view, int dx, int dy, Span *restrict span) {
  const float width = (float)view->sample->image->width;
  const float height = (float)view->sample->image->height;
  const float start_x = view->x + (float)dy * view->down_x, step_x = view->right_x;
  const float start_y = view->y + (float)dy * view->down_y, step_y = view->right_y;
  for (int i = 0; i < SPAN; i++) {
    const float x = start_x + (float)(dx + i) * step_x, y = start_y + (float)(dx + i) * step_y;
    const float near_x = CLAMP(x, 0, width - 1.01F), near_y = CLAMP(y, 0, height - 1.01F);
    const int fine_x = (int)(256 * near_x), fine_y = (int)(256 * near_y);
    const int inside = (fabsf(x - near_x) < 0.5F) & (fabsf(y - near_y) < 0.5F);
    span->corner[i] = (fine_y >> 8) * (int)width + (fine_x >> 8);
    span->right[i] = fine_x & 255;
    span->down[i] = fine_y & 255;
    span->nearest[i] = (((fine_y + 128) >> 8) * (int)width + ((fine_x + 128) >> 8)) | (inside - 1);
  }
}

static inline guint16 mix(guint16 a, guint16 b, guint16 share) {
  return (guint16)(a * (256 - share) + b * share + 128) >> 8;
}

/* @upper and @lower each hold two neighbouring bytes. */
static inline void interpolate(const Span *span, const guint16 *upper, const guint16 *lower,
                               guint16 *restrict values) {
  for (guint i = 0; i < SPAN; i++)
    values[i] = mix(mix(upper[i] & 255, upper[i] >> 8, span->right[i]),
                    mix(lower[i] & 255, lower[i] >> 8, span->right[i]), span->down[i]);
}

static void sample_colours(const Span *span, const HgmImage *image, int saturation,
                           guint16 colours[3][SPAN]) {
  for (guint plane = 0; plane < 3; plane++) {
    guint16 upper[SPAN], lower[SPAN];
    for (guint i = 0; i < SPAN; i++) {
      memcpy(&upper[i], image->planes[plane] + span->corner[i], 2);
      memcpy(&lower[i], image->planes[plane] + span->corner[i] + image->width, 2);
    }
    interpolate(span, upper, lower, colours[plane]);
  }
  for (guint i = 0; i < SPAN; i++) {
    const gint16 grey = (gint16)((guint16)(colours[0][i] + 2 * colours[1][i] + colours[2][i]) >> 2);
    for (guint plane = 0; plane < 3; plane++) {
      const gint16 tint = (gint16)((colours[plane][i] - grey) * saturation + 32);
      const gint16 level = (gint16)(grey + (tint >> 6));
      colours[plane][i] = (guint16)CLAMP(level, 0, 255);
    }
  }
}

/* How much of each pixel has a label that @marked marks, out of 255. */
static void sample_cover(const Span *span, const HgmSample *sample, const guint8 *marked,
                         guint16 *cover) {
  guint16 upper[SPAN], lower[SPAN];
  for (guint i = 0; i < SPAN; i++) {
    const guint8 *above = sample->truth + span->corner[i], *below = above + sample->image->width;
    upper[i] = (guint16)(marked[above[0]] * 0xff | marked[above[1]] * 0xff00);
    lower[i] = (guint16)(marked[below[0]] * 0xff | marked[below[1]] * 0xff00);
  }
  interpolate(span, upper, lower, cover);
}

/* Writes the first @n pixels of @span at pixel @at of @to. */
static void draw_span(const Span *span, const HgmSample *from, const HgmColouring *colouring,
                      const guint8 *only, gsize n, const HgmSample *to, gsize at) {
  guint16 colours[3][SPAN], cover[SPAN];
  sample_colours(span, from->image, colouring->saturation, colours);
  if (only)
    sample_cover(span, from, only, cover);
  for (guint plane = 0; plane < 3; plane++) {
    guint8 *restrict pixels = to->image->planes[plane] + at;
    const guint8 *curve = colouring->curves[plane];
    for (gsize i = 0; i < n; i++)
      if (!only)
        pixels[i] = curve[colours[plane][i]];
      else if (span->nearest[i] >= 0)
        pixels[i] = (guint8)mix(pixels[i], curve[colours[plane][i]], cover[i]);
  }
  guint8 *restrict truth = to->truth + at;
  for (gsize i = 0; i < n; i++) {
    const guint8 label = span->nearest[i] < 0 ? HGM_UNLABELLED : from->truth[span->nearest[i]];
    if (!only || only[label])
      truth[i] = label;
  }
}

void hgm_view_draw(const HgmView *view, const HgmColouring colourings[2], const guint8 *only,
                   int centre_x, int centre_y, int width, int height, const HgmSample *to) {
  const int left = MAX(centre_x - width / 2, 0), top = MAX(centre_y - height / 2, 0);
  const int right = MIN(centre_x + (width + 1) / 2, (int)to->image->width);
  const int bottom = MIN(centre_y + (height + 1) / 2, (int)to->image->height);
  for (int row = top; row < bottom; row++)
    for (int column = left; column < right; column += SPAN) {
      Span span;
      locate(view, column - centre_x, row - centre_y, &span);
      draw_span(&span, view->sample, &colourings[row > centre_y], only,
                (gsize)MIN(SPAN, right - column), to,
                (gsize)row * to->image->width + (gsize)column);
    }
}
