/* SPDX-License-Identifier: MIT */

#include "model/model-file.h"

#include <string.h>

#include "base/classes.h"
#include "base/draft.h"
#include "base/sealed.h"
#include "hgm/error.h"
#include "model/built-in.h"
#include "model/model-private.h"

/* The recipe, the classes, the tuning, and what each method learned, under its name. */
static const HgmSeal seal = {"HGMMODEL", 1, "(s" HGM_CLASSES_TYPE HGM_TUNING_TYPE "a{sv})",
                             "model"};

static void store_part(GVariantBuilder *learned, const HgmPart *part) {
  if (part->learned)
    g_variant_builder_add(learned, "{sv}", part->method->name, part->learned);
}

GBytes *hgm_model_to_bytes(const HgmModel *model) {
  GVariantBuilder learned;
  g_variant_builder_init(&learned, G_VARIANT_TYPE_VARDICT);
  for (const HgmPart *part = model->parts.features; part->method; part++)
    store_part(&learned, part);
  store_part(&learned, &model->parts.classifier);
  for (const HgmPart *part = model->parts.potentials; part->method; part++)
    store_part(&learned, part);
  GVariant *fields[] = {g_variant_new_string(hgm_recipe_text(model->recipe)),
                        hgm_classes_to_variant(model->classes),
                        hgm_tuning_to_variant(&model->tuning, model->shape.n_classes),
                        g_variant_builder_end(&learned)};
  return hgm_seal(&seal, g_variant_new_tuple(fields, G_N_ELEMENTS(fields)));
}

GBytes *hgm_model_checksum(const HgmModel *model) {
  return g_bytes_ref(model->checksum);
}

gboolean hgm_model_save(const HgmModel *model, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(model);
  if (g_bytes_get_size(bytes) > HGM_MAX_MODEL_SIZE)
    return hgm_fail(error, HGM_ERROR_LIMIT, "%s: the model is over %d bytes. Use fewer trees.",
                    path, HGM_MAX_MODEL_SIZE);
  return hgm_file_write(path, bytes, error);
}

static gboolean load_part(HgmPart *part, GVariant *learned, const HgmShape *shape, GError **error) {
  if (!part->method->learned_type)
    return TRUE;
  g_autoptr(GVariant) value = g_variant_lookup_value(learned, part->method->name, NULL);
  return hgm_part_load(part, value, shape, error);
}

static gboolean load_parts(HgmModel *model, GVariant *learned, GError **error) {
  for (HgmPart *part = model->parts.features; part->method; part++)
    if (!load_part(part, learned, &model->shape, error))
      return FALSE;
  if (!hgm_model_count_features(model, error))
    return FALSE;
  for (HgmPart *part = model->parts.potentials; part->method; part++)
    if (!load_part(part, learned, &model->shape, error))
      return FALSE;
  return load_part(&model->parts.classifier, learned, &model->shape, error);
}

static HgmModel *model_from_variant(GVariant *contents, GError **error) {
  const char *text;
  g_autoptr(GVariant) names = NULL;
  g_autoptr(GVariant) tuning = NULL;
  g_autoptr(GVariant) learned = NULL;
  g_variant_get(contents, "(&s***)", &text, &names, &tuning, &learned);
  g_autoptr(HgmRecipe) recipe = hgm_recipe_parse(text, strlen(text), error);
  g_autoptr(HgmClasses) classes = recipe ? hgm_classes_from_variant(names, error) : NULL;
  g_autoptr(HgmModel) model = classes ? hgm_model_new(recipe, classes, error) : NULL;
  if (!model || !hgm_tuning_from_variant(&model->tuning, tuning, model->shape.n_classes, error) ||
      !load_parts(model, learned, error))
    return NULL;
  return g_steal_pointer(&model);
}

HgmModel *hgm_model_from_bytes(GBytes *bytes, GError **error) {
  g_autoptr(GVariant) contents = hgm_unseal(&seal, bytes, error);
  if (!contents)
    return NULL;

  /* Two threads that open the same model at once must still share it. */
  static GMutex loading;
  g_autoptr(GBytes) checksum = hgm_sealed_checksum(bytes);
  g_mutex_lock(&loading);
  HgmModel *model = hgm_model_find_shared(checksum);
  if (!model && (model = model_from_variant(contents, error)))
    hgm_model_share(model, checksum);
  g_mutex_unlock(&loading);
  return model;
}

HgmModel *hgm_model_open(const char *name, GError **error) {
  g_return_val_if_fail(name != NULL, NULL);
  g_autoptr(GBytes) bytes = hgm_built_in_open(HGM_BUILT_IN_MODEL, name, HGM_MAX_MODEL_SIZE, error);
  if (!bytes)
    return NULL;
  HgmModel *model = hgm_model_from_bytes(bytes, error);
  if (!model)
    g_prefix_error(error, "%s: ", name);
  return model;
}

char *hgm_model_describe(const HgmModel *model) {
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(model);
  g_autofree char *size = g_format_size(g_bytes_get_size(bytes));
  g_autofree char *classes = hgm_classes_describe(model->classes);
  GString *text = g_string_new(NULL);
  g_string_append_printf(text, "Classes:   %s\nFeatures:  %u\nSize:      %s, format version %u\n\n",
                         classes, model->shape.n_features, size, seal.version);
  g_string_append(text, "Structure  alpha   beta  gamma\n");
  for (HgmStructure structure = 0; structure < HGM_N_STRUCTURES; structure++) {
    const HgmWeights *weights = &model->tuning.weights[structure];
    g_string_append_printf(text, "%-9s %6.2f %6.2f %6.2f%s\n", hgm_structures[structure].name,
                           weights->alpha, weights->beta, weights->gamma,
                           structure == model->recipe->structure ? "  (default)" : "");
  }
  g_string_append_printf(text, "\n%s", hgm_recipe_text(model->recipe));
  return g_string_free(text, FALSE);
}
