/* SPDX-License-Identifier: MIT */

/* For the targets that decode pictures. The linker puts two wrappers in their way: libpng ignores
 * its checksums, and the limit on a picture's size is lowered, so that no input takes long. */

#pragma once

#include <glib.h>

#define SEED_WIDTH 16
#define SEED_HEIGHT 8

/* A TIFF header and one directory, with a tag before the orientation. */
GBytes *seed_exif(gboolean big_endian);

/* Calls add_seed() with an uncompressed PNG of each colour type and depth. The left half of each is
 * all zero bits, or palette entry 0, which is black. The right half is all ones, or white. */
void add_png_seeds(void);
