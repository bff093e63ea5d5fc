/* SPDX-License-Identifier: MIT */

#include "base/classes.h"

#include <string.h>

#include "hgm/error.h"

struct _HgmClasses {
  guint count;
  char *names[HGM_MAX_CLASSES + 1], *keys[HGM_MAX_CLASSES];
  guint32 colours[HGM_MAX_CLASSES];
};

G_DEFINE_BOXED_TYPE(HgmClasses, hgm_classes, hgm_classes_ref, hgm_classes_unref)

char *hgm_name_key(const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autofree char *folded = g_utf8_casefold(g_strstrip(valid), -1);
  return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

static gint find_key(const HgmClasses *classes, const char *key) {
  for (guint id = 0; id < classes->count; id++)
    if (strcmp(classes->keys[id], key) == 0)
      return (gint)id;
  return -1;
}

static gboolean check_name(const char *name, GError **error) {
  if (strlen(name) > HGM_MAX_NAME_LENGTH)
    return hgm_fail(error, HGM_ERROR_LIMIT, "a class name is over %d bytes long.",
                    HGM_MAX_NAME_LENGTH);
  if (!g_utf8_validate(name, -1, NULL))
    return hgm_fail(error, HGM_ERROR_INVALID, "a class name is not UTF-8.");
  for (const char *c = name; *c; c++)
    if (*c == ',' || *c == ':' || g_ascii_iscntrl(*c))
      return hgm_fail(error, HGM_ERROR_INVALID,
                      "the class name \"%s\" holds a comma, a colon or a control character.", name);
  return TRUE;
}

static gboolean append(HgmClasses *classes, const char *name, guint32 colour, GError **error) {
  if (!check_name(name, error))
    return FALSE;
  g_autofree char *key = hgm_name_key(name);
  if (!*key)
    return hgm_fail(error, HGM_ERROR_INVALID, "a class has no name.");
  if (find_key(classes, key) >= 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "two classes are called %s.", name);
  classes->names[classes->count] = g_strdup(name);
  classes->keys[classes->count] = g_steal_pointer(&key);
  classes->colours[classes->count++] = colour & 0xffffff;
  return TRUE;
}

static HgmClasses *classes_new(gsize count, GError **error) {
  if (count > 0 && count <= HGM_MAX_CLASSES)
    return g_atomic_rc_box_new0(HgmClasses);
  g_set_error(error, HGM_ERROR, count ? HGM_ERROR_LIMIT : HGM_ERROR_INVALID,
              "there are %zu classes, and there must be from 1 to %d.", count, HGM_MAX_CLASSES);
  return NULL;
}

HgmClasses *hgm_classes_new(guint count, const char *const *names, const guint32 *colours,
                            GError **error) {
  g_autoptr(HgmClasses) classes = classes_new(count, error);
  for (guint id = 0; classes && id < count; id++)
    if (!append(classes, names[id], colours[id], error))
      return NULL;
  return g_steal_pointer(&classes);
}

HgmClasses *hgm_classes_from_variant(GVariant *variant, GError **error) {
  const gsize count = g_variant_n_children(variant);
  g_autoptr(HgmClasses) classes = classes_new(count, error);
  for (gsize id = 0; classes && id < count; id++) {
    const char *name;
    guint32 colour;
    g_variant_get_child(variant, id, "(&su)", &name, &colour);
    if (!append(classes, name, colour, error))
      return NULL;
  }
  return g_steal_pointer(&classes);
}

GVariant *hgm_classes_to_variant(const HgmClasses *classes) {
  GVariantBuilder builder;
  g_variant_builder_init(&builder, G_VARIANT_TYPE(HGM_CLASSES_TYPE));
  for (guint id = 0; id < classes->count; id++)
    g_variant_builder_add(&builder, "(su)", classes->names[id], classes->colours[id]);
  return g_variant_builder_end(&builder);
}

HgmClasses *hgm_classes_ref(HgmClasses *classes) {
  return g_atomic_rc_box_acquire(classes);
}

static void classes_clear(gpointer data) {
  HgmClasses *classes = data;
  for (guint id = 0; id < classes->count; id++) {
    g_free(classes->names[id]);
    g_free(classes->keys[id]);
  }
}

void hgm_classes_unref(HgmClasses *classes) {
  g_atomic_rc_box_release_full(classes, classes_clear);
}

guint hgm_classes_get_count(const HgmClasses *classes) {
  return classes->count;
}

const char *hgm_classes_get_name(const HgmClasses *classes, guint id) {
  g_return_val_if_fail(id < classes->count, NULL);
  return classes->names[id];
}

guint32 hgm_classes_get_colour(const HgmClasses *classes, guint id) {
  g_return_val_if_fail(id < classes->count, 0);
  return classes->colours[id];
}

char *hgm_classes_describe(const HgmClasses *classes) {
  return g_strjoinv(", ", (char **)classes->names);
}

gint hgm_classes_find(const HgmClasses *classes, const char *name, GError **error) {
  g_autofree char *key = hgm_name_key(name);
  const gint id = find_key(classes, key);
  if (id < 0 && error) {
    g_autofree char *known = hgm_classes_describe(classes);
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND,
                "there is no class called \"%s\". The classes are: %s.", g_strstrip(shown), known);
  }
  return id;
}

gboolean hgm_classes_choose(const HgmClasses *classes, const char *names,
                            guint8 chosen[HGM_MAX_CLASSES], GError **error) {
  memset(chosen, 0, HGM_MAX_CLASSES);
  g_auto(GStrv) list = g_strsplit(names, ",", -1);
  for (char **name = list; *name; name++) {
    if (!*g_strstrip(*name))
      continue;
    const gint id = hgm_classes_find(classes, *name, error);
    if (id < 0)
      return FALSE;
    chosen[id] = 1;
  }
  return TRUE;
}

gboolean hgm_classes_equal(const HgmClasses *a, const HgmClasses *b) {
  return g_strv_equal((const char *const *)a->names, (const char *const *)b->names) &&
         memcmp(a->colours, b->colours, sizeof a->colours) == 0;
}
