/* SPDX-License-Identifier: MIT */

/* The lattice: one level of blocks, numbered row by row. Where the block size does not divide the
 * image, the difference is spread over all blocks, so that none is a sliver. */

#include "segment/segmenter.h"

typedef struct {
  guint block; /* its side, in pixels */
} Grid;

static const HgmParam params[] = {
    {"block", HGM_PARAM_UINT, offsetof(Grid, block), "16", 2, 1024},
    {NULL},
};

static guint n_blocks(guint length, guint block) {
  return MAX((length + block / 2) / block, 1);
}

static HgmHierarchy *segment(gconstpointer self, const HgmImage *image, HgmWorkspace *workspace) {
  const guint width = image->width, height = image->height;
  guint block = ((const Grid *)self)->block;
  while (n_blocks(width, block) * n_blocks(height, block) > HGM_MAX_REGIONS)
    block++;
  const guint n_columns = n_blocks(width, block), n_rows = n_blocks(height, block);

  guint32 *ids = hgm_scratch(workspace, guint32, (gsize)width * height);
  for (guint x = 0; x < width; x++)
    ids[x] = x * n_columns / width;
  for (gsize y = 1; y < height; y++) {
    const guint first = (guint)y * n_rows / height * n_columns;
    for (guint x = 0; x < width; x++)
      ids[y * width + x] = first + ids[x];
  }
  return hgm_hierarchy_new(image, ids, 1, workspace);
}

const HgmSegmenter hgm_grid = {{"grid", sizeof(Grid), params}, segment};
