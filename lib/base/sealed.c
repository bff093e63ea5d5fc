/* SPDX-License-Identifier: MIT */

#include "base/sealed.h"

#include <string.h>

#include "hgm/error.h"

/* Numbers are stored as the machine has them. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
  char magic[8];
  guint32 version, reserved;
  guint8 checksum[32];
} Header;

G_STATIC_ASSERT(sizeof(Header) == HGM_SEAL_HEADER_SIZE);

static Header header_for(const HgmSeal *seal, const guint8 *payload, gsize size) {
  Header header = {.version = seal->version};
  memcpy(header.magic, seal->magic, sizeof header.magic);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, payload, (gssize)size);
  g_checksum_get_digest(checksum, header.checksum, &(gsize){sizeof header.checksum});
  return header;
}

GBytes *hgm_seal(const HgmSeal *seal, GVariant *value) {
  g_autoptr(GVariant) held = g_variant_ref_sink(value);
  const gsize size = g_variant_get_size(held);
  Header *file = g_malloc(sizeof(Header) + size);
  g_variant_store(held, file + 1);
  *file = header_for(seal, (const guint8 *)(file + 1), size);
  return g_bytes_new_take(file, sizeof(Header) + size);
}

static gboolean check_header(const HgmSeal *seal, const guint8 *file, gsize size, GError **error) {
  Header header;
  if (size < sizeof header || memcmp(file, seal->magic, sizeof seal->magic) != 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "this is not an hgm %s.", seal->noun);
  memcpy(&header, file, sizeof header);
  if (header.version != seal->version)
    return hgm_fail(error, HGM_ERROR_UNSUPPORTED,
                    "this %s has format version %u, and this hgm reads version %u. Upgrade hgm.",
                    seal->noun, header.version, seal->version);
  const Header expected = header_for(seal, file + sizeof header, size - sizeof header);
  return memcmp(&header, &expected, sizeof header) == 0 ||
         hgm_fail(error, HGM_ERROR_INVALID,
                  "the %s is damaged or cut short: its checksum is wrong. Copy it again.",
                  seal->noun);
}

GVariant *hgm_unseal(const HgmSeal *seal, GBytes *bytes, GError **error) {
  gsize size;
  const guint8 *file = g_bytes_get_data(bytes, &size);
  if (!check_header(seal, file, size, error))
    return NULL;
  g_autoptr(GBytes) payload = g_bytes_new_from_bytes(bytes, sizeof(Header), size - sizeof(Header));
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(seal->type), payload, FALSE));
}

GBytes *hgm_sealed_checksum(GBytes *bytes) {
  const guint8 *file = g_bytes_get_data(bytes, NULL);
  return g_bytes_new(file + offsetof(Header, checksum), G_SIZEOF_MEMBER(Header, checksum));
}
