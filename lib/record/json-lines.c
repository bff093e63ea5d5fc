/* SPDX-License-Identifier: MIT */

/* A line holds thousands of numbers, so it is printed directly and no tree is built. */

#include "record/json-lines.h"

#include "image/blob.h"

#define SECOND G_GINT64_CONSTANT(1000000000)

static void append_string(GString *text, const char *string) {
  g_autofree char *valid = g_utf8_make_valid(string, -1);
  g_string_append_c(text, '"');
  for (const char *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\' || g_ascii_iscntrl(*c))
      g_string_append_printf(text, g_ascii_iscntrl(*c) ? "\\u%04x" : "\\%c", *c);
    else
      g_string_append_c(text, *c);
  }
  g_string_append_c(text, '"');
}

static void append_count(GString *text, const char *before, guint64 count) {
  char digits[20];
  char *first = digits + sizeof digits;
  do
    *--first = (char)('0' + count % 10);
  while (count /= 10);
  g_string_append(text, before);
  g_string_append_len(text, first, digits + sizeof digits - first);
}

static void append_fraction(GString *text, const char *before, const char *format, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(text, before);
  g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, value));
}

static void append_moment(GString *text, const HgmMoment *moment) {
  if (moment->time < 0) {
    g_string_append(text, ",\"time\":null");
  } else {
    append_count(text, ",\"time\":", moment->time / SECOND);
    g_string_append_printf(text, ".%09d", (int)(moment->time % SECOND));
  }
  if (moment->utc < 0) {
    g_string_append(text, ",\"utc\":null");
  } else {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(moment->utc / SECOND);
    g_autofree char *second = g_date_time_format(date, "%Y-%m-%dT%H:%M:%S");
    g_string_append_printf(text, ",\"utc\":\"%s.%06dZ\"", second,
                           (int)(moment->utc % SECOND / 1000));
  }
  g_string_append(text, moment->reused ? ",\"reused\":true" : ",\"reused\":false");
}

static void append_geometry(GString *text, const HgmGeometry *geometry, gboolean upright) {
  guint width = geometry->frame_width, height = geometry->frame_height;
  if (upright)
    hgm_orient_size(geometry->orientation, &width, &height);
  append_count(text, ",\"width\":", width);
  append_count(text, ",\"height\":", height);
  append_count(text, ",\"orientation\":", upright ? 1 : geometry->orientation + 1);
}

static void append_shares(GString *text, const HgmScene *scene) {
  guint n_classes;
  g_autofree double *shares = hgm_scene_get_shares(scene, &n_classes);
  for (guint id = 0; id < n_classes; id++) {
    g_string_append(text, id ? "," : ",\"shares\":{");
    append_string(text, hgm_classes_get_name(scene->classes, id));
    append_fraction(text, ":", "%.5g", shares[id]);
  }
  g_string_append_c(text, '}');
}

static void append_object(GString *text, const HgmScene *scene, const HgmBlob *blob,
                          gboolean upright) {
  const HgmBox box = hgm_blob_frame_box(scene, blob, upright);
  g_string_append(text, "{\"class\":");
  append_string(text, hgm_classes_get_name(scene->classes, blob->label));
  append_count(text, ",\"id\":", blob->id);
  append_count(text, ",\"box\":[", (guint)box.left);
  append_count(text, ",", (guint)box.top);
  append_count(text, ",", (guint)(box.right - box.left));
  append_count(text, ",", (guint)(box.bottom - box.top));
  append_count(text, "],\"area\":", hgm_frame_area(&scene->geometry, blob->area));
  append_fraction(text, ",\"confidence\":", "%.3f", blob->confidence);

  g_autoptr(GArray) outline = hgm_blob_outline(scene, blob, upright);
  for (guint i = 0; i < outline->len; i++) {
    append_count(text, i ? "],[" : ",\"outline\":[[", g_array_index(outline, HgmCorner, i).x);
    append_count(text, ",", g_array_index(outline, HgmCorner, i).y);
  }
  g_string_append(text, "]]}");
}

void hgm_json_append_line(GString *text, const HgmScene *scene, const HgmJsonLine *line) {
  append_count(text, "{\"frame\":", line->index);
  if (line->file) {
    g_string_append(text, ",\"file\":");
    append_string(text, line->file);
  }
  if (line->moment)
    append_moment(text, line->moment);
  append_geometry(text, &scene->geometry, line->upright);
  append_shares(text, scene);
  g_string_append(text, ",\"objects\":[");
  for (guint i = 0; i < scene->labelling->n_blobs; i++) {
    g_string_append(text, i ? "," : "");
    append_object(text, scene, &scene->labelling->blobs[i], line->upright);
  }
  g_string_append(text, "]}\n");
}
