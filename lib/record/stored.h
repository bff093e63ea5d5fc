/* SPDX-License-Identifier: MIT */

/* A recording as it lies in its file: a header, then a record for each frame. A record stands alone
 * and nothing follows the last, so a file that was cut short is still a recording.
 * docs/recording.md has the layout. */

#pragma once

#include <zlib.h>

#include "record/fingerprint.h"

#define HGM_RECORDING_MAGIC "\x89HGMREC\n"
#define HGM_RECORDING_VERSION 1
#define HGM_RECORD_REUSED 1

/* Numbers are stored as the machine has them. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
  char magic[8];
  guint32 version;
} HgmStoredHeader;

typedef struct {
  guint32 body_size, flags;
  gint64 time, utc;
  HgmFingerprint fingerprint;
  guint32 body_checksum, checksum;
} HgmStoredHead;

G_STATIC_ASSERT(sizeof(HgmStoredHeader) == 12 && sizeof(HgmStoredHead) == 288);

static inline guint32 hgm_record_checksum(gconstpointer bytes, gsize size) {
  return (guint32)crc32_z(0, bytes, size);
}
