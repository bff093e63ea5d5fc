/* SPDX-License-Identifier: MIT */

/* A GVariant behind a magic number, a format version and a checksum: how models and checkpoints
 * are stored (docs/formats.md). */

#pragma once

#include <glib.h>

typedef struct {
  char magic[8];
  guint32 version;
  const char *type; /* of the GVariant */
  const char *noun; /* for errors */
} HgmSeal;

#define HGM_SEAL_HEADER_SIZE 48

/* Consumes @value if it is floating. */
GBytes *hgm_seal(const HgmSeal *seal, GVariant *value);

/* The value inside @bytes, which is untrusted. */
GVariant *hgm_unseal(const HgmSeal *seal, GBytes *bytes, GError **error);

/* The checksum of bytes that hgm_unseal() accepted. */
GBytes *hgm_sealed_checksum(GBytes *bytes);
