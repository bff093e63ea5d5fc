/* SPDX-License-Identifier: MIT */

#include "train/cvat.h"

#include "base/draft.h"
#include "base/files.h"
#include "train/archive.h"
#include "train/labelmap.h"

#define LIST "ImageSets/Segmentation/default.txt"

char *hgm_cvat_classes(const HgmClasses *classes, HgmCvatClasses *cvat) {
  const gint background = hgm_classes_find(classes, "background", NULL);
  *cvat = (HgmCvatClasses){.first_id = background < 0};
  GString *text = g_string_new(HGM_LABELMAP_HEADING);
  if (background < 0)
    hgm_labelmap_append(text, "background", 0);
  for (guint c = 0; c < hgm_classes_get_count(classes); c++) {
    const guint id = cvat->first_id + c; /* the palette is still black from here on */
    if ((gint)c != background)
      cvat->palette[id] =
          hgm_distinct_colour(hgm_classes_get_colour(classes, c), cvat->palette, id + 1);
    hgm_labelmap_append(text, hgm_classes_get_name(classes, c), cvat->palette[id]);
  }
  return g_string_free(text, FALSE);
}

gboolean hgm_cvat_pack(const char *folder, GPtrArray *stems, GError **error) {
  hgm_names_sort(stems);
  g_autoptr(GString) list = g_string_new("");
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(files, g_strdup(HGM_LABELMAP_NAME));
  g_ptr_array_add(files, g_strdup(LIST));
  for (guint i = 0; i < stems->len; i++) {
    g_string_append_printf(list, "%s\n", (const char *)stems->pdata[i]);
    g_ptr_array_add(files, g_strconcat(HGM_CVAT_MASKS "/", stems->pdata[i], ".png", NULL));
  }
  g_autofree char *list_path = g_build_filename(folder, LIST, NULL);
  g_autofree char *archive_path = g_build_filename(folder, "cvat.zip", NULL);
  return hgm_file_write_text(list_path, list->str, error) &&
         hgm_archive_write(archive_path, folder, files, error);
}
