/* SPDX-License-Identifier: MIT */

/* The learned cost tables of a potential, in a model file and in memory. */

#pragma once

#include "base/matrix.h"
#include "base/method.h"

#define HGM_TABLES_TYPE "(" HGM_FLOATS_TYPE ")"

/* @costs holds the tables one after another, without padding. */
GVariant *hgm_tables_pack(const float *costs, gsize n);

/* Fills @tables with @n_tables new matrices. */
gboolean hgm_tables_unpack(GVariant *learned, guint n_tables, guint n_rows, guint n_columns,
                           HgmMatrix **tables, GError **error);

/* Any of them may be NULL. */
void hgm_tables_clear(HgmMatrix **tables, guint n_tables);
