/* SPDX-License-Identifier: MIT */

/* The JSON files of the LabelMe annotation tool: named shapes on one picture. */

#pragma once

#include "train/truth.h"

typedef struct _HgmLabelme HgmLabelme;

/* Fails with HGM_ERROR_UNSUPPORTED for JSON of another kind. */
HgmLabelme *hgm_labelme_parse(GBytes *json, GError **error);
HgmLabelme *hgm_labelme_read(const char *path, GError **error);
void hgm_labelme_free(HgmLabelme *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLabelme, hgm_labelme_free)

/* The picture that the file at @path names, or one beside it. NULL if the file holds its picture,
 * or there is none. */
char *hgm_labelme_find_picture(const HgmLabelme *file, const char *path);

/* The picture that the file holds. */
GBytes *hgm_labelme_get_picture(const HgmLabelme *file, GError **error);

/* Later shapes cover earlier ones, and what no shape covers is not labelled. @width and @height are
 * those of the upright picture. */
HgmTruth *hgm_labelme_draw(const HgmLabelme *file, const HgmLabelmap *labelmap, guint width,
                           guint height, GError **error);

/* Gathers the names of shapes, for a folder without a labelmap. */
typedef GTree HgmLabelmeNames;

HgmLabelmeNames *hgm_labelme_names_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLabelmeNames, g_tree_unref)
void hgm_labelme_names_add(HgmLabelmeNames *names, const HgmLabelme *file);

/* The text of a labelmap with those names, sorted. */
char *hgm_labelme_names_to_labelmap(HgmLabelmeNames *names);
