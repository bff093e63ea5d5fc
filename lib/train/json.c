/* SPDX-License-Identifier: MIT */

/* json-glib recurses without a limit, so the brackets are counted first. It also takes comments,
 * single quotes and broken \u escapes, any of which would hide brackets from that count, and
 * several values in a row, of which it loses all but the last. */

#include "train/json.h"

#include <string.h>

#include "base/files.h"
#include "hgm/error.h"

#define MAX_DEPTH 64
#define ESCAPE_LENGTH 6

/* The UTF-16 unit of the \u escape at @text, or -1 if there is no whole one. */
static gint escaped_unit(const char *text) {
  if (text[0] != '\\' || text[1] != 'u')
    return -1;
  gint unit = 0;
  for (guint i = 2; i < ESCAPE_LENGTH; i++) {
    if (!g_ascii_isxdigit(text[i]))
      return -1;
    unit = 16 * unit + g_ascii_xdigit_value(text[i]);
  }
  return unit;
}

/* The bytes that the escape at @text takes, or 0 if it is broken or half of a surrogate pair. */
static gsize escape_length(const char *text) {
  if (text[1] != 'u')
    return text[1] ? 2 : 0;
  const gint unit = escaped_unit(text);
  if (unit >= 0xd800 && unit < 0xdc00) {
    const gint second = escaped_unit(text + ESCAPE_LENGTH);
    return second >= 0xdc00 && second < 0xe000 ? 2 * ESCAPE_LENGTH : 0;
  }
  return unit >= 0 && g_unichar_validate((gunichar)unit) ? ESCAPE_LENGTH : 0;
}

/* Moves @text from the opening quote of a string to its closing one. */
static gboolean skip_string(const char **text, GError **error) {
  for (++*text; **text != '"';) {
    if (!**text)
      return hgm_fail(error, HGM_ERROR_INVALID, "not valid JSON (it ends inside a string).");
    const gsize length = **text == '\\' ? escape_length(*text) : 1;
    if (length == 0)
      return hgm_fail(error, HGM_ERROR_INVALID,
                      "not valid JSON (an escape stands for no character).");
    *text += length;
  }
  return TRUE;
}

static gboolean check_structure(const char *text, GError **error) {
  gboolean begun = FALSE;
  for (gint depth = 0; *text; text++) {
    if (g_ascii_isspace(*text))
      continue;
    const gboolean opens = *text == '[' || *text == '{';
    if (strchr("'/#", *text) || (depth == 0 && (begun || !opens)))
      return hgm_fail(error, HGM_ERROR_INVALID,
                      "not valid JSON (it must be one object, with no comments or single quotes).");
    begun = TRUE;
    depth += opens - (*text == ']' || *text == '}');
    if (depth > MAX_DEPTH)
      return hgm_fail(error, HGM_ERROR_LIMIT, "the JSON is nested over %u deep.", MAX_DEPTH);
    if (*text == '"' && !skip_string(&text, error))
      return FALSE;
  }
  return TRUE;
}

JsonNode *hgm_json_parse(GBytes *json, GError **error) {
  g_autofree char *text = hgm_text_decode(json, error);
  if (!text || !check_structure(text, error))
    return NULL;
  g_autoptr(GError) cause = NULL;
  JsonNode *root = json_from_string(text, &cause);
  if (!root) {
    g_autofree char *shown = g_utf8_make_valid(cause ? cause->message : "it is empty", -1);
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "not valid JSON (%s).", shown);
  }
  return root;
}
