/* SPDX-License-Identifier: MIT */

/* For the targets whose files are sealed GVariants. The linker puts a wrapper before hgm_unseal()
 * that corrects the checksum. The mutator changes one leaf of the value and builds the rest again,
 * since moving bytes would nearly always break the framing. */

#include <string.h>

#include "base/random.h"
#include "base/sealed.h"
#include "fuzz/target.h"

#define GROWTH 64        /* bytes that a leaf may gain */
#define CHECKSUM_SIZE 32 /* at the end of the header */

GVariant *__real_hgm_unseal(const HgmSeal *seal, GBytes *bytes, GError **error);
GVariant *__wrap_hgm_unseal(const HgmSeal *seal, GBytes *bytes, GError **error);

static const char *sealed_type = "ay"; /* until the first input has run */

GVariant *__wrap_hgm_unseal(const HgmSeal *seal, GBytes *bytes, GError **error) {
  sealed_type = seal->type;
  const gsize size = g_bytes_get_size(bytes);
  guint8 *file = g_memdup2(g_bytes_get_data(bytes, NULL), size);
  if (size >= HGM_SEAL_HEADER_SIZE) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, file + HGM_SEAL_HEADER_SIZE, (gssize)size - HGM_SEAL_HEADER_SIZE);
    g_checksum_get_digest(sum, file + HGM_SEAL_HEADER_SIZE - CHECKSUM_SIZE,
                          &(gsize){CHECKSUM_SIZE});
  }
  g_autoptr(GBytes) corrected = g_bytes_new_take(file, size);
  return __real_hgm_unseal(seal, corrected, error);
}

static GVariant *from_copy(const GVariantType *type, gconstpointer data, gsize size) {
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  return g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, FALSE));
}

/* An array of numbers counts as one leaf, and keeps a whole number of them. */
static GVariant *mutate_bytes(GVariant *value, HgmRandom *random) {
  const gboolean is_text = g_variant_is_of_type(value, G_VARIANT_TYPE_STRING);
  const gsize size = g_variant_get_size(value) - is_text;
  const gsize room = size + (is_text || size == 0 || hgm_random_chance(random, 0.2F) ? GROWTH : 0);
  g_autofree guint8 *bytes = g_malloc0(room + 1);
  g_variant_store(value, bytes);
  const gsize new_size = LLVMFuzzerMutate(bytes, size, room);
  if (is_text) {
    g_autofree char *text = g_utf8_make_valid((const char *)bytes, (gssize)new_size);
    return g_variant_ref_sink(g_variant_new_string(text));
  }
  return from_copy(g_variant_get_type(value), bytes, room > size ? new_size : size);
}

static gboolean is_leaf(GVariant *value) {
  const char *type = g_variant_get_type_string(value);
  return !g_variant_is_container(value) || g_variant_n_children(value) == 0 ||
         (type[0] == 'a' && strchr("bynqiuxtd", type[1]));
}

/* Now and then it takes a container for a leaf, which tries the framing too. */
static GVariant *mutate(GVariant *value, HgmRandom *random) {
  if (is_leaf(value) || hgm_random_chance(random, 0.02F))
    return mutate_bytes(value, random);
  const guint n = g_variant_n_children(value);
  const gboolean is_entry = g_variant_is_of_type(value, G_VARIANT_TYPE_DICT_ENTRY);
  const guint chosen = is_entry ? 1 : hgm_random_below(random, n);
  GVariantBuilder builder;
  g_variant_builder_init(&builder, g_variant_get_type(value));
  for (guint i = 0; i < n; i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
    g_autoptr(GVariant) changed = i == chosen ? mutate(child, random) : g_variant_ref(child);
    g_variant_builder_add_value(&builder, changed);
  }
  return g_variant_ref_sink(g_variant_builder_end(&builder));
}

size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t max_size, unsigned int seed) {
  HgmRandom random = {seed};
  if (size <= HGM_SEAL_HEADER_SIZE || hgm_random_chance(&random, 0.02F))
    return LLVMFuzzerMutate(data, size, max_size);
  guint8 *payload = data + HGM_SEAL_HEADER_SIZE;
  g_autoptr(GVariant) value =
      from_copy(G_VARIANT_TYPE(sealed_type), payload, size - HGM_SEAL_HEADER_SIZE);
  g_autoptr(GVariant) normal = g_variant_get_normal_form(value);
  g_autoptr(GVariant) changed = mutate(normal, &random);
  if (HGM_SEAL_HEADER_SIZE + g_variant_get_size(changed) > max_size)
    return size;
  g_variant_store(changed, payload);
  return HGM_SEAL_HEADER_SIZE + g_variant_get_size(changed);
}
