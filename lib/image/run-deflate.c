/* SPDX-License-Identifier: MIT */

#include "image/run-deflate.h"

#include "base/runs.h"

#define ADLER_MODULUS 65521
#define MIN_MATCH 3
#define MAX_MATCH 258
#define END_OF_BLOCK 256
#define DISTANCE_BITS 5 /* all zero for a distance of 1 */

typedef struct {
  GByteArray *bytes;
  guint64 pending;
  guint n_pending;
  guint64 a, b;
} Stream;

static void put_bits(Stream *stream, guint32 bits, guint n) {
  stream->pending |= (guint64)bits << stream->n_pending;
  stream->n_pending += n;
  if (stream->n_pending < 32)
    return;
  const guint32 word = GUINT32_TO_LE((guint32)stream->pending);
  g_byte_array_append(stream->bytes, (const guint8 *)&word, sizeof word);
  stream->pending >>= 32;
  stream->n_pending -= 32;
}

/* Huffman codes go in from their top bit. */
static void put_code(Stream *stream, guint32 code, guint n) {
  guint32 reversed = 0;
  for (guint i = 0; i < n; i++)
    reversed |= (code >> i & 1) << (n - 1 - i);
  put_bits(stream, reversed, n);
}

/* RFC 1951, section 3.2.6. */
static inline void put_symbol(Stream *stream, guint symbol) {
  if (symbol < 144)
    put_code(stream, 0x30 + symbol, 8);
  else if (symbol < 256)
    put_code(stream, 0x190 + symbol - 144, 9);
  else if (symbol < 280)
    put_code(stream, symbol - 256, 7);
  else
    put_code(stream, 0xc0 + symbol - 280, 8);
}

/* Section 3.2.5: after the first eight lengths, each four symbols have one more extra bit. */
static void put_match(Stream *stream, guint length) {
  if (length == MAX_MATCH) {
    put_symbol(stream, 285);
  } else {
    const guint offset = length - MIN_MATCH, n_extra = offset < 8 ? 0 : g_bit_storage(offset) - 3;
    put_symbol(stream, 257 + 4 * n_extra + (offset >> n_extra));
    put_bits(stream, offset & ((1U << n_extra) - 1), n_extra);
  }
  put_bits(stream, 0, DISTANCE_BITS);
}

static void put_run(Stream *stream, guint8 value, guint64 n) {
  stream->b = (stream->b + n * stream->a + value * n * (n + 1) / 2) % ADLER_MODULUS;
  stream->a = (stream->a + n * value) % ADLER_MODULUS;
  put_symbol(stream, value);
  for (n--; n >= MIN_MATCH; n -= MIN(n, MAX_MATCH))
    put_match(stream, MIN(n, MAX_MATCH));
  for (; n > 0; n--)
    put_symbol(stream, value);
}

GBytes *hgm_deflate_mask(const HgmFrame *mask) {
  Stream stream = {g_byte_array_new(), .a = 1};
  put_bits(&stream, 0x0178, 16); /* deflate, with a 32 KiB window */
  put_bits(&stream, 3, 3);       /* the last block, in the fixed code */
  for (guint y = 0; y < mask->height; y++) {
    const guint8 *row = mask->planes[0] + (gssize)y * mask->strides[0];
    put_run(&stream, 0, 1);
    for (guint x = 0, end; x < mask->width; x = end) {
      end = hgm_run_end(row, x, mask->width);
      put_run(&stream, row[x], end - x);
    }
  }
  put_symbol(&stream, END_OF_BLOCK);
  put_bits(&stream, 0, -stream.n_pending % 8);
  put_bits(&stream, GUINT32_SWAP_LE_BE(stream.b << 16 | stream.a), 32);
  const guint64 rest = GUINT64_TO_LE(stream.pending);
  g_byte_array_append(stream.bytes, (const guint8 *)&rest, stream.n_pending / 8);
  return g_byte_array_free_to_bytes(stream.bytes);
}
