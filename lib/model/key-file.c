/* SPDX-License-Identifier: MIT */

#include "model/key-file.h"

#include <string.h>

#include "hgm/error.h"

/* GKeyFile lets a repeated key replace the first, so it gets one line at a time. */
static gboolean read_line(GKeyFile *file, const char *heading, const char *line, GError **error) {
  g_autofree char *text = g_strconcat(heading, "\n", line, NULL);
  g_autoptr(GKeyFile) alone = g_key_file_new();
  if (!g_key_file_load_from_data(alone, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "expected `[group]` or, below one, `key = value`, and found `%s`.", line);
  g_autofree char *typed = g_key_file_get_start_group(alone);
  g_autofree char *group = g_strstrip(g_ascii_strdown(typed, -1));
  g_auto(GStrv) keys = g_key_file_get_keys(alone, typed, NULL, NULL);
  if (!*group)
    return hgm_fail(error, HGM_ERROR_INVALID, "the group has no name.");
  if (!*keys)
    return TRUE;
  g_autofree char *value = g_key_file_get_value(alone, typed, *keys, NULL);
  g_autofree char *key =
      strcmp(group, "classes") == 0 ? g_strdup(*keys) : g_ascii_strdown(*keys, -1);
  if (g_key_file_has_key(file, group, key, NULL))
    return hgm_fail(error, HGM_ERROR_INVALID, "[%s] has %s twice. Take one out.", group, key);
  g_key_file_set_value(file, group, key, g_strstrip(value));
  return TRUE;
}

gboolean hgm_key_file_read(GKeyFile *file, const char *text, GError **error) {
  g_autoptr(GString) spaced = g_string_new(text);
  g_string_replace(spaced, "\u00a0", " ", 0);
  /* A line's end, with any comment after its last word. */
  g_auto(GStrv) lines = g_regex_split_simple("(?:\\h#\\h\\V*)?(?:\\R|$)", spaced->str, 0, 0);
  const char *heading = "";
  for (guint i = 0; lines[i]; i++) {
    const char *line = g_strstrip(lines[i]);
    if (!*line || *line == '#' || *line == ';')
      continue;
    heading = *line == '[' ? line : heading;
    if (!read_line(file, heading, line, error)) {
      g_prefix_error(error, "line %u: ", i + 1);
      return FALSE;
    }
  }
  return TRUE;
}

void hgm_key_file_inherit(GKeyFile *to, GKeyFile *from, const char *group) {
  g_auto(GStrv) keys = g_key_file_get_keys(from, group, NULL, NULL);
  for (char **key = keys; key && *key; key++) {
    g_autofree char *value = g_key_file_get_value(from, group, *key, NULL);
    if (!g_key_file_has_key(to, group, *key, NULL))
      g_key_file_set_value(to, group, *key, value);
  }
}
