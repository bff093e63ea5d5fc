/* SPDX-License-Identifier: MIT */

#include "base/workspace.h"

#include <string.h>

#include "base/cpu.h"
#include "base/matrix.h"

typedef struct {
  gpointer memory;
  gsize size;
} Block;

/* A stage asks for the same things in the same order on every frame, so the nth request gets the
 * nth block. */
struct _HgmWorkspace {
  guint n_threads;
  GArray *blocks;
  guint n_taken;
  GData *cache;
};

static void block_clear(gpointer block) {
  g_aligned_free(((Block *)block)->memory);
}

HgmWorkspace *hgm_workspace_new(guint n_threads) {
  HgmWorkspace *workspace = g_new0(HgmWorkspace, 1);
  workspace->blocks = g_array_new(FALSE, TRUE, sizeof(Block));
  g_array_set_clear_func(workspace->blocks, block_clear);
  hgm_workspace_set_threads(workspace, n_threads);
  return workspace;
}

void hgm_workspace_free(HgmWorkspace *workspace) {
  g_datalist_clear(&workspace->cache);
  g_array_unref(workspace->blocks);
  g_free(workspace);
}

GPtrArray *hgm_workspaces_new(guint n_workers) {
  GPtrArray *workspaces = g_ptr_array_new_with_free_func((GDestroyNotify)hgm_workspace_free);
  for (guint i = 0; i < n_workers; i++)
    g_ptr_array_add(workspaces, hgm_workspace_new(1));
  return workspaces;
}

void hgm_workspace_set_threads(HgmWorkspace *workspace, guint n_threads) {
  workspace->n_threads = hgm_cpu_threads(n_threads);
}

guint hgm_workspace_threads(const HgmWorkspace *workspace) {
  return workspace->n_threads;
}

void hgm_workspace_swap_scratch(HgmWorkspace *a, HgmWorkspace *b) {
  GArray *blocks = a->blocks;
  a->blocks = b->blocks;
  b->blocks = blocks;
  a->n_taken = b->n_taken = 0;
}

void hgm_workspace_rewind(HgmWorkspace *workspace) {
  workspace->n_taken = 0;
}

gpointer hgm_workspace_take(HgmWorkspace *workspace, gsize size, gboolean zeroed) {
  if (workspace->n_taken == workspace->blocks->len)
    g_array_set_size(workspace->blocks, workspace->n_taken + 1);
  Block *block = &g_array_index(workspace->blocks, Block, workspace->n_taken++);
  if (block->size < size + HGM_ALIGNMENT) {
    /* The headroom keeps a count that wavers from frame to frame from reallocating. */
    block_clear(block);
    block->size = size + size / 8 + HGM_ALIGNMENT;
    block->memory = g_aligned_alloc(1, block->size, HGM_ALIGNMENT);
  }
  return zeroed ? memset(block->memory, 0, size) : block->memory;
}

GData **hgm_workspace_cache(HgmWorkspace *workspace) {
  return &workspace->cache;
}
