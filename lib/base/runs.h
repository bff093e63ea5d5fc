/* SPDX-License-Identifier: MIT */

/* Runs of equal bytes, which is what label maps mostly are. */

#pragma once

#include <glib.h>
#include <string.h>

/* The first index after @start, and at most @length, whose byte differs from that at @start. */
static inline guint hgm_run_end(const guint8 *bytes, guint start, guint length) {
  const guint64 same = bytes[start] * G_GUINT64_CONSTANT(0x0101010101010101);
  guint end = start + 1;
  for (guint64 word; end + sizeof word <= length; end += sizeof word) {
    memcpy(&word, bytes + end, sizeof word);
    if (word != same)
      return end + (guint)__builtin_ctzll(GUINT64_TO_LE(word ^ same)) / 8;
  }
  while (end < length && bytes[end] == bytes[start])
    end++;
  return end;
}
