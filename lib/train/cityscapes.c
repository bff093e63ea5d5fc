/* SPDX-License-Identifier: MIT */

#include "train/cityscapes.h"

#include <string.h>

#define PICTURES "leftImg8bit"
#define LABELS "gtFine"

const char HGM_CITYSCAPES_LABELMAP[] = "void:0,0,0\nvoid:0,0,0\nvoid:0,0,0\nvoid:0,0,0\n"
                                       "void:0,0,0\nvoid:111,74,0\nvoid:81,0,81\n"
                                       "road:128,64,128\n"
                                       "sidewalk:244,35,232:pavement\n"
                                       "void:250,170,160\nvoid:230,150,140\n"
                                       "building:70,70,70:window,door\n"
                                       "wall:102,102,156\n"
                                       "fence:190,153,153\n"
                                       "void:180,165,180\nvoid:150,100,100\nvoid:150,120,90\n"
                                       "pole:153,153,153\n"
                                       "void:\n"
                                       "traffic light:250,170,30\n"
                                       "traffic sign:220,220,0:sign\n"
                                       "vegetation:107,142,35\n"
                                       "terrain:152,251,152\n"
                                       "sky:70,130,180\n"
                                       "person:220,20,60\n"
                                       "rider:255,0,0:cyclist\n"
                                       "car:0,0,142\n"
                                       "truck:0,0,70\n"
                                       "bus:0,60,100\n"
                                       "void:0,0,90\nvoid:0,0,110\n"
                                       "train:0,80,100\n"
                                       "motorcycle:0,0,230\n"
                                       "bicycle:119,11,32\n";

static gboolean has_folder(const char *root, const char *tree, const char *below) {
  g_autofree char *path = g_build_filename(root, tree, below, NULL);
  return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static gboolean take(const char *root, const char *below, char **pictures, char **labels) {
  if (!has_folder(root, PICTURES, below) || !has_folder(root, LABELS, below))
    return FALSE;
  *pictures = g_build_filename(root, PICTURES, below, NULL);
  *labels = g_build_filename(root, LABELS, below, NULL);
  return TRUE;
}

gboolean hgm_cityscapes_find(const char *path, const char *split, char **pictures, char **labels) {
  if (take(path, split, pictures, labels) || take(path, "", pictures, labels))
    return TRUE;

  static const char *const TREES[] = {"/" PICTURES "/", "/" LABELS "/"};
  for (guint i = 0; i < G_N_ELEMENTS(TREES); i++) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const char *tree = g_strrstr(absolute, TREES[i]);
    g_autofree char *root = tree ? g_strndup(absolute, tree + 1 - absolute) : NULL;
    if (root && take(root, tree + strlen(TREES[i]), pictures, labels))
      return TRUE;
  }
  return FALSE;
}
