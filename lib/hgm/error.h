/* SPDX-License-Identifier: MIT */

/* The library's error domain. A message names the thing, the cause and the way out. */

#pragma once

#include <glib.h>

#include "hgm/api.h"

G_BEGIN_DECLS

#define HGM_ERROR (hgm_error_quark())

/**
 * HgmError:
 * @HGM_ERROR_INVALID: a file or a value is damaged or makes no sense
 * @HGM_ERROR_NOT_FOUND: no model, recipe, class or method has that name
 * @HGM_ERROR_UNSUPPORTED: well formed, but this build or this model cannot do it
 * @HGM_ERROR_LIMIT: past one of the documented limits
 * @HGM_ERROR_ORDER: a stage ran before the one that it depends on
 */
typedef enum {
  HGM_ERROR_INVALID,
  HGM_ERROR_NOT_FOUND,
  HGM_ERROR_UNSUPPORTED,
  HGM_ERROR_LIMIT,
  HGM_ERROR_ORDER,
} HgmError;

HGM_API GQuark hgm_error_quark(void);

/* Sets @error and returns FALSE, so that a check is one `return`. */
#define hgm_fail(error, code, ...) (g_set_error(error, HGM_ERROR, code, __VA_ARGS__), FALSE)

G_END_DECLS
