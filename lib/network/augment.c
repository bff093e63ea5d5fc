/* SPDX-License-Identifier: MIT */

#include "network/augment.h"

#include "network/view.h"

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

/* The mean green of the lower half, where the things that we paste stand. */
static float brightness(const HgmImage *image) {
  const guint area = image->width * image->height;
  guint sum = 0, count = 0;
  for (guint i = area / 2; i < area; i += 61, count++)
    sum += image->planes[1][i];
  return 10 + (float)sum / (float)MAX(count, 1);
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
  HgmView view = hgm_random_view(donor, 1.35F * hgm_random_factor(random, 1.7F), random);
  view.x = anchor.x;
  view.y = anchor.y;
  const HgmImage *image = crop->sample.image;
  const HgmColouring colouring =
      hgm_random_colouring(powf(brightness(image) / brightness(donor->image), 0.8F), random);
  HgmColouring halves[] = {colouring, colouring};
  for (guint i = 0; i < 2 && pasting->recoloured[label]; i++)
    if (hgm_random_chance(random, DYE_CHANCE))
      hgm_colouring_dye(&halves[i], random);
  const float height =
      anchor.y / (float)donor->image->height + hgm_random_uniform(random, -0.05F, 0.25F);
  const float row = (height - crop->top) / (crop->bottom - crop->top) * (float)image->height;
  hgm_view_draw(&view, halves, pasting->recoloured[label] ? pasting->recoloured : pasting->pasted,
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

  HgmView view = hgm_random_view(sample, 1.1F * hgm_random_factor(random, 1.55F), random);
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
  const HgmColouring colouring = hgm_random_colouring(1, random);
  hgm_view_draw(&view, (const HgmColouring[]){colouring, colouring}, NULL, (int)width / 2,
                (int)height / 2, (int)width, (int)height, &crop.sample);
  for (guint i = 0; i < PASTES; i++)
    if (hgm_random_chance(random, PASTE_CHANCE))
      paste(augmenter, &crop, random);
  crop.top += pitch;
  crop.bottom += pitch;
  return crop;
}
