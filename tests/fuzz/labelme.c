/* SPDX-License-Identifier: MIT */

#include "train/labelme.h"
#include "fuzz/target.h"
#include "fuzz/truth.h"
#include "image/png.h"

gboolean fuzz(GBytes *input, GError **error) {
  g_autoptr(HgmLabelme) file = hgm_labelme_parse(input, error);
  if (!file)
    return FALSE;
  g_bytes_unref(hgm_labelme_get_picture(file, NULL));
  g_autoptr(HgmLabelmeNames) names = hgm_labelme_names_new();
  hgm_labelme_names_add(names, file);
  g_autofree char *text = hgm_labelme_names_to_labelmap(names);
  g_autoptr(HgmLabelmap) labelmap = hgm_labelmap_parse(text, NULL, error);
  g_autoptr(HgmTruth) truth = labelmap ? hgm_labelme_draw(file, labelmap, 40, 30, error) : NULL;
  if (truth)
    check_truth(truth, labelmap);
  return truth != NULL;
}

void make_seeds(void) {
  add_text_seed("{\"imagePath\": \"a.jpg\", \"imageData\": null, \"shapes\": ["
                "{\"label\": \"Stra\\u00dfe\", \"points\": [[1.5, 2], [30, -4], [22, 2.5e1]]},"
                "{\"label\": \"__ignore__\", \"shape_type\": \"rectangle\","
                " \"points\": [[9, 9], [3, 4]]},"
                "{\"label\": \"sign\", \"shape_type\": \"circle\", \"points\": [[9, 9], [13, 9]]},"
                "{\"label\": \"wire\", \"shape_type\": \"line\", \"points\": [[0, 0], [5, 5]]}]}");

  const HgmFrame mask = {HGM_FORMAT_GRAY8, 2, 2, {(guint8[]){0, 1, 1, 1}}, {2}};
  g_autoptr(GBytes) png = hgm_png_encode(&mask, NULL, NULL);
  g_autofree char *encoded = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
  g_autofree char *text = g_strdup_printf(
      "{\"imageWidth\": 20, \"imageHeight\": 16, \"imageData\": \"%s\", \"shapes\": [{\"label\": "
      "\"car\", \"shape_type\": \"mask\", \"points\": [[19, 3], [20, 4]], \"mask\": \"%s\"}]}",
      encoded, encoded);
  add_text_seed(text);
  add_refused_seed("{\"label\": \"a\\udfe0\"}");
  add_refused_seed("{\"\\udf\"\\udfe0\"}");
  add_refused_seed("{\"shapes\": []} {\"shapes\": [{\"label\": \"a\", \"points\": []}]}");
  add_refused_seed("{\"a\": '\"', \"shapes\": [{\"label\": \"a\", \"points\": []}]}");
}
