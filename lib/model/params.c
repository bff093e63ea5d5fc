/* SPDX-License-Identifier: MIT */

#include "model/params.h"

#include <math.h>

#include "hgm/error.h"

/* The items of a list, trimmed and in lower case. */
static GStrv split_list(const char *text) {
  g_autofree char *lower = g_ascii_strdown(text, -1);
  g_auto(GStrv) items = g_strsplit_set(lower, ",;", -1);
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();
  for (char **item = items; *item; item++)
    if (*g_strstrip(*item))
      g_strv_builder_add(list, *item);
  return g_strv_builder_end(list);
}

static GStrv group_lines(GKeyFile *file, const char *group) {
  g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
  for (char **key = keys; key && *key; key++) {
    g_autofree char *value = g_key_file_get_value(file, group, *key, NULL);
    g_autofree char *line = g_strconcat(*key, "=", value, NULL);
    g_strv_builder_add(lines, line);
  }
  return g_strv_builder_end(lines);
}

static gboolean read_numbers(const HgmParam *param, const char *text, gpointer field,
                             GError **error) {
  const guint count = MAX(param->count, 1);
  const gboolean whole = param->type == HGM_PARAM_UINT;
  g_auto(GStrv) items = split_list(text);
  if (g_strv_length(items) != count)
    return hgm_fail(error, HGM_ERROR_INVALID, "expected %u number%s.", count,
                    count > 1 ? "s, with commas between" : ", with a point for any decimals");
  for (guint i = 0; i < count; i++) {
    char *end;
    const double value = g_ascii_strtod(items[i], &end);
    if (*end || !(value >= param->min && value <= param->max) || (whole && value != floor(value))) {
      char min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];
      return hgm_fail(error, HGM_ERROR_INVALID, "expected a %snumber from %s to %s.",
                      whole ? "whole " : "", g_ascii_formatd(min, sizeof min, "%.10g", param->min),
                      g_ascii_formatd(max, sizeof max, "%.10g", param->max));
    }
    if (whole)
      ((guint *)field)[i] = (guint)value;
    else
      ((float *)field)[i] = (float)value;
  }
  return TRUE;
}

gboolean hgm_param_read(const HgmParam *param, GKeyFile *file, const char *group, gpointer self,
                        GError **error) {
  gpointer field = G_STRUCT_MEMBER_P(self, param->offset);
  if (param->type == HGM_PARAM_GROUP) {
    *(GStrv *)field = group_lines(file, param->key);
    return TRUE;
  }
  if (!g_key_file_has_key(file, group, param->key, NULL))
    g_key_file_set_value(file, group, param->key, param->fallback ? param->fallback : "");
  g_autofree char *text = g_key_file_get_value(file, group, param->key, NULL);
  if (param->type == HGM_PARAM_NAMES)
    *(GStrv *)field = split_list(text);
  else if (param->type == HGM_PARAM_TEXT)
    *(char **)field = g_strdup(text);
  else if (!read_numbers(param, text, field, error)) {
    g_prefix_error(error, "[%s] %s = %s: ", group, param->key, text);
    return FALSE;
  }
  return TRUE;
}

static gboolean check_keys(const HgmParam *params, GKeyFile *file, const char *group,
                           GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (const HgmParam *param = params; param && param->key; param++)
    if (param->type != HGM_PARAM_GROUP)
      g_strv_builder_add(builder, param->key);
  g_auto(GStrv) known = g_strv_builder_end(builder);
  g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
  for (char **key = keys; key && *key; key++)
    if (!g_strv_contains((const char *const *)known, *key)) {
      g_autofree char *list = g_strjoinv(", ", known);
      return hgm_fail(error, HGM_ERROR_NOT_FOUND, "[%s] has no key called %s. Its keys are: %s.",
                      group, *key, *list ? list : "none");
    }
  return TRUE;
}

gboolean hgm_params_read(const HgmParam *params, GKeyFile *file, const char *group, gpointer self,
                         GError **error) {
  if (!check_keys(params, file, group, error))
    return FALSE;
  for (const HgmParam *param = params; param && param->key; param++)
    if (!hgm_param_read(param, file, group, self, error))
      return FALSE;
  return TRUE;
}

void hgm_params_clear(const HgmParam *params, gpointer self) {
  for (const HgmParam *param = params; param && param->key; param++)
    if (param->type == HGM_PARAM_NAMES || param->type == HGM_PARAM_GROUP)
      g_strfreev(G_STRUCT_MEMBER(GStrv, self, param->offset));
    else if (param->type == HGM_PARAM_TEXT)
      g_free(G_STRUCT_MEMBER(char *, self, param->offset));
}
