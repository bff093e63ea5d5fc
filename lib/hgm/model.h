/* SPDX-License-Identifier: MIT */

/* A trained model. Immutable, so threads may share it. */

#pragma once

#include "hgm/classes.h"

G_BEGIN_DECLS

typedef struct _HgmModel HgmModel;

#define HGM_TYPE_MODEL (hgm_model_get_type())
HGM_API GType hgm_model_get_type(void);

/**
 * hgm_model_open: (constructor)
 * @name: (type filename): a path, or the name of a model: `street` is built in, and NAME.hgm is
 *   looked for in the folders of `$HGM_MODEL_PATH`, then in `hgm/models` of each XDG data folder
 * @error: where to report a missing or damaged model
 *
 * While a model is open, opening the same contents again shares it.
 *
 * Returns: (transfer full): the model, or %NULL
 */
HGM_API HgmModel *hgm_model_open(const char *name, GError **error);

HGM_API HgmModel *hgm_model_ref(HgmModel *model);
HGM_API void hgm_model_unref(HgmModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmModel, hgm_model_unref)

/**
 * hgm_model_get_classes:
 * @model: a model
 *
 * Returns: (transfer none): the classes that it tells apart
 */
HGM_API HgmClasses *hgm_model_get_classes(const HgmModel *model);

G_END_DECLS
