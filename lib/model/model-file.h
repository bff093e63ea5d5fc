/* SPDX-License-Identifier: MIT */

/* Models on disk: see docs/formats.md. */

#pragma once

#include "hgm/model.h"

#define HGM_MAX_MODEL_SIZE (1 << 30) /* bytes */

HGM_API GBytes *hgm_model_to_bytes(const HgmModel *model);
HgmModel *hgm_model_from_bytes(GBytes *bytes, GError **error);

/* Of the file that @model came from. */
HGM_API GBytes *hgm_model_checksum(const HgmModel *model);

/* Replaces @path only once the new file is whole. */
HGM_API gboolean hgm_model_save(const HgmModel *model, const char *path, GError **error);

/* Several lines for people: its classes, methods, weights, size and recipe. */
HGM_API char *hgm_model_describe(const HgmModel *model);
