/* SPDX-License-Identifier: MIT */

#include "model/model-private.h"

#include "features/feature-set.h"
#include "hgm/error.h"

G_DEFINE_BOXED_TYPE(HgmModel, hgm_model, hgm_model_ref, hgm_model_unref)

/* The models that came from files. The lock also covers a last reference, so that a model cannot be
 * found while it is being freed. */
static GMutex shared_lock;
static GSList *shared;

HgmModel *hgm_model_new(HgmRecipe *recipe, HgmClasses *classes, GError **error) {
  g_autoptr(HgmModel) model = g_new0(HgmModel, 1);
  g_atomic_ref_count_init(&model->references);
  model->recipe = hgm_recipe_ref(recipe);
  model->classes = hgm_classes_ref(classes);
  model->shape.n_classes = hgm_classes_get_count(classes);
  return hgm_parts_init(&model->parts, recipe, error) ? g_steal_pointer(&model) : NULL;
}

gboolean hgm_model_count_features(HgmModel *model, GError **error) {
  for (const HgmPart *set = model->parts.features; set->method; set++)
    model->shape.n_features += ((const HgmFeatureSet *)set->method)->count(set->self);
  return model->shape.n_features <= HGM_MAX_FEATURES ||
         hgm_fail(error, HGM_ERROR_LIMIT, "a model has at most %d features.", HGM_MAX_FEATURES);
}

HgmModel *hgm_model_find_shared(GBytes *checksum) {
  HgmModel *found = NULL;
  g_mutex_lock(&shared_lock);
  for (const GSList *item = shared; item && !found; item = item->next)
    if (g_bytes_equal(((HgmModel *)item->data)->checksum, checksum))
      found = hgm_model_ref(item->data);
  g_mutex_unlock(&shared_lock);
  return found;
}

void hgm_model_share(HgmModel *model, GBytes *checksum) {
  model->checksum = g_bytes_ref(checksum);
  g_mutex_lock(&shared_lock);
  shared = g_slist_prepend(shared, model);
  g_mutex_unlock(&shared_lock);
}

HgmModel *hgm_model_ref(HgmModel *model) {
  g_atomic_ref_count_inc(&model->references);
  return model;
}

void hgm_model_unref(HgmModel *model) {
  g_mutex_lock(&shared_lock);
  const gboolean last = g_atomic_ref_count_dec(&model->references);
  if (last)
    shared = g_slist_remove(shared, model);
  g_mutex_unlock(&shared_lock);
  if (!last)
    return;
  hgm_parts_clear(&model->parts);
  hgm_classes_unref(model->classes);
  hgm_recipe_unref(model->recipe);
  g_clear_pointer(&model->checksum, g_bytes_unref);
  g_free(model);
}

HgmClasses *hgm_model_get_classes(const HgmModel *model) {
  return model->classes;
}

HgmGraphicalModel hgm_model_graphical(const HgmModel *model, HgmStructure structure) {
  const HgmRecipe *recipe = model->recipe;
  return (HgmGraphicalModel){.structure = structure,
                             .potentials = model->parts.potentials,
                             .weights = model->tuning.weights[structure],
                             .biases = model->tuning.biases,
                             .calibration = model->tuning.calibrations[structure],
                             .solver = structure == recipe->structure ? recipe->solver : NULL,
                             .area_power = recipe->area_power};
}
