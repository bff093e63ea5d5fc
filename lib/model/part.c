/* SPDX-License-Identifier: MIT */

#include "model/part.h"

#include "hgm/error.h"
#include "model/params.h"

gboolean hgm_part_init(HgmPart *part, const char *kind, const HgmMethod *const *table,
                       const char *name, GKeyFile *file, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (; *table; table++) {
    const HgmMethod *method = *table;
    if (g_ascii_strcasecmp(method->name, name) == 0) {
      *part = (HgmPart){method, g_malloc0(MAX(method->size, 1))};
      return hgm_params_read(method->params, file, method->name, part->self, error);
    }
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", method->name);
  }
  return hgm_fail(error, HGM_ERROR_NOT_FOUND, "there is no %s called \"%s\". This build has: %s.",
                  kind, name, known->str);
}

gboolean hgm_part_load(HgmPart *part, GVariant *learned, const HgmShape *shape, GError **error) {
  const HgmMethod *method = part->method;
  part->learned = learned ? g_variant_ref_sink(learned) : NULL;
  if (!learned || !g_variant_is_of_type(learned, G_VARIANT_TYPE(method->learned_type)))
    return hgm_fail(error, HGM_ERROR_INVALID, "what %s learned is missing.", method->name);
  if (method->load(part->self, learned, shape, error))
    return TRUE;
  g_prefix_error(error, "%s: ", method->name);
  return FALSE;
}

void hgm_part_clear(HgmPart *part) {
  if (!part->method)
    return;
  if (part->learned && part->method->clear)
    part->method->clear(part->self);
  hgm_params_clear(part->method->params, part->self);
  g_clear_pointer(&part->learned, g_variant_unref);
  g_free(part->self);
  *part = (HgmPart){NULL};
}
