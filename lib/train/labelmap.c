/* SPDX-License-Identifier: MIT */

#include "train/labelmap.h"

#include <string.h>

#include "base/classes.h"
#include "hgm/error.h"

#define NO_COLOUR G_MAXUINT32

struct _HgmLabelmap {
  HgmClasses *classes;
  GByteArray *lines;                  /* the class of each */
  GHashTable *by_colour, *by_name;    /* to a class; names as hgm_name_key() gives them */
  GHashTable *parts[HGM_MAX_CLASSES]; /* sets of such names */
};

typedef struct {
  HgmLabelmap *labelmap;
  const char *const *ignored;
  GPtrArray *names;
  guint32 colours[HGM_MAX_CLASSES];
} Parser;

static guint look_up(GHashTable *table, gconstpointer key) {
  gpointer value;
  return g_hash_table_lookup_extended(table, key, NULL, &value) ? GPOINTER_TO_UINT(value)
                                                                : HGM_NOT_LISTED;
}

static gboolean is_among(guint32 colour, const guint32 *colours, guint n) {
  for (guint i = 0; i < n; i++)
    if (colours[i] == colour)
      return TRUE;
  return FALSE;
}

guint32 hgm_distinct_colour(guint32 wanted, const guint32 *taken, guint n) {
  for (guint32 attempt = n + 1; wanted == NO_COLOUR || is_among(wanted, taken, n); attempt++)
    wanted = (attempt * 0x9e3779b1U >> 8) | 0x202020;
  return wanted;
}

static gboolean parse_colour(const char *field, guint32 *colour, GError **error) {
  *colour = *field ? 0 : NO_COLOUR;
  g_auto(GStrv) levels = g_strsplit(field, ",", 4);
  gboolean valid = !*field || g_strv_length(levels) == 3;
  for (guint i = 0; valid && levels[i]; i++) {
    guint64 level = 0;
    valid = g_ascii_string_to_unsigned(g_strstrip(levels[i]), 10, 0, 255, &level, NULL);
    *colour = *colour << 8 | (guint32)level;
  }
  if (valid)
    return TRUE;
  g_autofree char *shown = g_utf8_substring(field, 0, MIN(g_utf8_strlen(field, -1), 60));
  return hgm_fail(error, HGM_ERROR_INVALID,
                  "\"%s\" is not a colour. Write name:R,G,B:: with numbers from 0 to 255.", shown);
}

static gboolean is_void(const char *key, const char *const *ignored) {
  for (; ignored && *ignored; ignored++) {
    g_autofree char *ignored_key = hgm_name_key(*ignored);
    if (strcmp(key, ignored_key) == 0)
      return TRUE;
  }
  return strcmp(key, "void") == 0;
}

/* The class called @name, added if it is new. HGM_NOT_LISTED if there is no room. */
static guint class_called(Parser *parser, const char *name, guint32 colour) {
  g_autofree char *key = hgm_name_key(name);
  guint c = look_up(parser->labelmap->by_name, key);
  if (c != HGM_NOT_LISTED)
    return c;
  c = is_void(key, parser->ignored) ? HGM_UNLABELLED : parser->names->len;
  if (c == HGM_MAX_CLASSES)
    return HGM_NOT_LISTED;
  if (c != HGM_UNLABELLED) {
    g_ptr_array_add(parser->names, g_strdup(name));
    parser->colours[c] = hgm_distinct_colour(colour, parser->colours, c);
    parser->labelmap->parts[c] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  }
  g_hash_table_insert(parser->labelmap->by_name, g_steal_pointer(&key), GUINT_TO_POINTER(c));
  return c;
}

static void add_line(HgmLabelmap *labelmap, guint8 c, guint32 colour, const char *parts) {
  g_byte_array_append(labelmap->lines, &c, 1);
  const guint earlier = hgm_labelmap_find_colour(labelmap, colour);
  if (colour != NO_COLOUR)
    g_hash_table_insert(
        labelmap->by_colour, GUINT_TO_POINTER(colour),
        GUINT_TO_POINTER(earlier == HGM_NOT_LISTED || earlier == c ? c : HGM_AMBIGUOUS));

  g_auto(GStrv) names = g_strsplit(parts, ",", -1);
  for (guint i = 0; c != HGM_UNLABELLED && names[i]; i++)
    g_hash_table_add(labelmap->parts[c], hgm_name_key(names[i]));
}

static gboolean parse_line(Parser *parser, char *line, GError **error) {
  if (*g_strstrip(line) == '\0' || *line == '#')
    return TRUE;
  const char *colon = strchr(line, ':');
  if (!colon)
    return hgm_fail(error, HGM_ERROR_INVALID, "it has no colon. Write name:R,G,B::");
  if (strchr(colon, '#') > colon + 1)
    *strchr(colon, '#') = '\0';

  g_auto(GStrv) fields = g_strsplit(line, ":", 4);
  guint32 colour;
  if (!parse_colour(g_strstrip(fields[1]), &colour, error))
    return FALSE;
  if (*g_strstrip(fields[0]) == '\0')
    return hgm_fail(error, HGM_ERROR_INVALID, "the class has no name. Write name:R,G,B::");
  const guint c = class_called(parser, fields[0], colour);
  if (c == HGM_NOT_LISTED || parser->labelmap->lines->len == HGM_MAX_LABELMAP_LINES)
    return hgm_fail(error, HGM_ERROR_LIMIT,
                    "the limits are %u classes and %u lines. Lines with one name are one class.",
                    HGM_MAX_CLASSES, HGM_MAX_LABELMAP_LINES);
  add_line(parser->labelmap, c, colour, fields[2] ? fields[2] : "");
  return TRUE;
}

static gboolean parse_lines(Parser *parser, const char *text, GError **error) {
  for (guint number = 1; *text; number++) {
    const gsize length = strcspn(text, "\r\n");
    g_autofree char *line = g_strndup(text, length);
    if (!parse_line(parser, line, error)) {
      g_prefix_error(error, "line %u: ", number);
      return FALSE;
    }
    text += length;
    text += *text == '\r';
    text += *text == '\n';
  }
  return parser->names->len > 0 ||
         hgm_fail(error, HGM_ERROR_INVALID, "it lists no class that is not void or ignored.");
}

HgmLabelmap *hgm_labelmap_parse(const char *text, const char *const *ignored, GError **error) {
  g_autoptr(HgmLabelmap) labelmap = g_new0(HgmLabelmap, 1);
  labelmap->lines = g_byte_array_new();
  labelmap->by_colour = g_hash_table_new(NULL, NULL);
  labelmap->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  Parser parser = {labelmap, ignored, names};
  if (!parse_lines(&parser, text, error))
    return NULL;
  labelmap->classes =
      hgm_classes_new(names->len, (const char *const *)names->pdata, parser.colours, error);
  return labelmap->classes ? g_steal_pointer(&labelmap) : NULL;
}

void hgm_labelmap_free(HgmLabelmap *labelmap) {
  for (guint c = 0; c < HGM_MAX_CLASSES; c++)
    g_clear_pointer(&labelmap->parts[c], g_hash_table_unref);
  g_hash_table_unref(labelmap->by_name);
  g_hash_table_unref(labelmap->by_colour);
  g_byte_array_unref(labelmap->lines);
  g_clear_pointer(&labelmap->classes, hgm_classes_unref);
  g_free(labelmap);
}

HgmClasses *hgm_labelmap_classes(const HgmLabelmap *labelmap) {
  return labelmap->classes;
}

guint hgm_labelmap_find_id(const HgmLabelmap *labelmap, guint id) {
  return id < labelmap->lines->len ? labelmap->lines->data[id] : HGM_NOT_LISTED;
}

guint hgm_labelmap_find_colour(const HgmLabelmap *labelmap, guint32 colour) {
  return look_up(labelmap->by_colour, GUINT_TO_POINTER(colour));
}

guint hgm_labelmap_find_name(const HgmLabelmap *labelmap, const char *name) {
  g_autofree char *key = hgm_name_key(name);
  return look_up(labelmap->by_name, key);
}

/* A part that has a line of its own is told apart after all. */
static gboolean allows(const HgmLabelmap *labelmap, guint c, const char *name) {
  g_autofree char *key = hgm_name_key(name);
  const guint named = look_up(labelmap->by_name, key);
  return named == HGM_NOT_LISTED ? g_hash_table_contains(labelmap->parts[c], key) : named == c;
}

void hgm_labelmap_members(const HgmLabelmap *labelmap, guint c, const HgmClasses *others,
                          guint8 members[HGM_MAX_CLASSES]) {
  for (guint id = 0; id < hgm_classes_get_count(others); id++)
    members[id] = allows(labelmap, c, hgm_classes_get_name(others, id));
}

void hgm_labelmap_match(const HgmLabelmap *labelmap, const HgmClasses *others,
                        guint8 matches[HGM_MAX_CLASSES]) {
  memset(matches, HGM_NOT_LISTED, HGM_MAX_CLASSES);
  for (guint c = 0; c < hgm_classes_get_count(labelmap->classes); c++)
    for (guint id = 0; id < hgm_classes_get_count(others); id++)
      if (allows(labelmap, c, hgm_classes_get_name(others, id)))
        matches[id] = c;
}

void hgm_labelmap_append(GString *text, const char *name, guint32 colour) {
  g_string_append_printf(text, "%s:%u,%u,%u::\n", name, colour >> 16, colour >> 8 & 0xff,
                         colour & 0xff);
}

char *hgm_labelmap_format(const HgmClasses *classes) {
  GString *text = g_string_new(HGM_LABELMAP_HEADING);
  for (guint c = 0; c < hgm_classes_get_count(classes); c++)
    hgm_labelmap_append(text, hgm_classes_get_name(classes, c), hgm_classes_get_colour(classes, c));
  return g_string_free(text, FALSE);
}
