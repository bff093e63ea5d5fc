/* SPDX-License-Identifier: MIT */

/* labelmap.txt, CVAT's list of classes: `name:R,G,B:parts:actions`, a line for each id.
 *
 * Lines with one name are one class, and `void` is no class. A class's parts are finer classes that
 * its dataset does not tell apart from it. */

#pragma once

#include "base/corpus.h"

#define HGM_LABELMAP_NAME "labelmap.txt"
#define HGM_LABELMAP_HEADING "# label:color_rgb:parts:actions\n"
#define HGM_MAX_LABELMAP_SIZE (1 << 20)
#define HGM_MAX_LABELMAP_LINES 4096

/* Answers of the look-ups, beside a class and HGM_UNLABELLED. */
#define HGM_NOT_LISTED 254
#define HGM_AMBIGUOUS 253 /* lines of different classes have that colour */

typedef struct _HgmLabelmap HgmLabelmap;

/* The classes named in @ignored, which may be NULL, are taken as `void`. */
HgmLabelmap *hgm_labelmap_parse(const char *text, const char *const *ignored, GError **error);
HGM_API void hgm_labelmap_free(HgmLabelmap *labelmap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLabelmap, hgm_labelmap_free)

HGM_API HgmClasses *hgm_labelmap_classes(const HgmLabelmap *labelmap);

guint hgm_labelmap_find_id(const HgmLabelmap *labelmap, guint id);
guint hgm_labelmap_find_colour(const HgmLabelmap *labelmap, guint32 colour);
HGM_API guint hgm_labelmap_find_name(const HgmLabelmap *labelmap, const char *name);

/* Sets @matches[id], for each of @others, to the class that has its name or else lists it as a
 * part, or to HGM_NOT_LISTED. */
void hgm_labelmap_match(const HgmLabelmap *labelmap, const HgmClasses *others,
                        guint8 matches[HGM_MAX_CLASSES]);

/* Sets @members[id], for each of @others, to whether it is class @c or one of its parts. */
HGM_API void hgm_labelmap_members(const HgmLabelmap *labelmap, guint c, const HgmClasses *others,
                                  guint8 members[HGM_MAX_CLASSES]);

/* The text of a labelmap.txt for @classes. */
HGM_API char *hgm_labelmap_format(const HgmClasses *classes);
void hgm_labelmap_append(GString *text, const char *name, guint32 colour);

/* @wanted, or if it is one of the @n colours @taken, a bright one that is not. */
guint32 hgm_distinct_colour(guint32 wanted, const guint32 *taken, guint n);
