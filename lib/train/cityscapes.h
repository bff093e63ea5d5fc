/* SPDX-License-Identifier: MIT */

/* The folders and ids of Cityscapes (Cordts et al., The Cityscapes Dataset for Semantic Urban Scene
 * Understanding, 2016). */

#pragma once

#include <glib.h>

/* Its 19 evaluated classes, by `labelIds`. Their parts are the street model's names for them. */
extern const char HGM_CITYSCAPES_LABELMAP[];

/* Whether @path is a Cityscapes root, of which @split is taken if it is there, or is a folder in
 * either of its two trees. If so, gives the matching folders of pictures and of labels. */
gboolean hgm_cityscapes_find(const char *path, const char *split, char **pictures, char **labels);
