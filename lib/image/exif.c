/* SPDX-License-Identifier: MIT */

#include "image/exif.h"

#define ORIENTATION_TAG 0x112
#define TYPE_LONG 4
#define ENTRY_SIZE 12

/* 0 past the end. */
static guint32 number_at(const guint8 *tiff, gsize length, guint64 offset, guint n_bytes) {
  guint32 number = 0;
  for (guint i = 0; i < n_bytes && offset + n_bytes <= length; i++)
    number = number << 8 | tiff[offset + (tiff[0] == 'M' ? i : n_bytes - 1 - i)];
  return number;
}

HgmOrientation hgm_exif_orientation(const guint8 *tiff, gsize length) {
  const guint64 directory = number_at(tiff, length, 4, 4);
  const guint n_entries = number_at(tiff, length, directory, 2);
  for (guint64 i = 0; i < n_entries; i++) {
    const guint64 entry = directory + 2 + i * ENTRY_SIZE;
    if (number_at(tiff, length, entry, 2) != ORIENTATION_TAG)
      continue;
    const guint n_bytes = number_at(tiff, length, entry + 2, 2) == TYPE_LONG ? 4 : 2;
    const guint32 value = number_at(tiff, length, entry + 8, n_bytes);
    return value >= 1 && value <= 8 ? value - 1 : HGM_ORIENTATION_UPRIGHT;
  }
  return HGM_ORIENTATION_UPRIGHT;
}
