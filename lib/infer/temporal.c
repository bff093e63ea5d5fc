/* SPDX-License-Identifier: MIT */

#include "infer/temporal.h"

#include <stdlib.h>
#include <string.h>

#define MEMORY 0.35F       /* m */
#define CHANGE_COST 2.2F   /* h */
#define COLOUR_SCALE 25.0F /* σ, in levels */
#define FULL_BREADTH 5.0F  /* in pixels */
#define HOLDING_LEVELS                                                                             \
  800 /* of colour change, for each neighbour that has the last label, at score 1 */
#define MOVING_LEVELS 200 /* instead, where the motion brings the new label */
#define SPACING 4         /* of the pixels that stand for a region */

/* Sums over the pixels that stand for each region of level 0. */
typedef struct {
  HgmMatrix *beliefs; /* of the regions that they came from, each times its likeness */
  HgmMatrix *labels;  /* likeness in place, for the label that lay there and the one that came */
  struct {
    float count, likeness, likeness_in_place;
  } * totals;
} Past;

static float likeness(const HgmRegion *a, const HgmRegion *b) {
  return COLOUR_SCALE * COLOUR_SCALE / (COLOUR_SCALE * COLOUR_SCALE + hgm_colour_squares(a, b));
}

/* Adds a pixel of @region that @source moved to, and where @before lay. */
static inline void recall(const Past *past, const HgmScene *last, const HgmScene *scene,
                          guint region, guint source, guint before) {
  const HgmRegion *own = &scene->hierarchy->regions[region], *old = last->hierarchy->regions;
  const float weight = likeness(own, &old[source]);
  const float *restrict belief = hgm_matrix_row(last->scores, source);
  float *restrict sum = hgm_matrix_row(past->beliefs, region);
  for (gsize first = 0; first < last->scores->stride; first += 16)
    for (gsize c = first; c < first + 16; c++)
      sum[c] += weight * belief[c];

  const float in_place = likeness(own, &old[before]);
  const guint8 stayed = last->labelling->labels[before], came = last->labelling->labels[source];
  hgm_matrix_row(past->labels, region)[stayed] += in_place;
  hgm_matrix_row(past->labels, region)[came] += came != stayed ? in_place : 0;
  past->totals[region].likeness_in_place += in_place;
  past->totals[region].count++;
  past->totals[region].likeness += weight;
}

/* A region seldom has the outline of its match, so it takes from all that its pixels came from.
 * Each row of those pixels starts one further on, so that some fall on every upright pole. */
static void gather(const Past *past, const HgmScene *last, const HgmScene *scene) {
  const HgmLinks *links = scene->links;
  const gint width = (gint)scene->geometry.width, height = (gint)scene->geometry.height;
  const guint16 *ids = scene->hierarchy->ids, *old_ids = last->hierarchy->ids;
  for (guint i = 0; i < links->n_regions; i++)
    if (links->to[i].region != HGM_NO_REGION)
      recall(past, last, scene, i, links->to[i].region, links->to[i].region);
  for (gint y = SPACING / 2; y < height; y += SPACING) {
    for (gint x = y / SPACING % SPACING; x < width; x += SPACING) {
      const guint region = ids[y * width + x];
      const gint from_x = x + links->to[region].x, from_y = y + links->to[region].y;
      recall(past, last, scene, region,
             old_ids[CLAMP(from_y, 0, height - 1) * width + CLAMP(from_x, 0, width - 1)],
             old_ids[y * width + x]);
    }
  }
}

/* Each class's area over the length of its borders, up to 1 for FULL_BREADTH. */
static const float *measure_breadths(const HgmScene *last, HgmWorkspace *workspace) {
  const HgmHierarchy *h = last->hierarchy;
  const guint8 *labels = last->labelling->labels;
  guint32 areas[HGM_MAX_CLASSES] = {0}, lengths[HGM_MAX_CLASSES] = {0};
  for (guint i = 0; i < h->first_region[1]; i++)
    areas[labels[i]] += h->regions[i].area;
  for (const HgmBorder *border = h->borders; border < h->borders + h->first_border[1]; border++) {
    if (labels[border->a] != labels[border->b]) {
      lengths[labels[border->a]] += border->length;
      lengths[labels[border->b]] += border->length;
    }
  }
  float *breadths = hgm_scratch0(workspace, float, last->scores->stride);
  for (guint c = 0; c < last->scores->n_columns; c++)
    breadths[c] = MIN((float)areas[c] / (FULL_BREADTH * (float)(lengths[c] + 1)), 1);
  return breadths;
}

/* Turns the sums in the region's rows of @past into its belief and its exp(-E1). */
static void conclude(const Past *past, const HgmScene *scene, guint region, const float *breadths) {
  const float *restrict score = hgm_matrix_row(scene->scores, region);
  float *restrict belief = hgm_matrix_row(past->beliefs, region);
  float *restrict labels = hgm_matrix_row(past->labels, region);
  const float each = scene->links->to[region].strength / MAX(past->totals[region].count, 1);
  const float fresh = 1 - MEMORY * each * past->totals[region].likeness;
  const float all = past->totals[region].likeness_in_place;
  for (guint c = 0; c < scene->scores->stride; c++) {
    belief[c] = fresh * score[c] + MEMORY * each * belief[c];
    labels[c] = belief[c] / (1 + CHANGE_COST * each * breadths[c] * (all - labels[c]));
  }
}

void hgm_temporal_term(const HgmScene *last, const HgmScene *scene, HgmMatrix **beliefs,
                       HgmMatrix **favoured, HgmWorkspace *workspace) {
  const HgmMatrix *scores = scene->scores;
  const guint n_linked = scene->links->n_regions;
  const Past past = { *beliefs = hgm_matrix_new(scores->n_rows, scores->n_columns),
                      *favoured = hgm_matrix_new(scores->n_rows, scores->n_columns),
                      hgm_workspace_take(workspace, n_linked * sizeof *past.totals, TRUE)};
  gather(&past, last, scene);
  const float *breadths = measure_breadths(last, workspace);
  for (guint i = 0; i < n_linked; i++)
    conclude(&past, scene, i, breadths);
  const gsize coarser = (gsize)(scores->n_rows - n_linked) * scores->stride * sizeof(float);
  memcpy(hgm_matrix_row(*beliefs, n_linked), hgm_matrix_row(scores, n_linked), coarser);
  memcpy(hgm_matrix_row(*favoured, n_linked), hgm_matrix_row(scores, n_linked), coarser);
}

/* The last label of the pixel that @at came from. */
static guint8 label_before_motion(const HgmScene *last, const HgmScene *scene, gsize at) {
  const gint width = (gint)scene->geometry.width, height = (gint)scene->geometry.height;
  const guint region = scene->hierarchy->ids[at];
  const gint x = (gint)at % width + scene->links->to[region].x;
  const gint y = (gint)at / width + scene->links->to[region].y;
  return last->labelling->map[CLAMP(y, 0, height - 1) * width + CLAMP(x, 0, width - 1)];
}

/* For pixel @at, which has a column and two rows on either side. Borders may move by a band of two
 * rows. */
static gboolean holds(const HgmScene *last, const HgmScene *scene, const guint8 *map, gsize at) {
  const HgmImage *image = scene->image;
  const guint8 label = last->labelling->map[at];
  const guint8 *above = map + at - 2 * image->width, *below = map + at + 2 * image->width;
  gint neighbours = (*above == label) + (*below == label), change = 0;
  for (const guint8 *row = above + image->width; row < below; row += image->width)
    neighbours += (row[-1] == label) + (row[0] == label) + (row[1] == label);
  for (guint plane = 0; plane < 3; plane++)
    change += abs(image->planes[plane][at] - last->image->planes[plane][at]);
  const float support =
      (float)neighbours * hgm_matrix_row(scene->scores, scene->hierarchy->ids[at])[label];
  if ((float)change < MOVING_LEVELS * support)
    return TRUE;
  return (float)change < HOLDING_LEVELS * support &&
         label_before_motion(last, scene, at) != map[at];
}

/* A bit in each byte in which eight of @a and @b differ. */
static guint64 differences(const guint8 *a, const guint8 *b) {
  guint64 first, second;
  memcpy(&first, a, sizeof first);
  memcpy(&second, b, sizeof second);
  const guint64 low = G_GUINT64_CONSTANT(0x7f7f7f7f7f7f7f7f); /* labels have 7 bits */
  return (GUINT64_FROM_LE((first ^ second) & low) + low) & ~low;
}

void hgm_hold_borders(const HgmScene *last, const HgmScene *scene, guint8 *map,
                      HgmWorkspace *workspace) {
  const HgmImage *image = scene->image;
  const gsize width = image->width, size = width * image->height;
  const guint8 *old = last->labelling->map;
  const guint8 *fresh = memcpy(hgm_scratch(workspace, guint8, size), map, size);
  for (gsize start = 2 * width; start + 2 * width < size; start += width) {
    for (gsize x = 1; x + 1 < width; x += 8) {
      for (guint64 bits = differences(fresh + start + x, old + start + x); bits; bits &= bits - 1) {
        const gsize at = start + x + __builtin_ctzll(bits) / 8;
        if (at + 1 < start + width)
          map[at] = holds(last, scene, fresh, at) ? old[at] : fresh[at];
      }
    }
  }
}
