/* SPDX-License-Identifier: MIT */

#include "model/built-in.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "hgm/error.h"
#include "model/resources.h"

static const struct {
  const char *noun, *folder, *suffix;
} kinds[] = {
    [HGM_BUILT_IN_MODEL] = {"model", "/hgm/", ".hgm"},
    [HGM_BUILT_IN_RECIPE] = {"recipe", "/hgm/recipes/", ".recipe"},
};

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GStrv hgm_built_in_names(HgmBuiltIn kind) {
  g_auto(GStrv) files =
      g_resource_enumerate_children(hgm_get_resource(), kinds[kind].folder, 0, NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (char **file = files; file && *file; file++)
    if (g_str_has_suffix(*file, kinds[kind].suffix)) {
      *strrchr(*file, '.') = '\0';
      g_strv_builder_add(builder, *file);
    }
  GStrv names = g_strv_builder_end(builder);
  qsort(names, g_strv_length(names), sizeof *names, compare_names);
  return names;
}

static char *find_in(const char *const *folders, const char *subfolder, const char *file) {
  for (; *folders; folders++) {
    g_autofree char *path = g_build_filename(*folders, subfolder, file, NULL);
    if (**folders && g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  return NULL;
}

static char *find_model(const char *name) {
  g_autofree char *file = g_strconcat(name, kinds[HGM_BUILT_IN_MODEL].suffix, NULL);
  const char *variable = g_getenv("HGM_MODEL_PATH");
  g_auto(GStrv) listed = g_strsplit(variable ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
  char *path = find_in((const char *const *)listed, "", file);
  if (!path)
    path = find_in((const char *const[]){g_get_user_data_dir(), NULL}, "hgm/models", file);
  return path ? path : find_in(g_get_system_data_dirs(), "hgm/models", file);
}

GBytes *hgm_built_in_open(HgmBuiltIn kind, const char *name, gsize limit, GError **error) {
  if (strchr(name, G_DIR_SEPARATOR))
    return hgm_file_read(name, limit, error);
  g_autofree char *resource = g_strconcat(kinds[kind].folder, name, kinds[kind].suffix, NULL);
  GBytes *bytes = g_resource_lookup_data(hgm_get_resource(), resource, 0, NULL);
  if (bytes)
    return bytes;
  if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
    return hgm_file_read(name, limit, error);
  g_autofree char *found = kind == HGM_BUILT_IN_MODEL ? find_model(name) : NULL;
  if (found)
    return hgm_file_read(found, limit, error);

  g_auto(GStrv) names = hgm_built_in_names(kind);
  g_autofree char *list = g_strjoinv(", ", names);
  g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND,
              "%s: there is no such file, and no %s of that name. Built in: %s.", name,
              kinds[kind].noun, *list ? list : "none");
  return NULL;
}
