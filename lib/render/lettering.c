/* SPDX-License-Identifier: MIT */

#include "render/lettering.h"

#include <math.h>
#include <pango/pangocairo.h>

#include "image/orient.h"
#include "render/stamp.h"

#define LEAST_EM 10.0 /* pixels */
#define MOST_EM 96.0

/* In ems. */
#define LINE 1.5
#define MARGIN 0.6
#define SWATCH 1.15
#define GAP 0.9

struct _HgmLettering {
  PangoLayout *layout;
  HgmFrame frame;
  double width, height; /* of the upright picture, in square units one pixel high */
  double stretch;       /* pixels across for each such unit */
  double em;
  /* Stamps by their contents: those used on this frame, and those left from the one before. */
  GHashTable *used, *unused;
};

static GHashTable *stamp_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)hgm_stamp_free);
}

HgmLettering *hgm_lettering_new(void) {
  HgmLettering *self = g_new0(HgmLettering, 1);
  self->used = stamp_table_new();
  self->unused = stamp_table_new();
  return self;
}

void hgm_lettering_free(HgmLettering *lettering) {
  g_clear_object(&lettering->layout);
  g_hash_table_unref(lettering->used);
  g_hash_table_unref(lettering->unused);
  g_free(lettering);
}

static gboolean same_kind(const HgmFrame *a, const HgmFrame *b) {
  return a->format == b->format && a->width == b->width && a->height == b->height &&
         a->matrix == b->matrix && a->full_range == b->full_range && a->transfer == b->transfer &&
         a->orientation == b->orientation && a->pixel_aspect == b->pixel_aspect;
}

void hgm_lettering_start(HgmLettering *lettering, const HgmFrame *frame) {
  GHashTable *stale = lettering->unused;
  g_hash_table_remove_all(stale);
  lettering->unused = lettering->used;
  lettering->used = stale;
  if (!same_kind(frame, &lettering->frame))
    g_hash_table_remove_all(lettering->unused);
  lettering->frame = *frame;

  guint width = frame->width, height = frame->height;
  hgm_orient_size(frame->orientation, &width, &height);
  const double aspect = frame->pixel_aspect > 0 ? CLAMP(frame->pixel_aspect, 0.25, 4) : 1;
  lettering->stretch = hgm_orientation_transposes(frame->orientation) ? aspect : 1 / aspect;
  lettering->width = width / lettering->stretch;
  lettering->height = height;
  lettering->em = CLAMP(round(sqrt(lettering->width * height) / 64), LEAST_EM, MOST_EM);
}

/* Lays @text out on one line of at most @room, and returns its width. */
static double set_text(HgmLettering *self, const char *text, double em, double room) {
  if (!self->layout) {
    /* The default font map belongs to one thread, and frames may come on several. */
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    self->layout = pango_layout_new(context);
    g_object_unref(context);
    g_object_unref(fonts);
    pango_layout_set_single_paragraph_mode(self->layout, TRUE);
    pango_layout_set_auto_dir(self->layout, FALSE);
    pango_layout_set_ellipsize(self->layout, PANGO_ELLIPSIZE_END);
  }
  PangoFontDescription *font = pango_font_description_from_string("Sans");
  pango_font_description_set_absolute_size(font, em * PANGO_SCALE);
  pango_layout_set_font_description(self->layout, font);
  pango_font_description_free(font);
  pango_layout_set_width(self->layout, (int)(room * PANGO_SCALE));
  pango_layout_set_text(self->layout, text, -1);
  int width;
  pango_layout_get_pixel_size(self->layout, &width, NULL);
  return width;
}

static void set_colour(cairo_t *cr, guint32 rgb) {
  cairo_set_source_rgb(cr, (rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0,
                       (rgb & 255) / 255.0);
}

static void show_text(const HgmLettering *self, cairo_t *cr, guint32 rgb, double x, double middle) {
  int height;
  pango_layout_get_pixel_size(self->layout, NULL, &height);
  set_colour(cr, rgb);
  cairo_move_to(cr, round(x), round(middle - height / 2.0));
  pango_cairo_show_layout(cr, self->layout);
}

/* A new drawing, whose path is a box with round corners that fills it. */
static cairo_t *start_plate(const HgmLettering *self, double width, double height, double radius) {
  const int columns = 2 * (int)ceil(width * self->stretch / 2), rows = 2 * (int)ceil(height / 2);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, columns, rows);
  cairo_t *cr = cairo_create(surface);
  cairo_surface_destroy(surface);
  cairo_scale(cr, self->stretch, 1);
  cairo_arc(cr, width - radius, radius, radius, -G_PI_2, 0);
  cairo_arc(cr, width - radius, rows - radius, radius, 0, G_PI_2);
  cairo_arc(cr, radius, rows - radius, radius, G_PI_2, G_PI);
  cairo_arc(cr, radius, radius, radius, G_PI, 3 * G_PI_2);
  return cr;
}

static HgmStamp *keep_stamp(HgmLettering *self, const char *key, cairo_t *cr) {
  HgmStamp *stamp = hgm_stamp_new(cairo_get_target(cr), &self->frame);
  cairo_destroy(cr);
  g_hash_table_insert(self->used, g_strdup(key), stamp);
  return stamp;
}

static HgmStamp *find_stamp(HgmLettering *self, const char *key) {
  gpointer kept_key, stamp;
  if (g_hash_table_steal_extended(self->unused, key, &kept_key, &stamp))
    g_hash_table_insert(self->used, kept_key, stamp);
  return g_hash_table_lookup(self->used, key);
}

typedef struct {
  double width;
  guint n_lines, n_entries;
} Flow;

static void show_entry(const HgmLettering *self, cairo_t *cr, guint32 rgb, double x, guint line) {
  const double em = self->em, middle = (MARGIN / 2 + (line + 0.5) * LINE) * em;
  set_colour(cr, rgb);
  cairo_new_path(cr);
  cairo_arc(cr, x + (MARGIN + 0.42) * em, middle, 0.42 * em, 0, 2 * G_PI);
  cairo_fill(cr);
  show_text(self, cr, 0xffffff, x + (MARGIN + SWATCH) * em, middle);
}

/* Sets the entries in lines, as many as fit, and draws the first @n_shown on @cr. */
static Flow flow_entries(HgmLettering *self, const HgmLegendEntry *entries, guint n_entries,
                         cairo_t *cr, guint n_shown) {
  const double em = self->em, room = MIN(self->width, 100 * em) - 4 * MARGIN * em;
  Flow flow = {.n_lines = 1};
  for (double x = 0; flow.n_entries < n_entries; flow.n_entries++) {
    const HgmLegendEntry *entry = &entries[flow.n_entries];
    const double width = SWATCH * em + set_text(self, entry->text, em, room - SWATCH * em);
    if (x > 0 && x + width > room) {
      if ((flow.n_lines + 2) * LINE * em > self->height / 3)
        break;
      flow.n_lines++;
      x = 0;
    }
    if (flow.n_entries + 1 == n_shown && n_shown < n_entries)
      set_text(self, "…", em, room);
    if (flow.n_entries < n_shown)
      show_entry(self, cr, entry->colour, x, flow.n_lines - 1);
    flow.width = MAX(flow.width, x + width);
    x += width + GAP * em;
  }
  return flow;
}

static cairo_t *draw_legend(HgmLettering *self, const HgmLegendEntry *entries, guint n_entries) {
  const double em = self->em;
  const Flow flow = flow_entries(self, entries, n_entries, NULL, 0);
  cairo_t *cr = start_plate(self, flow.width + 2 * MARGIN * em, (flow.n_lines * LINE + MARGIN) * em,
                            MARGIN * em);
  cairo_set_source_rgba(cr, 0.05, 0.05, 0.07, 0.78);
  cairo_fill(cr);
  flow_entries(self, entries, n_entries, cr, flow.n_entries);
  return cr;
}

static gboolean has_room(const HgmLettering *self) {
  return MIN(self->width, self->height) >= 9 * self->em;
}

void hgm_lettering_legend(HgmLettering *lettering, const HgmLegendEntry *entries, guint n_entries) {
  if (n_entries == 0 || !has_room(lettering))
    return;
  g_autoptr(GString) key = g_string_new(NULL);
  for (guint i = 0; i < n_entries; i++)
    g_string_append_printf(key, "%06x%s\n", entries[i].colour, entries[i].text);
  const HgmStamp *stamp = find_stamp(lettering, key->str);
  if (!stamp)
    stamp = keep_stamp(lettering, key->str, draw_legend(lettering, entries, n_entries));
  const double margin = MARGIN * lettering->em;
  hgm_stamp_press(stamp, &lettering->frame, margin * lettering->stretch,
                  lettering->height - margin);
}

static cairo_t *draw_caption(HgmLettering *self, HgmLegendEntry entry) {
  const double em = MAX(0.8 * self->em, LEAST_EM);
  const double width = set_text(self, entry.text, em, MIN(self->width - em, 30 * em));
  const guint32 rgb = entry.colour;
  const gboolean light = 3 * (rgb >> 16 & 255) + 6 * (rgb >> 8 & 255) + (rgb & 255) > 1300;
  cairo_t *cr = start_plate(self, width + 0.6 * em, 1.3 * em, 0.15 * em);
  set_colour(cr, rgb);
  cairo_fill(cr);
  show_text(self, cr, light ? 0x101010 : 0xffffff, 0.3 * em, 0.65 * em);
  return cr;
}

void hgm_lettering_caption(HgmLettering *lettering, HgmLegendEntry entry, double x, double y) {
  if (!has_room(lettering))
    return;
  g_autofree char *key = g_strdup_printf("%06x%s", entry.colour, entry.text);
  const HgmStamp *stamp = find_stamp(lettering, key);
  if (!stamp)
    stamp = keep_stamp(lettering, key, draw_caption(lettering, entry));
  hgm_stamp_press(stamp, &lettering->frame, x, y);
}
