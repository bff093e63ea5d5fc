/* SPDX-License-Identifier: MIT */

#include "network/augment.h"

#include <string.h>

/* A dataset is drawn from in proportion to its pictures, up to this many. */
#define DATASET_CAP 300
#define CENTRED_ON_A_CLASS 0.5F
#define PASTES 2
#define PASTE_CHANCE 0.4F
#define RECOLOURED_ODDS 3
#define DYE_CHANCE 0.6F
#define PASTE_WIDTH 144
#define PASTE_HEIGHT 192

/* A point of a picture. */
typedef struct {
  guint sample;
  float x, y;
} Anchor;

typedef struct {
  guint first_sample, n_samples;
  double pixels[HGM_MAX_LABELS], all_pixels;
  GArray *anchors[HGM_MAX_LABELS]; /* some points that have each label */
  guint8 labels[HGM_MAX_LABELS];   /* those that occur */
  guint n_labels;
} Dataset;

struct _HgmAugmenter {
  const HgmCorpus *corpus;
  Dataset *datasets;
  guint total_weight;
  const HgmPasting *pasting;
};

/* A label gets anchors by the square root of its area, so small things are not crowded out. */
static void survey(Dataset *dataset, const HgmSample *sample, guint index) {
  const guint width = sample->image->width, area = width * sample->image->height;
  guint counts[HGM_UNLABELLED + 1] = {0}, spacing[HGM_UNLABELLED + 1], wait[HGM_UNLABELLED + 1];
  for (guint i = 0; i < area; i++)
    counts[sample->truth[i]]++;
  for (guint label = 0; label < HGM_MAX_LABELS; label++) {
    dataset->pixels[label] += counts[label];
    dataset->all_pixels += counts[label];
    spacing[label] = 1 + (guint)(8 * sqrtf((float)counts[label]));
    wait[label] = 1 + spacing[label] / 2;
  }
  for (guint i = 0; i < area; i++) {
    const guint8 label = sample->truth[i];
    if (label == HGM_UNLABELLED || --wait[label] > 0)
      continue;
    wait[label] = spacing[label];
    if (!dataset->anchors[label]) {
      dataset->anchors[label] = g_array_new(FALSE, FALSE, sizeof(Anchor));
      dataset->labels[dataset->n_labels++] = label;
    }
    const guint row = i / width;
    g_array_append_val(dataset->anchors[label], ((Anchor){index, (float)(i % width), (float)row}));
  }
}

HgmAugmenter *hgm_augmenter_new(const HgmCorpus *corpus, const HgmPasting *pasting) {
  HgmAugmenter *augmenter = g_new0(HgmAugmenter, 1);
  augmenter->corpus = corpus;
  augmenter->datasets = g_new0(Dataset, corpus->n_datasets);
  augmenter->pasting = pasting;
  for (guint i = 0; i < corpus->samples->len; i++) {
    const HgmSample *sample = hgm_corpus_sample(corpus, i);
    Dataset *dataset = &augmenter->datasets[sample->dataset];
    if (dataset->n_samples++ == 0)
      dataset->first_sample = i;
    augmenter->total_weight += dataset->n_samples <= DATASET_CAP;
    survey(dataset, sample, i);
  }
  return augmenter;
}

void hgm_augmenter_free(HgmAugmenter *augmenter) {
  for (guint d = 0; d < augmenter->corpus->n_datasets; d++)
    for (guint label = 0; label < HGM_MAX_LABELS; label++)
      g_clear_pointer(&augmenter->datasets[d].anchors[label], g_array_unref);
  g_free(augmenter->datasets);
  g_free(augmenter);
}

float hgm_augmenter_share(const HgmAugmenter *augmenter, guint dataset, guint label) {
  const Dataset *counts = &augmenter->datasets[dataset];
  return (float)(counts->pixels[label] / MAX(counts->all_pixels, 1));
}

static const Dataset *pick_dataset(const HgmAugmenter *augmenter, float pick) {
  guint rest = MIN((guint)(pick * (float)augmenter->total_weight), augmenter->total_weight - 1);
  const Dataset *dataset = augmenter->datasets;
  for (; rest >= MIN(dataset->n_samples, DATASET_CAP); dataset++)
    rest -= MIN(dataset->n_samples, DATASET_CAP);
  return dataset;
}

static Anchor pick_anchor(const Dataset *dataset, guint label, HgmRandom *random) {
  const GArray *anchors = dataset->anchors[label];
  return g_array_index(anchors, Anchor, hgm_random_below(random, anchors->len));
}

/* A factor between 1 / @most and @most. */
static float jitter(HgmRandom *random, float most) {
  return powf(most, hgm_random_uniform(random, -1, 1));
}

typedef struct {
  int saturation; /* 64 leaves it alone */
  guint8 curves[3][256];
} Colouring;

static Colouring random_colouring(float exposure, HgmRandom *random) {
  Colouring colouring = {.saturation = (int)(64 * jitter(random, 1.6F))};
  const float gamma = 0.92F * jitter(random, 1.4F), gain = exposure * jitter(random, 1.3F);
  const float black = hgm_random_uniform(random, -0.02F, 0.05F);
  for (guint plane = 0; plane < 3; plane++) {
    const float tint = jitter(random, plane == 1 ? 1.03F : 1.09F);
    for (guint level = 0; level < 256; level++) {
      const float value = black + gain * tint * (1 - black) * powf((float)level / 255, gamma);
      colouring.curves[plane][level] = (guint8)(255 * CLAMP(value, 0, 1) + 0.5F);
    }
  }
  return colouring;
}

/* Lifts the dark tones to a random colour, and keeps the folds. */
static void dye(Colouring *colouring, HgmRandom *random) {
  const float lightness = hgm_random_uniform(random, 0, 0.65F);
  const float gamma = hgm_random_uniform(random, 0.55F, 1);
  for (guint plane = 0; plane < 3; plane++) {
    const float lift = lightness * jitter(random, 1.35F);
    for (guint8 *level = colouring->curves[plane]; level < colouring->curves[plane] + 256;
         level++) {
      const float value = lift + (1 - lift / 2) * (powf((float)*level / 255, gamma) - 0.1F);
      *level = (guint8)(255 * CLAMP(value, 0, 1));
    }
  }
}

/* A view of a picture: the point at its centre, and the steps that one pixel right and one pixel
 * down take in the picture. */
typedef struct {
  const HgmSample *sample;
  float x, y, right_x, right_y, down_x, down_y;
} View;

static View random_view(const HgmSample *sample, float zoom, HgmRandom *random) {
  const float stretch = jitter(random, 1.1F), tilt = 0.04F * hgm_random_normal(random);
  const float across = (hgm_random_chance(random, 0.5F) ? stretch : -stretch) / zoom;
  const float down = 1 / (stretch * zoom);
  return (View){.sample = sample,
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
static void locate(const View *view, int dx, int dy, Span *restrict span) {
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
static void draw_span(const Span *span, const HgmSample *from, const Colouring *colouring,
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

/* The mean green of the lower half, where the things that we paste stand. */
static float brightness(const HgmImage *image) {
  const guint area = image->width * image->height;
  guint sum = 0, count = 0;
  for (guint i = area / 2; i < area; i += 61, count++)
    sum += image->planes[1][i];
  return 10 + (float)sum / (float)MAX(count, 1);
}

/* Draws @width x @height pixels of @view, centred on @centre_x, @centre_y of @to: all of them, or
 * those whose label @only marks. @colourings are for the upper and the lower half. */
static void draw(const View *view, const Colouring colourings[2], const guint8 *only, int centre_x,
                 int centre_y, int width, int height, const HgmSample *to) {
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

/* A thing keeps roughly its height in the picture, so that people do not float in the sky. */
static void paste(const HgmAugmenter *augmenter, const HgmCrop *crop, HgmRandom *random) {
  const HgmPasting *pasting = augmenter->pasting;
  guint8 labels[HGM_MAX_CLASSES * RECOLOURED_ODDS];
  guint n_labels = 0;
  const Dataset *dataset = NULL;
  for (guint tries = 0; tries < 4 && n_labels == 0; tries++) {
    dataset = pick_dataset(augmenter, hgm_random_uniform(random, 0, 1));
    for (const guint8 *l = dataset->labels; l < dataset->labels + dataset->n_labels; l++)
      for (int odds = pasting->recoloured[*l] ? RECOLOURED_ODDS : pasting->pasted[*l]; odds; odds--)
        labels[n_labels++] = *l;
  }
  if (n_labels == 0)
    return;

  const guint label = labels[hgm_random_below(random, n_labels)];
  const Anchor anchor = pick_anchor(dataset, label, random);
  const HgmSample *donor = hgm_corpus_sample(augmenter->corpus, anchor.sample);
  View view = random_view(donor, 1.35F * jitter(random, 1.7F), random);
  view.x = anchor.x;
  view.y = anchor.y;
  const HgmImage *image = crop->sample.image;
  const Colouring colouring =
      random_colouring(powf(brightness(image) / brightness(donor->image), 0.8F), random);
  Colouring halves[] = {colouring, colouring};
  for (guint i = 0; i < 2 && pasting->recoloured[label]; i++)
    if (hgm_random_chance(random, DYE_CHANCE))
      dye(&halves[i], random);
  const float height =
      anchor.y / (float)donor->image->height + hgm_random_uniform(random, -0.05F, 0.25F);
  const float row = (height - crop->top) / (crop->bottom - crop->top) * (float)image->height;
  draw(&view, halves, pasting->recoloured[label] ? pasting->recoloured : pasting->pasted,
       (int)hgm_random_below(random, image->width), (int)row, PASTE_WIDTH, PASTE_HEIGHT,
       &crop->sample);
}

/* The nearest centre to @wanted that keeps a view of half-extent @reach inside @length, or else
 * keeps @length inside the view. */
static float keep_inside(float wanted, float reach, float length) {
  return CLAMP(wanted, MIN(reach, length - reach), MAX(reach, length - reach));
}

HgmCrop hgm_augmenter_crop(const HgmAugmenter *augmenter, float pick, guint width, guint height,
                           HgmRandom *random) {
  const Dataset *dataset = pick_dataset(augmenter, pick);
  const gboolean centred = dataset->n_labels > 0 && hgm_random_chance(random, CENTRED_ON_A_CLASS);
  Anchor anchor = {.sample = dataset->first_sample + hgm_random_below(random, dataset->n_samples)};
  if (centred)
    anchor =
        pick_anchor(dataset, dataset->labels[hgm_random_below(random, dataset->n_labels)], random);
  const HgmSample *sample = hgm_corpus_sample(augmenter->corpus, anchor.sample);
  const float full_width = (float)sample->image->width, full_height = (float)sample->image->height;

  View view = random_view(sample, 1.1F * jitter(random, 1.55F), random);
  const float reach_x = fabsf(view.right_x) * (float)width / 2;
  const float reach_y = view.down_y * (float)height / 2;
  const float x = centred ? anchor.x + reach_x * hgm_random_uniform(random, -0.8F, 0.8F)
                          : full_width * hgm_random_uniform(random, 0.1F, 0.9F);
  const float y = centred ? anchor.y + reach_y * hgm_random_uniform(random, -0.8F, 0.8F)
                          : full_height * hgm_random_uniform(random, 0.1F, 0.9F);
  view.x = keep_inside(x, reach_x, full_width);
  view.y = keep_inside(y, reach_y, full_height);

  /* Cameras are not all held level, so the height is only a hint. */
  const float pitch = 0.08F * hgm_random_normal(random);
  HgmCrop crop = {
      .sample = {hgm_image_new(width, height), g_malloc((gsize)width * height), sample->dataset},
      .top = (view.y - reach_y) / full_height,
      .bottom = (view.y + reach_y) / full_height};
  const Colouring colouring = random_colouring(1, random);
  draw(&view, (const Colouring[]){colouring, colouring}, NULL, (int)width / 2, (int)height / 2,
       (int)width, (int)height, &crop.sample);
  for (guint i = 0; i < PASTES; i++)
    if (hgm_random_chance(random, PASTE_CHANCE))
      paste(augmenter, &crop, random);
  crop.top += pitch;
  crop.bottom += pitch;
  return crop;
}
