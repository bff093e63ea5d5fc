/* SPDX-License-Identifier: MIT */

#include "train/truth.h"

#include <string.h>

#include "hgm/error.h"
#include "image/png.h"

#define WHITE 0xffffff
#define GREY_STEP 0x010101

/* Blends lie in thin bands. An unlisted colour that fills this many squares is an area. */
#define SOLID_SIDE 5
#define MAX_SOLID_STRAYS 36
#define MAX_STRAY_SHARE 0.4

HgmTruth *hgm_truth_new(guint width, guint height) {
  HgmTruth *truth = g_new(HgmTruth, 1);
  const gsize area = (gsize)width * height;
  *truth = (HgmTruth){width, height, memset(g_malloc(area), HGM_UNLABELLED, area)};
  return truth;
}

void hgm_truth_free(HgmTruth *truth) {
  g_free(truth->classes);
  g_free(truth);
}

static gboolean is_255(guint32 value, gboolean grey) {
  return grey ? value == 255 || value == G_MAXUINT16
              : value == WHITE || (value & HGM_LAST_IN_PALETTE);
}

/* A grey level may stand for a colour, and a grey colour for an id. */
static guint class_of(guint32 value, gboolean grey, gboolean as_id, const HgmLabelmap *labelmap) {
  if (value == HGM_TRANSPARENT)
    return HGM_UNLABELLED;
  const guint32 colour = grey ? MIN(value, 256) * GREY_STEP : value & WHITE;
  const guint id = grey ? value : colour % GREY_STEP ? G_MAXUINT : colour / GREY_STEP;
  const guint c =
      as_id ? hgm_labelmap_find_id(labelmap, id) : hgm_labelmap_find_colour(labelmap, colour);
  return is_255(value, grey) && (as_id || c == HGM_NOT_LISTED) ? HGM_UNLABELLED : c;
}

static gboolean is_unknown(guint c) {
  return c == HGM_NOT_LISTED || c == HGM_AMBIGUOUS;
}

/* Returns how many pixels are unknown. */
static gsize translate(const HgmLabelImage *image, gboolean as_ids, const HgmLabelmap *labelmap,
                       HgmTruth *truth) {
  const gsize area = (gsize)image->width * image->height;
  gsize n_unknown = 0;
  truth->uses_255 = FALSE;
  for (gsize start = 0, end = 0; start < area; start = end) {
    const guint32 value = image->values[start];
    while (end < area && image->values[end] == value)
      end++;
    const guint c = class_of(value, image->grey, as_ids, labelmap);
    memset(truth->classes + start, (int)c, end - start);
    n_unknown += is_unknown(c) ? end - start : 0;
    truth->uses_255 |=
        c == HGM_UNLABELLED && value != HGM_TRANSPARENT && is_255(value, image->grey);
  }
  return n_unknown;
}

static gboolean is_solid(const HgmLabelImage *image, gsize i) {
  const gsize width = image->width;
  if (i % width + SOLID_SIDE > width || i / width + SOLID_SIDE > image->height)
    return FALSE;
  for (guint k = 1; k < SOLID_SIDE * SOLID_SIDE; k++)
    if (image->values[i + k / SOLID_SIDE * width + k % SOLID_SIDE] != image->values[i])
      return FALSE;
  return TRUE;
}

static gboolean refuse_value(const HgmLabelImage *image, gsize i, const char *cause,
                             GError **error) {
  const guint32 value = image->values[i];
  gsize first = 0;
  while (image->values[first] != value)
    first++;
  g_autofree char *thing = image->grey ? g_strdup_printf("id %u", value)
                                       : g_strdup_printf("colour %u,%u,%u", value >> 16 & 0xff,
                                                         value >> 8 & 0xff, value & 0xff);
  return hgm_fail(error, HGM_ERROR_INVALID, "%s (first at %zu,%zu) %s", thing, first % image->width,
                  first / image->width, cause);
}

static gboolean leave_out_strays(const HgmLabelImage *image, HgmTruth *truth, GError **error) {
  const gsize area = (gsize)image->width * image->height;
  guint n_solid = 0;
  for (gsize i = 0; i < area; i++) {
    if (truth->classes[i] == HGM_AMBIGUOUS)
      return refuse_value(image, i,
                          "belongs to several classes of " HGM_LABELMAP_NAME ". Give each its own.",
                          error);
    if (truth->classes[i] != HGM_NOT_LISTED)
      continue;
    n_solid += is_solid(image, i);
    truth->n_stray++;
    if (image->grey || n_solid == MAX_SOLID_STRAYS || truth->n_stray > MAX_STRAY_SHARE * area)
      return refuse_value(image, i, "is not in " HGM_LABELMAP_NAME ".", error);
    truth->classes[i] = HGM_UNLABELLED;
  }
  return TRUE;
}

HgmTruth *hgm_truth_from_png(GBytes *png, const HgmLabelmap *labelmap, GError **error) {
  g_autoptr(HgmLabelImage) image = hgm_label_image_decode(png, error);
  if (!image)
    return NULL;
  g_autoptr(HgmTruth) truth = hgm_truth_new(image->width, image->height);
  /* Editors and optimisers change a file's type, so the other reading wins if only it fits. */
  if (translate(image, image->grey, labelmap, truth) == 0 ||
      translate(image, !image->grey, labelmap, truth) == 0)
    return g_steal_pointer(&truth);
  translate(image, image->grey, labelmap, truth);
  return leave_out_strays(image, truth, error) ? g_steal_pointer(&truth) : NULL;
}

guint8 *hgm_truth_sample(const HgmTruth *truth, guint width, guint height) {
  g_autofree guint *columns = g_new(guint, width);
  for (guint x = 0; x < width; x++)
    columns[x] = (2 * x + 1) * truth->width / (2 * width);
  guint8 *sampled = g_malloc_n(width, height);
  for (gsize y = 0; y < height; y++) {
    const guint8 *row = truth->classes + (2 * y + 1) * truth->height / (2 * height) * truth->width;
    for (guint x = 0; x < width; x++)
      sampled[y * width + x] = row[columns[x]];
  }
  return sampled;
}
