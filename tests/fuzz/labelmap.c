/* SPDX-License-Identifier: MIT */

#include "train/labelmap.h"
#include "base/classes.h"
#include "base/files.h"
#include "fuzz/target.h"
#include "train/cityscapes.h"

/* What hgm writes for these classes, it must read back. */
static void check_round_trip(const HgmClasses *classes) {
  g_autofree char *text = hgm_labelmap_format(classes);
  g_autoptr(GError) error = NULL;
  g_autoptr(HgmLabelmap) again = hgm_labelmap_parse(text, NULL, &error);
  g_assert_no_error(error);
  guint8 matches[HGM_MAX_CLASSES];
  hgm_labelmap_match(again, classes, matches);
  for (guint id = 0; id < hgm_classes_get_count(classes); id++)
    g_assert_cmpuint(matches[id], ==, id);
}

gboolean fuzz(GBytes *input, GError **error) {
  g_autofree char *text = hgm_text_decode(input, error);
  g_autoptr(HgmLabelmap) labelmap = text ? hgm_labelmap_parse(text, NULL, error) : NULL;
  if (!labelmap)
    return FALSE;
  const HgmClasses *classes = hgm_labelmap_classes(labelmap);
  for (guint id = 0; id < hgm_classes_get_count(classes); id++) {
    guint8 members[HGM_MAX_CLASSES];
    hgm_labelmap_members(labelmap, id, classes, members);
    g_assert_true(members[id]);
  }
  check_round_trip(classes);
  return TRUE;
}

void make_seeds(void) {
  add_text_seed(HGM_CITYSCAPES_LABELMAP);
  add_text_seed("\xef\xbb\xbf# label:color_rgb:parts:actions\r\nvoid:0,0,0::\r\n\r\n"
                " Stra\xc3\x9f"
                "e : 1, 2, 3 : lane, kerb :\r\nsky:\r\nSKY:9,9,9::\r\n");
  add_seed(g_bytes_new_static("\xff\xfex\0:\0\n\0", 8));
  add_refused_seed("sky:"
                   "12345678901234567890123456789012345678901234567890123456789\xc3\x9f");
}
