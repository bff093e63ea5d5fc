/* SPDX-License-Identifier: MIT */

/* A mask's rows as a zlib stream (RFC 1950 and 1951), coded a run at a time.
 *
 * zlib visits every byte, twice, and on a mask takes half as long as decoding the photo did. Here a
 * run is one literal and then matches at distance 1, in the fixed Huffman code, and Adler's sums
 * advance over a run of n bytes v in closed form: b += n a + v n (n + 1) / 2, then a += n v. */

#pragma once

#include "hgm/frame.h"

/* @mask is GRAY8. Each row gets a zero in front, which is PNG's "no filter". */
GBytes *hgm_deflate_mask(const HgmFrame *mask);
