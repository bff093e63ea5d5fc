/* SPDX-License-Identifier: MIT */

#include "api/cells.h"

#include "image/orient.h"

gssize hgm_cell_at(const HgmGeometry *geometry, guint x, guint y) {
  if (x >= geometry->frame_width || y >= geometry->frame_height)
    return -1;
  guint width = geometry->frame_width, height = geometry->frame_height;
  double across = x + 0.5, down = y + 0.5;
  hgm_orient_point(geometry->orientation, width, height, &across, &down);
  hgm_orient_size(geometry->orientation, &width, &height);
  return (gssize)(down * geometry->height / height) * geometry->width +
         (gssize)(across * geometry->width / width);
}

gssize *hgm_cell_steps(const HgmGeometry *geometry) {
  gssize *steps = g_new(gssize, geometry->frame_width);
  const gssize first = hgm_cell_at(geometry, 0, 0);
  for (guint x = 0; x < geometry->frame_width; x++)
    steps[x] = hgm_cell_at(geometry, x, 0) - first;
  return steps;
}
