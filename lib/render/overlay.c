/* SPDX-License-Identifier: MIT */

/* Every mode is a map of keys at analysis size and an ink for each key. The map is enlarged along
 * the picture's edges, and the frame is tinted by it. */

#include "render/overlay.h"

#include <math.h>
#include <string.h>

#include "base/runs.h"
#include "image/blob.h"
#include "render/enlarge.h"
#include "render/lettering.h"
#include "render/tint.h"

#define CLEAR 0 /* the key of what is left alone, in every mode but that of labels */
#define N_BACKDROP_KEYS 16
#define N_THING_KEYS (HGM_RIM - 1 - N_BACKDROP_KEYS)
#define N_REGION_KEYS 64
#define CONFIDENCE_STEPS 20
#define LEAST_NAMED_SHARE 0.0008 /* of the picture; smaller objects get only their colour */

G_STATIC_ASSERT(HGM_MAX_CLASSES == HGM_RIM);

struct _HgmOverlay {
  HgmWorkspace *workspace;
  HgmLettering *lettering;
};

/* One call of hgm_overlay_draw(). */
typedef struct {
  HgmWorkspace *workspace;
  HgmLettering *lettering;
  const HgmScene *scene;
  const HgmOverlayOptions *options;
  HgmFrame frame;
  gsize n_keys;
  guint line_width;
  HgmInk inks[2 * HGM_RIM];
} Drawing;

HgmOverlay *hgm_overlay_new(void) {
  HgmOverlay *overlay = g_new(HgmOverlay, 1);
  *overlay = (HgmOverlay){hgm_workspace_new(1), hgm_lettering_new()};
  return overlay;
}

void hgm_overlay_free(HgmOverlay *overlay) {
  hgm_workspace_free(overlay->workspace);
  hgm_lettering_free(overlay->lettering);
  g_free(overlay);
}

gboolean hgm_overlay_needs(const HgmOverlayOptions *options, HgmScenePart part) {
  if (part == HGM_PART_LABELLING)
    return options->mode != HGM_OVERLAY_REGIONS || options->chosen;
  return part == HGM_PART_HIERARCHY && options->mode != HGM_OVERLAY_TRACKS &&
         (options->mode != HGM_OVERLAY_LABELS || options->level > 0);
}

static gboolean is_chosen(const Drawing *self, guint8 label) {
  return !self->options->chosen || self->options->chosen[label];
}

static void set_ink(Drawing *self, guint key, guint32 rgb) {
  self->inks[key] = hgm_ink(&self->frame, rgb, self->options->opacity);
  self->inks[key + HGM_RIM] = hgm_ink(&self->frame, rgb, MIN(2 * self->options->opacity, 1));
}

static guint8 *enlarge(const Drawing *self, const guint8 *keys) {
  guint8 same[HGM_MAX_CLASSES];
  for (guint key = 0; key < HGM_MAX_CLASSES; key++)
    same[key] = key;
  guint8 *plane =
      hgm_scratch(self->workspace, guint8, (gsize)self->frame.width * self->frame.height);
  hgm_enlarge(keys, &self->scene->geometry, same, &self->frame, plane, (gint)self->frame.width,
              self->workspace);
  return plane;
}

static void tint(const Drawing *self, const guint8 *plane, guint leading, guint trailing) {
  hgm_tint(&self->frame, plane, self->inks, (HgmRim){leading, trailing}, self->workspace);
}

static guint shown_level(const Drawing *self) {
  return MIN(self->options->level, self->scene->hierarchy->n_levels - 1);
}

/* Gives each pixel the entry of @region_keys for its region on the shown level. */
static guint8 *map_regions(const Drawing *self, const guint8 *region_keys) {
  const HgmHierarchy *hierarchy = self->scene->hierarchy;
  guint8 *keys = hgm_scratch(self->workspace, guint8, self->n_keys);
  guint8 *next = keys;
  for (guint i = 0; i < hierarchy->first_run[hierarchy->height]; i++) {
    const HgmRun run = hierarchy->runs[i];
    memset(next, region_keys[hgm_hierarchy_ancestor(hierarchy, run.region, shown_level(self))],
           run.end - run.start);
    next += run.end - run.start;
  }
  return keys;
}

static void draw_labels(Drawing *self) {
  const HgmScene *scene = self->scene;
  HgmLegendEntry entries[HGM_MAX_CLASSES];
  guint n_entries = 0;
  for (guint id = 0; id < hgm_classes_get_count(scene->classes); id++) {
    if (!is_chosen(self, id))
      continue;
    const guint32 colour = hgm_classes_get_colour(scene->classes, id);
    entries[n_entries++] = (HgmLegendEntry){hgm_classes_get_name(scene->classes, id), colour};
    set_ink(self, id, colour);
  }
  const guint8 *keys =
      self->options->level ? map_regions(self, scene->labelling->labels) : scene->labelling->map;
  tint(self, enlarge(self, keys), self->line_width, self->line_width);
  if (self->options->legend)
    hgm_lettering_legend(self->lettering, entries, n_entries);
}

/* Each region of the shown level takes a key that none of its later neighbours has. */
static void draw_regions(Drawing *self) {
  const HgmHierarchy *hierarchy = self->scene->hierarchy;
  const guint level = shown_level(self);
  guint8 *keys = hgm_scratch0(self->workspace, guint8, hgm_hierarchy_size(hierarchy));
  guint border = hierarchy->first_border[level + 1];
  for (guint region = hierarchy->first_region[level + 1];
       region-- > hierarchy->first_region[level];) {
    gboolean taken[N_REGION_KEYS + 1] = {FALSE};
    for (; border > hierarchy->first_border[level] && hierarchy->borders[border - 1].a == region;
         border--)
      taken[keys[hierarchy->borders[border - 1].b]] = TRUE;
    guint key = 1 + region % N_REGION_KEYS;
    for (guint tries = 0; taken[key] && tries < N_REGION_KEYS; tries++)
      key = 1 + key % N_REGION_KEYS;
    if (!self->options->chosen || is_chosen(self, self->scene->labelling->labels[region]))
      keys[region] = key;
  }
  const HgmInk line = hgm_ink(&self->frame, 0xfff4c0, MIN(2 * self->options->opacity, 1));
  for (guint key = 0; key <= N_REGION_KEYS; key++)
    self->inks[HGM_RIM + key] = line;
  tint(self, enlarge(self, map_regions(self, keys)), 0, self->line_width);
}

/* From a bright warning at 0 to a calm dark blue at 1, darkening all the way. */
static guint32 confidence_colour(double confidence) {
  static const guint32 stops[] = {0xfff8b0, 0xffc040, 0xf05838, 0x9c2c84, 0x18246c};
  const guint last = G_N_ELEMENTS(stops) - 1;
  const double place = confidence * last;
  const guint stop = MIN((guint)place, last - 1);
  guint32 rgb = 0;
  for (guint shift = 0; shift < 24; shift += 8) {
    const double from = stops[stop] >> shift & 255, to = stops[stop + 1] >> shift & 255;
    rgb |= (guint32)round(from + (place - stop) * (to - from)) << shift;
  }
  return rgb;
}

static void draw_confidence(Drawing *self) {
  const HgmLabelling *labelling = self->scene->labelling;
  const guint n_regions = hgm_hierarchy_size(self->scene->hierarchy);
  guint8 *keys = hgm_scratch(self->workspace, guint8, n_regions);
  for (guint region = 0; region < n_regions; region++)
    keys[region] = is_chosen(self, labelling->labels[region])
                       ? 1 + (guint8)lroundf(CONFIDENCE_STEPS * labelling->confidences[region])
                       : CLEAR;
  for (guint step = 0; step <= CONFIDENCE_STEPS; step++)
    set_ink(self, 1 + step, confidence_colour((double)step / CONFIDENCE_STEPS));
  tint(self, enlarge(self, map_regions(self, keys)), 0, 0);

  HgmLegendEntry entries[] = {{"0%"}, {"25%"}, {"50%"}, {"75%"}, {"100% sure"}};
  for (guint i = 0; i < G_N_ELEMENTS(entries); i++)
    entries[i].colour = confidence_colour(i / 4.0);
  if (self->options->legend)
    hgm_lettering_legend(self->lettering, entries, G_N_ELEMENTS(entries));
}

/* The sky, the road or a row of houses. Its box would cross the picture and show nothing. */
static gboolean is_backdrop(const Drawing *self, const HgmBlob *blob) {
  return blob->right - blob->left > 0.4 * self->scene->geometry.width;
}

static guint8 object_key(const Drawing *self, const HgmBlob *blob) {
  return is_backdrop(self, blob) ? 1 + blob->id % N_BACKDROP_KEYS
                                 : 1 + N_BACKDROP_KEYS + blob->id % N_THING_KEYS;
}

/* Hues a golden angle apart, so that objects with close ids differ most. */
static guint32 object_colour(guint key) {
  const gboolean dull = key <= N_BACKDROP_KEYS;
  guint32 rgb = 0;
  for (guint c = 0; c < 3; c++) {
    const double wave = cos(2.39996 * key - 2 * G_PI * c / 3);
    rgb = rgb << 8 | (guint32)(dull ? 90 + 45 * wave : 150 + 105 * wave);
  }
  return rgb;
}

static gboolean is_named(const Drawing *self, const HgmBlob *blob) {
  return is_chosen(self, blob->label) && blob->area >= LEAST_NAMED_SHARE * (double)self->n_keys;
}

static void draw_box(const Drawing *self, guint8 *plane, HgmBox box, guint8 key) {
  const guint left = (guint)box.left, width = (guint)(box.right - box.left);
  const guint thickness = MIN(2 * self->line_width, width);
  for (guint y = (guint)box.top; y < box.bottom; y++) {
    guint8 *row = plane + (gsize)y * self->frame.width + left;
    const gboolean is_edge = y < box.top + thickness || y + thickness >= box.bottom;
    memset(row, key, is_edge ? width : thickness);
    memset(row + width - thickness, key, thickness);
  }
}

/* A point inside @blob: the middle of its longest run on the row that has half of it above. */
static HgmBlob inner_point(const Drawing *self, const guint8 *keys, const HgmBlob *blob) {
  const guint8 key = object_key(self, blob);
  HgmBlob point = *blob;
  for (guint y = blob->top, area = 0; y < blob->bottom && 2 * area < blob->area; y++) {
    const guint8 *row = keys + (gsize)y * self->scene->geometry.width;
    for (guint x = blob->left, end, longest = 0; x < blob->right; x = end) {
      end = hgm_run_end(row, x, blob->right);
      area += row[x] == key ? end - x : 0;
      if (row[x] == key && end - x > longest) {
        longest = end - x;
        point = (HgmBlob){.left = x + longest / 2, .top = y, .right = end, .bottom = y + 1};
      }
    }
  }
  return point;
}

static void draw_caption(const Drawing *self, const guint8 *keys, const HgmBlob *blob) {
  const HgmScene *scene = self->scene;
  const HgmBlob anchor = is_backdrop(self, blob) ? inner_point(self, keys, blob) : *blob;
  const HgmBox box = hgm_blob_frame_box(scene, &anchor, TRUE);
  g_autofree char *text =
      g_strdup_printf("%s %u", hgm_classes_get_name(scene->classes, blob->label), blob->id);
  const HgmLegendEntry entry = {text, object_colour(object_key(self, blob))};
  hgm_lettering_caption(self->lettering, entry, box.left, box.top);
}

static void draw_tracks(Drawing *self) {
  const HgmScene *scene = self->scene;
  const HgmBlob *blobs = scene->labelling->blobs;
  const guint n_blobs = scene->labelling->n_blobs;
  guint8 *keys = hgm_scratch0(self->workspace, guint8, self->n_keys);
  for (guint key = 1; key < HGM_RIM; key++)
    set_ink(self, key, object_colour(key));
  for (guint i = 0; i < n_blobs; i++)
    if (is_chosen(self, blobs[i].label))
      hgm_blob_paint(scene, &blobs[i], object_key(self, &blobs[i]), keys);

  guint8 *plane = enlarge(self, keys);
  for (guint i = 0; i < n_blobs; i++)
    if (is_named(self, &blobs[i]) && !is_backdrop(self, &blobs[i]))
      draw_box(self, plane, hgm_blob_frame_box(scene, &blobs[i], FALSE),
               HGM_RIM + object_key(self, &blobs[i]));
  tint(self, plane, 0, 0);
  for (guint i = 0; i < n_blobs && self->options->legend; i++)
    if (is_named(self, &blobs[i]))
      draw_caption(self, keys, &blobs[i]);
}

void hgm_overlay_draw(HgmOverlay *overlay, const HgmScene *scene, const HgmFrame *frame,
                      const HgmOverlayOptions *options) {
  static void (*const modes[])(Drawing *) = {[HGM_OVERLAY_LABELS] = draw_labels,
                                             [HGM_OVERLAY_REGIONS] = draw_regions,
                                             [HGM_OVERLAY_CONFIDENCE] = draw_confidence,
                                             [HGM_OVERLAY_TRACKS] = draw_tracks};
  Drawing drawing = {overlay->workspace, overlay->lettering, scene, options, *frame};
  drawing.frame.orientation = scene->geometry.orientation;
  drawing.n_keys = (gsize)scene->geometry.width * scene->geometry.height;
  drawing.line_width = 1 + MIN(frame->width, frame->height) / 1400;
  const HgmInk clear = hgm_ink(frame, 0, 0);
  for (guint key = 0; key < G_N_ELEMENTS(drawing.inks); key++)
    drawing.inks[key] = clear;
  hgm_workspace_rewind(overlay->workspace);
  hgm_lettering_start(overlay->lettering, &drawing.frame);
  modes[options->mode](&drawing);
}
