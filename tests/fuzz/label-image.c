/* SPDX-License-Identifier: MIT */

#include "fuzz/pictures.h"
#include "fuzz/target.h"
#include "fuzz/truth.h"

/* Sixteen ids, for the grey seeds; two lines share a name, and two a colour. */
static const char labelmap_text[] =
    "road:0,0,0\nsky:255,255,255\nvoid:1,0,0\nroad:255,0,0\ncar:0,255,0\nvan:0,255,0\n"
    "a:0,0,1\nb:0,0,2\nc:0,0,3\nd:0,0,4\ne:0,0,5\nf:0,0,6\ng:0,0,7\nh:0,0,8\ni:0,0,9\nj:0,0,255\n";

gboolean fuzz(GBytes *input, GError **error) {
  static HgmLabelmap *labelmap;
  if (!labelmap)
    labelmap = hgm_labelmap_parse(labelmap_text, NULL, NULL);
  g_autoptr(HgmTruth) truth = hgm_truth_from_png(input, labelmap, error);
  if (truth)
    check_truth(truth, labelmap);
  return truth != NULL;
}

void make_seeds(void) {
  add_png_seeds();
}
