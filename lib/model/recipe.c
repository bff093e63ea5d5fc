/* SPDX-License-Identifier: MIT */

#include "model/recipe-private.h"

#include <gio/gio.h>
#include <string.h>

#include "base/classes.h"
#include "base/files.h"
#include "classify/classifier.h"
#include "features/feature-set.h"
#include "hgm/error.h"
#include "image/analysis.h"
#include "infer/potential.h"
#include "model/built-in.h"
#include "model/key-file.h"
#include "model/model-private.h"
#include "model/params.h"
#include "segment/segmenter.h"

#define MAX_RECIPE_SIZE 65536

static const HgmParam recipe_params[] = {
    {"segmenter", HGM_PARAM_TEXT, offsetof(HgmRecipe, segmenter)},
    {"features", HGM_PARAM_NAMES, offsetof(HgmRecipe, features)},
    {"classifier", HGM_PARAM_TEXT, offsetof(HgmRecipe, classifier), "forest"},
    {"potentials", HGM_PARAM_NAMES, offsetof(HgmRecipe, potentials)},
    {"analysis-size", HGM_PARAM_UINT, offsetof(HgmRecipe, analysis_size), "172800",
     HGM_MIN_ANALYSIS_SIZE, HGM_MAX_ANALYSIS_SIZE},
    {"variations", HGM_PARAM_UINT, offsetof(HgmRecipe, variations), "0", 0, 10000},
    {"base", HGM_PARAM_TEXT, offsetof(HgmRecipe, base_name)},
    {"classes", HGM_PARAM_GROUP, offsetof(HgmRecipe, class_lines)},
    {NULL},
};

static const HgmParam inference_params[] = {
    {"structure", HGM_PARAM_TEXT, offsetof(HgmRecipe, structure_name), "hmgm"},
    {"solver", HGM_PARAM_TEXT, offsetof(HgmRecipe, solver_name)},
    {"objective", HGM_PARAM_TEXT, offsetof(HgmRecipe, objective), "accuracy"},
    {"alpha", HGM_PARAM_FLOAT, offsetof(HgmRecipe, fixed.alpha), "-1", -1, HGM_MAX_WEIGHT},
    {"beta", HGM_PARAM_FLOAT, offsetof(HgmRecipe, fixed.beta), "-1", -1, HGM_MAX_WEIGHT},
    {"gamma", HGM_PARAM_FLOAT, offsetof(HgmRecipe, fixed.gamma), "-1", -1, HGM_MAX_WEIGHT},
    {"area-power", HGM_PARAM_FLOAT, offsetof(HgmRecipe, area_power), "0", 0, 1},
    {NULL},
};

static gboolean init_list(HgmPart *parts, guint most, const char *kind, gconstpointer table,
                          GStrv names, GKeyFile *file, GError **error) {
  if (g_strv_length(names) > most)
    return hgm_fail(error, HGM_ERROR_LIMIT, "a recipe has at most %u %ss.", most, kind);
  for (; *names; names++, parts++) {
    if (g_strv_contains((const char *const *)names + 1, *names))
      return hgm_fail(error, HGM_ERROR_INVALID, "the %s %s is listed twice.", kind, *names);
    if (!hgm_part_init(parts, kind, table, *names, file, error))
      return FALSE;
  }
  return TRUE;
}

gboolean hgm_parts_init(HgmParts *parts, const HgmRecipe *recipe, GError **error) {
  *parts = (HgmParts){{NULL}};
  GKeyFile *file = recipe->file;
  return hgm_part_init(&parts->segmenter, "segmenter", (gconstpointer)hgm_segmenters,
                       recipe->segmenter, file, error) &&
         init_list(parts->features, HGM_MAX_FEATURE_SETS, "feature set", hgm_feature_sets,
                   recipe->features, file, error) &&
         hgm_part_init(&parts->classifier, "classifier", (gconstpointer)hgm_classifiers,
                       recipe->classifier, file, error) &&
         init_list(parts->potentials, HGM_MAX_POTENTIALS, "potential", hgm_potentials,
                   recipe->potentials, file, error);
}

void hgm_parts_clear(HgmParts *parts) {
  hgm_part_clear(&parts->segmenter);
  hgm_part_clear(&parts->classifier);
  for (HgmPart *part = parts->features; part->method; part++)
    hgm_part_clear(part);
  for (HgmPart *part = parts->potentials; part->method; part++)
    hgm_part_clear(part);
}

static gboolean read_key_file(GKeyFile *file, const char *text, gsize length, GError **error) {
  if (length > MAX_RECIPE_SIZE)
    return hgm_fail(error, HGM_ERROR_LIMIT, "a recipe is at most %d bytes long.", MAX_RECIPE_SIZE);
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, length);
  g_autofree char *decoded = hgm_text_decode(bytes, error);
  return decoded && hgm_key_file_read(file, decoded, error);
}

/* Adds the groups that @params read, when they are the parameters of @name. */
static void add_groups(GPtrArray *groups, const char *name, const HgmParam *params) {
  g_ptr_array_add(groups, (gpointer)name);
  for (; params && params->key; params++)
    if (params->type == HGM_PARAM_GROUP)
      g_ptr_array_add(groups, (gpointer)params->key);
}

/* The learned feature sets come with the base model's parameters, where the recipe gives none. */
static gboolean inherit(HgmRecipe *recipe, GError **error) {
  if (!(recipe->base = hgm_model_open(recipe->base_name, error)))
    return FALSE;
  g_autoptr(GPtrArray) groups = g_ptr_array_new();
  for (const HgmPart *set = recipe->base->parts.features; set->method; set++)
    if (set->learned && g_strv_contains((const char *const *)recipe->features, set->method->name))
      add_groups(groups, set->method->name, set->method->params);
  for (guint i = 0; i < groups->len; i++)
    hgm_key_file_inherit(recipe->file, recipe->base->recipe->file, groups->pdata[i]);
  return groups->len > 0 ||
         hgm_fail(error, HGM_ERROR_INVALID, "the base model %s has learned none of these features.",
                  recipe->base_name);
}

static gboolean check_methods(const HgmRecipe *recipe, GError **error) {
  g_auto(HgmParts) parts;
  if (!hgm_parts_init(&parts, recipe, error))
    return FALSE;
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  add_groups(used, "recipe", recipe_params);
  add_groups(used, "inference", inference_params);
  add_groups(used, parts.segmenter.method->name, parts.segmenter.method->params);
  add_groups(used, parts.classifier.method->name, parts.classifier.method->params);
  for (const HgmPart *part = parts.features; part->method; part++)
    add_groups(used, part->method->name, part->method->params);
  for (const HgmPart *part = parts.potentials; part->method; part++)
    add_groups(used, part->method->name, part->method->params);

  g_auto(GStrv) groups = g_key_file_get_groups(recipe->file, NULL);
  for (char **group = groups; *group; group++)
    if (!g_ptr_array_find_with_equal_func(used, *group, g_str_equal, NULL))
      return hgm_fail(error, HGM_ERROR_NOT_FOUND,
                      "[%s] is not a method that [recipe] names. Correct it or take it out.",
                      *group);
  return TRUE;
}

static gboolean read_classes(HgmRecipe *recipe, GError **error) {
  static const HgmParam colour = {NULL, HGM_PARAM_UINT, 0, NULL, 0, 255, 3};
  gsize count = 0;
  g_auto(GStrv) names = g_key_file_get_keys(recipe->file, "classes", &count, NULL);
  g_autofree guint32 *colours = g_new(guint32, count);
  for (gsize id = 0; id < count; id++) {
    HgmParam param = colour;
    param.key = names[id];
    guint rgb[3];
    if (!hgm_param_read(&param, recipe->file, "classes", rgb, error))
      return FALSE;
    colours[id] = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
  }
  return count == 0 || (recipe->classes = hgm_classes_new((guint)count, (const char *const *)names,
                                                          colours, error)) != NULL;
}

static gboolean read_inference(HgmRecipe *recipe, GError **error) {
  if (!hgm_params_read(inference_params, recipe->file, "inference", recipe, error) ||
      !hgm_structure_find(recipe->structure_name, &recipe->structure, error))
    return FALSE;
  if (*recipe->solver_name && !(recipe->solver = hgm_solver_find(recipe->solver_name, error)))
    return FALSE;
  recipe->maximise_iou = g_ascii_strcasecmp(recipe->objective, "iou") == 0;
  return recipe->maximise_iou || g_ascii_strcasecmp(recipe->objective, "accuracy") == 0 ||
         hgm_fail(error, HGM_ERROR_INVALID, "[inference] objective = %s: expected accuracy or iou.",
                  recipe->objective);
}

static gboolean read_recipe(HgmRecipe *recipe, gboolean open_base, GError **error) {
  if (!hgm_params_read(recipe_params, recipe->file, "recipe", recipe, error))
    return FALSE;
  if (!*recipe->segmenter || !*recipe->features)
    return hgm_fail(error, HGM_ERROR_INVALID, "[recipe] must name a segmenter and features.");
  return (!open_base || !*recipe->base_name || inherit(recipe, error)) &&
         read_inference(recipe, error) && read_classes(recipe, error) &&
         check_methods(recipe, error);
}

static HgmRecipe *recipe_new(const char *text, gsize length, gboolean open_base, guint size,
                             GError **error) {
  g_autoptr(HgmRecipe) recipe = g_atomic_rc_box_new0(HgmRecipe);
  recipe->file = g_key_file_new();
  if (!read_key_file(recipe->file, text, length, error))
    return NULL;
  if (size)
    g_key_file_set_uint64(recipe->file, "recipe", "analysis-size", size);
  if (!read_recipe(recipe, open_base, error))
    return NULL;
  recipe->text = g_key_file_to_data(recipe->file, NULL, NULL);
  return g_steal_pointer(&recipe);
}

HgmRecipe *hgm_recipe_parse(const char *text, gsize length, GError **error) {
  return recipe_new(text, length, FALSE, 0, error);
}

HgmRecipe *hgm_recipe_open(const char *name, GError **error) {
  return hgm_recipe_open_at_size(name, 0, error);
}

HgmRecipe *hgm_recipe_open_at_size(const char *name, guint size, GError **error) {
  g_autoptr(GBytes) bytes = hgm_built_in_open(HGM_BUILT_IN_RECIPE, name, MAX_RECIPE_SIZE, error);
  if (!bytes)
    return NULL;
  HgmRecipe *recipe =
      recipe_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), TRUE, size, error);
  if (!recipe)
    g_prefix_error(error, "%s: ", name);
  return recipe;
}

HgmRecipe *hgm_recipe_ref(HgmRecipe *recipe) {
  return g_atomic_rc_box_acquire(recipe);
}

static void recipe_clear(gpointer data) {
  HgmRecipe *recipe = data;
  hgm_params_clear(recipe_params, recipe);
  hgm_params_clear(inference_params, recipe);
  g_clear_pointer(&recipe->classes, hgm_classes_unref);
  g_clear_pointer(&recipe->base, hgm_model_unref);
  g_key_file_unref(recipe->file);
  g_free(recipe->text);
}

void hgm_recipe_unref(HgmRecipe *recipe) {
  g_atomic_rc_box_release_full(recipe, recipe_clear);
}

const char *hgm_recipe_text(const HgmRecipe *recipe) {
  return recipe->text;
}

guint hgm_recipe_analysis_size(const HgmRecipe *recipe) {
  return recipe->analysis_size;
}

HgmClasses *hgm_recipe_classes(const HgmRecipe *recipe) {
  return recipe->classes;
}
