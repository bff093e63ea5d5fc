/* SPDX-License-Identifier: MIT */

/* The classes of a model or a recording. Immutable, so threads may share them. */

#pragma once

#include <glib-object.h>

#include "hgm/api.h"

G_BEGIN_DECLS

/**
 * HGM_MAX_CLASSES:
 *
 * The most classes that a model can have.
 */
#define HGM_MAX_CLASSES 128

typedef struct _HgmClasses HgmClasses;

#define HGM_TYPE_CLASSES (hgm_classes_get_type())
HGM_API GType hgm_classes_get_type(void);

HGM_API HgmClasses *hgm_classes_ref(HgmClasses *classes);
HGM_API void hgm_classes_unref(HgmClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmClasses, hgm_classes_unref)

/**
 * hgm_classes_get_count:
 * @classes: the classes
 *
 * Returns: how many there are. Their ids count from 0.
 */
HGM_API guint hgm_classes_get_count(const HgmClasses *classes);

/**
 * hgm_classes_get_name:
 * @classes: the classes
 * @id: a class
 *
 * Returns: its name, in UTF-8
 */
HGM_API const char *hgm_classes_get_name(const HgmClasses *classes, guint id);

/**
 * hgm_classes_get_colour:
 * @classes: the classes
 * @id: a class
 *
 * Returns: its colour, as 0xRRGGBB
 */
HGM_API guint32 hgm_classes_get_colour(const HgmClasses *classes, guint id);

/**
 * hgm_classes_find:
 * @classes: the classes
 * @name: a class name, in any letter case
 * @error: where to report an unknown name, with the names that are known
 *
 * Returns: its id, or -1
 */
HGM_API gint hgm_classes_find(const HgmClasses *classes, const char *name, GError **error);

G_END_DECLS
