/* SPDX-License-Identifier: MIT */

/* What a stage keeps between frames so as not to allocate again. One thread uses a workspace at a
 * time, and nothing in it changes a result. */

#pragma once

#include <glib.h>

#include "hgm/api.h"

typedef struct _HgmWorkspace HgmWorkspace;

/* @n_threads is how many the stage may use; 0 is one for each core. */
HGM_API HgmWorkspace *hgm_workspace_new(guint n_threads);
HGM_API void hgm_workspace_free(HgmWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmWorkspace, hgm_workspace_free)

/* One for each worker of a parallel loop, each for one thread. */
HGM_API GPtrArray *hgm_workspaces_new(guint n_workers);

HGM_API void hgm_workspace_set_threads(HgmWorkspace *workspace, guint n_threads);

/* At least 1. */
guint hgm_workspace_threads(const HgmWorkspace *workspace);

/* Exchanges only the scratch memory, between frames. */
HGM_API void hgm_workspace_swap_scratch(HgmWorkspace *a, HgmWorkspace *b);

/* Takes back all scratch memory. A stage calls it once, as it starts on a frame. */
void hgm_workspace_rewind(HgmWorkspace *workspace);

/* Memory that lasts until the next rewind: aligned, and with a vector's slack at its end. */
gpointer hgm_workspace_take(HgmWorkspace *workspace, gsize size, gboolean zeroed);
#define hgm_scratch(workspace, Type, n)                                                            \
  ((Type *)hgm_workspace_take(workspace, sizeof(Type) * (gsize)(n), FALSE))
#define hgm_scratch0(workspace, Type, n)                                                           \
  ((Type *)hgm_workspace_take(workspace, sizeof(Type) * (gsize)(n), TRUE))

/* Longer-lived things, such as a network compiled for one size, for g_datalist_get_data(). */
GData **hgm_workspace_cache(HgmWorkspace *workspace);
