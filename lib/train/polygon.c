/* SPDX-License-Identifier: MIT */

#include "train/polygon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first pixel, of @n, whose centre is at or past @position. */
static guint first_from(double position, guint n) {
  return (guint)CLAMP(ceil(position - 0.5), 0, n);
}

static int compare_columns(const void *a, const void *b) {
  return (int)*(const guint *)a - (int)*(const guint *)b;
}

static guint find_crossings(const HgmPoint *corners, guint n_corners, double y, guint width,
                            guint *crossings) {
  guint n = 0;
  for (guint i = 0; i < n_corners; i++) {
    const HgmPoint a = corners[i], b = corners[i + 1 < n_corners ? i + 1 : 0];
    if ((a.y <= y) != (b.y <= y))
      crossings[n++] = first_from(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x), width);
  }
  qsort(crossings, n, sizeof *crossings, compare_columns);
  return n;
}

void hgm_fill_polygon(HgmTruth *truth, const HgmPoint *corners, guint n_corners, guint8 c) {
  double top = INFINITY, bottom = -INFINITY;
  for (guint i = 0; i < n_corners; i++) {
    top = fmin(top, corners[i].y);
    bottom = fmax(bottom, corners[i].y);
  }
  g_autofree guint *crossings = g_new(guint, n_corners + 1);
  for (guint y = first_from(top, truth->height); y < first_from(bottom, truth->height); y++) {
    guint8 *row = truth->classes + (gsize)y * truth->width;
    const guint n = find_crossings(corners, n_corners, y + 0.5, truth->width, crossings);
    for (guint i = 0; i + 1 < n; i += 2)
      memset(row + crossings[i], c, crossings[i + 1] - crossings[i]);
  }
}
