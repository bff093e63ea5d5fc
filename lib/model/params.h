/* SPDX-License-Identifier: MIT */

/* Reads a recipe's groups into the structs that HgmParam tables describe. */

#pragma once

#include "base/method.h"

/* Fills @self from @group of @file, and writes the defaults that it used into @file. A key that
 * @params lacks is an error. */
gboolean hgm_params_read(const HgmParam *params, GKeyFile *file, const char *group, gpointer self,
                         GError **error);

/* The same for one key, whatever others the group has. */
gboolean hgm_param_read(const HgmParam *param, GKeyFile *file, const char *group, gpointer self,
                        GError **error);

/* Frees what hgm_params_read() allocated, even if it failed. */
void hgm_params_clear(const HgmParam *params, gpointer self);
