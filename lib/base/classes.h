/* SPDX-License-Identifier: MIT */

/* Making, choosing and storing classes. */

#pragma once

#include "hgm/classes.h"

#define HGM_MAX_NAME_LENGTH 200 /* bytes */

/* Refuses too many or no classes, and names that are empty, too long or the same, or that hold a
 * comma, a colon or a control character. @colours are 0xRRGGBB. */
HGM_API HgmClasses *hgm_classes_new(guint count, const char *const *names, const guint32 *colours,
                                    GError **error);

/* The form in which two names are compared: normalised, case-folded, without outer spaces. */
HGM_API char *hgm_name_key(const char *name);

/* Sets @chosen[id] to 1 for each class of the comma-separated @names, and the rest to 0. */
HGM_API gboolean hgm_classes_choose(const HgmClasses *classes, const char *names,
                                    guint8 chosen[HGM_MAX_CLASSES], GError **error);

/* The names, joined by ", ". */
HGM_API char *hgm_classes_describe(const HgmClasses *classes);

HGM_API gboolean hgm_classes_equal(const HgmClasses *a, const HgmClasses *b);

#define HGM_CLASSES_TYPE "a(su)"

/* Floating, of HGM_CLASSES_TYPE: each name with its colour. */
GVariant *hgm_classes_to_variant(const HgmClasses *classes);
HgmClasses *hgm_classes_from_variant(GVariant *variant, GError **error);
