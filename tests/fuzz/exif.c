/* SPDX-License-Identifier: MIT */

#include "image/exif.h"
#include "fuzz/pictures.h"
#include "fuzz/target.h"

gboolean fuzz(GBytes *input, GError **error) {
  g_assert_cmpuint(hgm_exif_orientation(g_bytes_get_data(input, NULL), g_bytes_get_size(input)), <=,
                   HGM_ORIENTATION_ROTATE_270);
  return TRUE;
}

void make_seeds(void) {
  add_seed(seed_exif(TRUE));
  add_seed(seed_exif(FALSE));
}
