/* SPDX-License-Identifier: MIT */

#include "train/dataset.h"

#include <dirent.h>
#include <string.h>

#include "base/classes.h"
#include "base/files.h"
#include "hgm/error.h"
#include "image/picture.h"
#include "train/cityscapes.h"
#include "train/cvat.h"
#include "train/labelme.h"

/* A label file is called as its picture is, but for these endings. */
typedef struct {
  const char *pictures, *picture_suffix;
  const char *labels, *label_suffix;
} Pairing;

static gboolean is_png_name(const char *name) {
  return hgm_path_has_extension(name, "png");
}

static gboolean is_json_name(const char *name) {
  return hgm_path_has_extension(name, "json");
}

/* NULL unless @name, less its extension, ends in @suffix. */
static char *stem_of(const char *name, const char *suffix) {
  g_autofree char *bare = hgm_path_without_extension(name);
  if (!g_str_has_suffix(bare, suffix))
    return NULL;
  bare[strlen(bare) - strlen(suffix)] = '\0';
  return g_utf8_validate(bare, -1, NULL) ? g_utf8_normalize(bare, -1, G_NORMALIZE_NFC)
                                         : g_steal_pointer(&bare);
}

static void add_problem(HgmDataset *dataset, const char *path, const char *cause) {
  g_autofree char *message = g_strdup_printf("%s: %s", path, cause);
  g_ptr_array_add(dataset->problems, g_utf8_make_valid(message, -1));
}

/* As hgm_folder_list(), in the archive too. */
static GPtrArray *list_files(const HgmDataset *dataset, const char *folder,
                             gboolean (*wanted)(const char *name), GError **error) {
  if (!dataset->archive || g_file_test(folder, G_FILE_TEST_IS_DIR))
    return hgm_folder_list(folder, wanted, error);
  const GPtrArray *paths = hgm_archive_paths(dataset->archive);
  g_autofree char *prefix = g_strconcat(folder, "/", NULL);
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < paths->len; i++)
    if (g_str_has_prefix(paths->pdata[i], prefix) && wanted(paths->pdata[i]))
      g_ptr_array_add(names, g_strdup((const char *)paths->pdata[i] + strlen(prefix)));
  return names;
}

/* From stems to paths. */
static GHashTable *find_pictures(HgmDataset *dataset, const Pairing *pairing, GError **error) {
  g_autoptr(GPtrArray) names = list_files(dataset, pairing->pictures, hgm_is_picture_name, error);
  if (!names)
    return NULL;
  GHashTable *pictures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < names->len; i++) {
    char *stem = stem_of(names->pdata[i], pairing->picture_suffix);
    if (!stem)
      continue;
    char *path = g_build_filename(pairing->pictures, names->pdata[i], NULL);
    if (!g_hash_table_insert(pictures, stem, path))
      add_problem(dataset, path, "another picture differs from it only in extension. Rename one.");
  }
  return pictures;
}

static gboolean pair_files(HgmDataset *dataset, const Pairing *pairing, GError **error) {
  g_autoptr(GHashTable) pictures = find_pictures(dataset, pairing, error);
  g_autoptr(GPtrArray) names =
      pictures ? list_files(dataset, pairing->labels, is_png_name, error) : NULL;
  if (!names)
    return FALSE;
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *stem = stem_of(names->pdata[i], pairing->label_suffix);
    g_autofree char *label = g_build_filename(pairing->labels, names->pdata[i], NULL);
    const char *picture = stem ? g_hash_table_lookup(pictures, stem) : NULL;
    if (picture) {
      const HgmPair pair = {g_strdup(picture), g_steal_pointer(&label)};
      g_array_append_val(dataset->pairs, pair);
      g_hash_table_remove(pictures, stem);
    } else if (stem) {
      add_problem(dataset, label, "no picture has this name. Add it, or remove the label.");
    }
  }
  dataset->n_unpaired = g_hash_table_size(pictures);
  return dataset->pairs->len > 0 ||
         hgm_fail(error, HGM_ERROR_INVALID,
                  "%s: no pairs found, among %u pictures in %s and %u PNG files in %s. The labels "
                  "of NAME%s.jpg must be called NAME%s.png.",
                  dataset->path, dataset->n_unpaired, pairing->pictures, names->len,
                  pairing->labels, pairing->picture_suffix, pairing->label_suffix);
}

static char *find_in_folder(const char *folder, const char *name) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *entry; entries && (entry = g_dir_read_name(entries));)
    if (g_ascii_strcasecmp(entry, name) == 0)
      return g_build_filename(folder, entry, NULL);
  return NULL;
}

/* At any depth, since an archive often holds one folder with everything in it. */
static char *find_in_archive(const HgmDataset *dataset, const char *name) {
  const GPtrArray *paths = hgm_archive_paths(dataset->archive);
  const gsize length = strlen(name);
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    for (const char *slash = path + strlen(dataset->path); slash; slash = strchr(slash + 1, '/'))
      if (g_ascii_strncasecmp(slash + 1, name, length) == 0 && strchr("/", slash[1 + length]))
        return g_strndup(path, slash + 1 + length - path);
  }
  return NULL;
}

/* The path of the file or folder called @name, or else @other_name, in any letter case. */
static char *find_entry(const HgmDataset *dataset, const char *name, const char *other_name) {
  char *path =
      dataset->archive ? find_in_archive(dataset, name) : find_in_folder(dataset->path, name);
  return path || !other_name ? path : find_entry(dataset, other_name, NULL);
}

/* Reads the dataset's own labelmap or, if it has none, parses @fallback, which may be NULL. */
static gboolean load_labelmap(HgmDataset *dataset, const char *fallback,
                              const HgmDatasetOptions *options, GError **error) {
  const char *path = dataset->labelmap_path = find_entry(dataset, HGM_LABELMAP_NAME, NULL);
  if (!path && !fallback)
    return hgm_fail(error, HGM_ERROR_NOT_FOUND,
                    "%s has no " HGM_LABELMAP_NAME ". Write one, with name:R,G,B:: for each class.",
                    dataset->path);
  g_autoptr(GBytes) bytes =
      path ? hgm_archive_read(dataset->archive, path, HGM_MAX_LABELMAP_SIZE, error)
           : g_bytes_new_static(fallback, strlen(fallback));
  if (!bytes)
    return FALSE;
  g_autofree char *text = hgm_text_decode(bytes, error);
  dataset->labelmap = text ? hgm_labelmap_parse(text, options->ignored, error) : NULL;
  return dataset->labelmap || hgm_blame_file(error, path ? path : dataset->path);
}

static gboolean open_labelme(HgmDataset *dataset, const HgmDatasetOptions *options,
                             GError **error) {
  g_autoptr(GPtrArray) names = hgm_folder_list(dataset->path, is_json_name, error);
  if (!names)
    return FALSE;
  g_autoptr(HgmLabelmeNames) classes = hgm_labelme_names_new();
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(dataset->path, names->pdata[i], NULL);
    g_autoptr(GError) problem = NULL;
    g_autoptr(HgmLabelme) file = hgm_labelme_read(path, &problem);
    if (file) {
      hgm_labelme_names_add(classes, file);
      const HgmPair pair = {hgm_labelme_find_picture(file, path), g_strdup(path)};
      g_array_append_val(dataset->pairs, pair);
    } else if (!g_error_matches(problem, HGM_ERROR, HGM_ERROR_UNSUPPORTED)) {
      g_ptr_array_add(dataset->problems, g_strdup(problem->message));
    }
  }
  if (dataset->pairs->len == 0 && dataset->problems->len > 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "%s", (char *)dataset->problems->pdata[0]);
  if (dataset->pairs->len == 0)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "%s: no pairs found. A dataset holds images/, labels/ and " HGM_LABELMAP_NAME
                    ", or is a CVAT export with its images, LabelMe's JSON files or Cityscapes.",
                    dataset->path);
  g_autofree char *labelmap = hgm_labelme_names_to_labelmap(classes);
  return load_labelmap(dataset, labelmap, options, error);
}

static gboolean open_layout(HgmDataset *dataset, const HgmDatasetOptions *options, GError **error) {
  const char *path = dataset->path;
  g_autofree char *own_pictures = find_entry(dataset, "images", HGM_CVAT_PICTURES);
  g_autofree char *labels = find_entry(dataset, "labels", HGM_CVAT_MASKS);
  const char *pictures = own_pictures ? own_pictures : options->pictures;
  if (pictures && labels)
    return load_labelmap(dataset, NULL, options, error) &&
           pair_files(dataset, &(Pairing){pictures, "", labels, ""}, error);
  if (labels && g_str_has_suffix(labels, HGM_CVAT_MASKS))
    return hgm_fail(error, HGM_ERROR_NOT_FOUND,
                    "%s has labels but no pictures. Name their folder with --images, or export "
                    "again with \"Save images\".",
                    path);
  if (dataset->archive)
    return hgm_fail(error, HGM_ERROR_NOT_FOUND,
                    "%s: no pairs found. Unpack it, unless it holds images/ and labels/ or is "
                    "CVAT's \"Segmentation mask\" export.",
                    path);

  g_autofree char *city_pictures = NULL, *city_labels = NULL;
  if (hgm_cityscapes_find(path, options->split, &city_pictures, &city_labels))
    return load_labelmap(dataset, HGM_CITYSCAPES_LABELMAP, options, error) &&
           pair_files(dataset,
                      &(Pairing){city_pictures, "_leftImg8bit", city_labels, "_gtFine_labelIds"},
                      error);
  return open_labelme(dataset, options, error);
}

static gboolean check_folder(const char *path, GError **error) {
  DIR *folder = opendir(path);
  return folder ? closedir(folder) == 0 : hgm_fail_with_errno(error, path);
}

static void pair_clear(gpointer data) {
  HgmPair *pair = data;
  g_free(pair->picture);
  g_free(pair->label);
}

HgmDataset *hgm_dataset_open(const char *path, const HgmDatasetOptions *options, GError **error) {
  g_autoptr(HgmDataset) dataset = g_new0(HgmDataset, 1);
  dataset->path = g_strdup(path);
  dataset->pairs = g_array_new(FALSE, FALSE, sizeof(HgmPair));
  g_array_set_clear_func(dataset->pairs, pair_clear);
  dataset->problems = g_ptr_array_new_with_free_func(g_free);
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && hgm_path_has_extension(path, "zip")) {
    if (!(dataset->archive = hgm_archive_open(path, error)))
      return NULL;
  } else if (!check_folder(path, error)) {
    return NULL;
  }
  return open_layout(dataset, options, error) ? g_steal_pointer(&dataset) : NULL;
}

void hgm_dataset_free(HgmDataset *dataset) {
  g_ptr_array_unref(dataset->problems);
  g_array_unref(dataset->pairs);
  g_clear_pointer(&dataset->labelmap, hgm_labelmap_free);
  g_clear_pointer(&dataset->archive, hgm_archive_free);
  g_free(dataset->labelmap_path);
  g_free(dataset->path);
  g_free(dataset);
}

HgmClasses *hgm_datasets_classes(const GPtrArray *datasets, GError **error) {
  g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree const char **names = g_new(const char *, HGM_MAX_CLASSES * datasets->len);
  g_autofree guint32 *colours = g_new(guint32, HGM_MAX_CLASSES * datasets->len);
  guint n = 0;
  for (guint d = 0; d < datasets->len; d++) {
    const HgmClasses *own = hgm_labelmap_classes(((HgmDataset *)datasets->pdata[d])->labelmap);
    for (guint c = 0; c < hgm_classes_get_count(own); c++)
      if (g_hash_table_add(keys, hgm_name_key(hgm_classes_get_name(own, c)))) {
        names[n] = hgm_classes_get_name(own, c);
        colours[n] = hgm_distinct_colour(hgm_classes_get_colour(own, c), colours, n);
        n++;
      }
  }
  return hgm_classes_new(n, names, colours, error);
}
