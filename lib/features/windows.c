/* SPDX-License-Identifier: MIT */

#include "features/windows.h"

#include <string.h>

#define CELL 4

/* So that a window's sum fits in 32 bits. */
#define MAX_SIDE 1024

const HgmParam hgm_window_params[] = {
    {"windows", HGM_PARAM_UINT, offsetof(HgmWindowSizes, sides), "16, 32, 64", CELL, MAX_SIDE,
     HGM_N_WINDOWS},
    {NULL},
};

static guint n_cells(guint length) {
  return (length + CELL - 1) / CELL;
}

/* Fills a row of the table from @totals, the sums down each column of pixels. */
static void sum_across(const guint32 *totals, guint width, guint n_channels, guint32 *row) {
  for (guint channel = 0; channel < n_channels; channel++, totals += width) {
    guint32 sum = row[channel] = 0;
    for (guint x = 0; x < width; x++)
      row[(x / CELL + 1) * n_channels + channel] = sum += totals[x];
  }
}

HgmWindows hgm_windows_of(const HgmImage *image, HgmChannels channels, gconstpointer source,
                          guint n_channels, HgmWorkspace *workspace) {
  const guint width = image->width, height = image->height, n_columns = n_cells(width) + 1;
  const gsize n_values = (gsize)n_channels * width, row_size = (gsize)n_channels * n_columns;
  guint16 *values = hgm_scratch(workspace, guint16, n_values);
  guint32 *totals = hgm_scratch0(workspace, guint32, n_values);
  guint32 *sums = hgm_scratch(workspace, guint32, (n_cells(height) + 1) * row_size);
  memset(sums, 0, row_size * sizeof *sums);
  for (guint y = 0; y < height; y++) {
    channels(source, y, values);
    for (gsize i = 0; i < n_values; i++)
      totals[i] += values[i];
    if ((y + 1) % CELL == 0 || y + 1 == height)
      sum_across(totals, width, n_channels, sums + (y / CELL + 1) * row_size);
  }
  return (HgmWindows){width, height, n_channels, n_columns, sums};
}

typedef struct {
  guint first, end; /* cells */
  guint n_pixels;
} Span;

static Span span_around(float centre, guint side, guint length) {
  const guint start = (guint)MAX((centre - (float)side / 2) / CELL + 0.5F, 0);
  const guint stop = (guint)((centre + (float)side / 2) / CELL + 0.5F);
  const guint first = MIN(start, n_cells(length) - 1);
  const guint end = CLAMP(stop, first + 1, n_cells(length));
  return (Span){first, end, MIN(end * CELL, length) - first * CELL};
}

void hgm_windows_mean(const HgmWindows *windows, const HgmRegion *region, guint side,
                      float *means) {
  const Span x = span_around(region->x, side, windows->width);
  const Span y = span_around(region->y, side, windows->height);
  const gsize n = windows->n_channels, left = x.first * n, right = x.end * n;
  const guint32 *top = windows->sums + y.first * n * windows->n_columns;
  const guint32 *bottom = windows->sums + y.end * n * windows->n_columns;
  for (gsize i = 0; i < n; i++)
    means[i] = (float)(bottom[right + i] - bottom[left + i] - top[right + i] + top[left + i]) /
               (float)(x.n_pixels * y.n_pixels);
}
