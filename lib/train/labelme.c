/* SPDX-License-Identifier: MIT */

#include "train/labelme.h"

#include <math.h>
#include <string.h>

#include "base/classes.h"
#include "base/files.h"
#include "hgm/error.h"
#include "image/picture.h"
#include "image/png.h"
#include "train/json.h"
#include "train/polygon.h"

#define MAX_FILE_SIZE (256 << 20)
#define MAX_COORDINATE 1e6
#define CIRCLE_CORNERS 180

struct _HgmLabelme {
  JsonNode *root;
  JsonObject *top;
  JsonArray *shapes;
};

static gboolean holds(JsonNode *node, GType type) {
  return node && JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == type;
}

static const char *string_member(JsonObject *object, const char *name, const char *fallback) {
  JsonNode *node = json_object_get_member(object, name);
  return holds(node, G_TYPE_STRING) ? json_node_get_string(node) : fallback;
}

static double number_of(JsonNode *node) {
  return holds(node, G_TYPE_DOUBLE) || holds(node, G_TYPE_INT64) ? json_node_get_double(node) : NAN;
}

static JsonArray *array_of(JsonNode *node) {
  return node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

static gboolean check_shapes(JsonArray *shapes, GError **error) {
  if (!shapes)
    return hgm_fail(error, HGM_ERROR_UNSUPPORTED, "it has no shapes, so it is not LabelMe's.");
  for (guint i = 0; i < json_array_get_length(shapes); i++) {
    JsonNode *shape = json_array_get_element(shapes, i);
    const char *name = JSON_NODE_HOLDS_OBJECT(shape)
                           ? string_member(json_node_get_object(shape), "label", "")
                           : "";
    if (!*name || !g_utf8_validate(name, -1, NULL) || strpbrk(name, ":,\r\n") ||
        name[strspn(name, " \t")] == '#')
      return hgm_fail(error, HGM_ERROR_INVALID,
                      "shape %u needs a label with no colon or comma, and no # at its start.",
                      i + 1);
  }
  return TRUE;
}

HgmLabelme *hgm_labelme_parse(GBytes *json, GError **error) {
  g_autoptr(JsonNode) root = hgm_json_parse(json, error);
  if (!root)
    return NULL;
  JsonObject *top = JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
  JsonArray *shapes = top ? array_of(json_object_get_member(top, "shapes")) : NULL;
  if (!check_shapes(shapes, error))
    return NULL;
  return g_memdup2(&(HgmLabelme){json_node_ref(root), top, shapes}, sizeof(HgmLabelme));
}

HgmLabelme *hgm_labelme_read(const char *path, GError **error) {
  g_autoptr(GBytes) json = hgm_file_read(path, MAX_FILE_SIZE, error);
  HgmLabelme *file = json ? hgm_labelme_parse(json, error) : NULL;
  if (json && !file)
    hgm_blame_file(error, path);
  return file;
}

void hgm_labelme_free(HgmLabelme *file) {
  json_node_unref(file->root);
  g_free(file);
}

static char *existing(char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_clear_pointer(&path, g_free);
  return path;
}

char *hgm_labelme_find_picture(const HgmLabelme *file, const char *path) {
  if (*string_member(file->top, "imageData", ""))
    return NULL;
  g_autofree char *named = g_strdup(string_member(file->top, "imagePath", ""));
  g_autofree char *name = g_path_get_basename(g_strdelimit(named, "\\", '/'));
  g_autofree char *folder = g_path_get_dirname(path);
  char *found = existing(g_build_filename(g_path_is_absolute(named) ? "" : folder, named, NULL));
  if (!found)
    found = existing(g_build_filename(folder, name, NULL));

  static const char *const ENDINGS[] = {".jpg", ".JPG", ".jpeg", ".JPEG", ".png", ".PNG"};
  g_autofree char *stem = hgm_path_without_extension(path);
  for (guint i = 0; !found && i < G_N_ELEMENTS(ENDINGS); i++)
    found = existing(g_strconcat(stem, ENDINGS[i], NULL));
  return found;
}

static GBytes *decoded_member(JsonObject *object, const char *name) {
  gsize size;
  guchar *data = g_base64_decode(string_member(object, name, ""), &size);
  return g_bytes_new_take(data, size);
}

GBytes *hgm_labelme_get_picture(const HgmLabelme *file, GError **error) {
  if (*string_member(file->top, "imageData", ""))
    return decoded_member(file->top, "imageData");
  g_set_error(error, HGM_ERROR, HGM_ERROR_NOT_FOUND,
              "its picture \"%s\" is missing. Put it beside this file.",
              string_member(file->top, "imagePath", ""));
  return NULL;
}

/* NULL unless they are all pairs of numbers. */
static GArray *points_of(JsonObject *shape) {
  JsonArray *pairs = array_of(json_object_get_member(shape, "points"));
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(HgmPoint));
  for (guint i = 0; pairs && i < json_array_get_length(pairs); i++) {
    JsonArray *pair = array_of(json_array_get_element(pairs, i));
    if (!pair || json_array_get_length(pair) != 2)
      return NULL;
    const HgmPoint point = {number_of(json_array_get_element(pair, 0)),
                            number_of(json_array_get_element(pair, 1))};
    if (!(fabs(point.x) < MAX_COORDINATE && fabs(point.y) < MAX_COORDINATE))
      return NULL;
    g_array_append_val(points, point);
  }
  return pairs ? g_steal_pointer(&points) : NULL;
}

static void draw_circle(HgmTruth *truth, HgmPoint centre, HgmPoint rim, guint8 c) {
  const double radius = hypot(rim.x - centre.x, rim.y - centre.y);
  HgmPoint corners[CIRCLE_CORNERS];
  for (guint i = 0; i < CIRCLE_CORNERS; i++) {
    const double angle = 2 * G_PI * i / CIRCLE_CORNERS;
    corners[i] = (HgmPoint){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
  }
  hgm_fill_polygon(truth, corners, CIRCLE_CORNERS, c);
}

static gboolean draw_mask(HgmTruth *truth, JsonObject *shape, HgmPoint corner, guint8 c,
                          GError **error) {
  g_autoptr(GBytes) png = decoded_member(shape, "mask");
  g_autoptr(HgmLabelImage) mask = hgm_label_image_decode(png, error);
  for (gsize i = 0; mask && i < (gsize)mask->width * mask->height; i++) {
    const gint64 x = (gint64)corner.x + (gint64)(i % mask->width);
    const gint64 y = (gint64)corner.y + (gint64)(i / mask->width);
    if (mask->values[i] != 0 && mask->values[i] != HGM_TRANSPARENT && x >= 0 && y >= 0 &&
        x < truth->width && y < truth->height)
      truth->classes[y * truth->width + x] = c;
  }
  return mask != NULL;
}

static gboolean has_no_area(JsonObject *shape) {
  static const char *const TYPES[] = {"point", "points", "line", "linestrip", NULL};
  return g_strv_contains(TYPES, string_member(shape, "shape_type", "polygon"));
}

static gboolean is_ignored(const char *name) {
  return strcmp(name, "__ignore__") == 0;
}

static gboolean draw_shape(HgmTruth *truth, JsonObject *shape, const HgmLabelmap *labelmap,
                           GError **error) {
  const char *name = string_member(shape, "label", "");
  const char *type = string_member(shape, "shape_type", "polygon");
  const guint c = is_ignored(name) ? HGM_UNLABELLED : hgm_labelmap_find_name(labelmap, name);
  if (c == HGM_NOT_LISTED)
    return hgm_fail(error, HGM_ERROR_INVALID, "\"%s\" is not in " HGM_LABELMAP_NAME ".", name);
  g_autoptr(GArray) points = points_of(shape);
  if (!points)
    return hgm_fail(error, HGM_ERROR_INVALID, "its points are not pairs of numbers.");

  const HgmPoint *p = (const HgmPoint *)points->data;
  if (strcmp(type, "mask") == 0 && points->len == 2)
    return draw_mask(truth, shape, p[0], c, error);
  if (strcmp(type, "circle") == 0 && points->len == 2)
    draw_circle(truth, p[0], p[1], c);
  else if (strcmp(type, "rectangle") == 0 && points->len == 2)
    hgm_fill_polygon(truth, (HgmPoint[]){p[0], {p[1].x, p[0].y}, p[1], {p[0].x, p[1].y}}, 4, c);
  else if (strcmp(type, "polygon") == 0 || g_str_has_suffix(type, "rectangle"))
    hgm_fill_polygon(truth, p, points->len, c);
  else
    return hgm_fail(error, HGM_ERROR_UNSUPPORTED, "a \"%s\" of %u points is not a known shape.",
                    type, points->len);
  return TRUE;
}

static guint side_member(JsonObject *object, const char *name, guint fallback) {
  const double side = number_of(json_object_get_member(object, name));
  return side >= 1 && side < MAX_COORDINATE ? (guint)side : fallback;
}

HgmTruth *hgm_labelme_draw(const HgmLabelme *file, const HgmLabelmap *labelmap, guint width,
                           guint height, GError **error) {
  width = side_member(file->top, "imageWidth", width);
  height = side_member(file->top, "imageHeight", height);
  if (!hgm_picture_check_size(width, height, error))
    return NULL;
  g_autoptr(HgmTruth) truth = hgm_truth_new(width, height);
  for (guint i = 0; i < json_array_get_length(file->shapes); i++) {
    JsonObject *shape = json_array_get_object_element(file->shapes, i);
    if (!has_no_area(shape) && !draw_shape(truth, shape, labelmap, error)) {
      g_prefix_error(error, "shape %u: ", i + 1);
      return NULL;
    }
  }
  return g_steal_pointer(&truth);
}

static gint compare_keys(gconstpointer a, gconstpointer b, gpointer unused) {
  return strcmp(a, b);
}

HgmLabelmeNames *hgm_labelme_names_new(void) {
  return g_tree_new_full(compare_keys, NULL, g_free, g_free);
}

void hgm_labelme_names_add(HgmLabelmeNames *names, const HgmLabelme *file) {
  for (guint i = 0; i < json_array_get_length(file->shapes); i++) {
    JsonObject *shape = json_array_get_object_element(file->shapes, i);
    const char *name = string_member(shape, "label", "");
    if (!has_no_area(shape) && !is_ignored(name))
      g_tree_insert(names, hgm_name_key(name), g_strdup(name));
  }
}

char *hgm_labelme_names_to_labelmap(HgmLabelmeNames *names) {
  GString *text = g_string_new("");
  for (GTreeNode *node = g_tree_node_first(names); node; node = g_tree_node_next(node))
    g_string_append_printf(text, "%s:\n", (const char *)g_tree_node_value(node));
  return g_string_free(text, FALSE);
}
