/* SPDX-License-Identifier: MIT */

#include "segment/meanshift-filter.h"

#include <math.h>

#include "base/parallel.h"

#define LIGHT_STEPS 4096
#define GREY_STEP 32 /* of a scale's values, between two entries of a table */
#define OUT_OF_RANGE 1e6F

typedef struct {
  float linear[256 * HGM_SCALE_UNIT / GREY_STEP]; /* sRGB to light, from 0 to LIGHT_STEPS */
  float cube_root[LIGHT_STEPS + 2];               /* CIELAB's f, times HGM_LAB_UNIT */
} LabTables;

typedef struct {
  const HgmScale *scale;
  const LabTables *tables;
  HgmShiftField field;
  guint max_steps;
  HgmMode *modes;
  guint16 *moving; /* a row for each worker */
} Filter;

static gpointer fill_tables(gpointer data) {
  LabTables *tables = data;
  for (guint i = 0; i < G_N_ELEMENTS(tables->linear); i++) {
    const float value = MIN(((float)i + 0.5F) * GREY_STEP / (255 * HGM_SCALE_UNIT), 1);
    tables->linear[i] =
        LIGHT_STEPS * (value > 0.04045F ? powf((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F);
  }
  for (guint i = 0; i < G_N_ELEMENTS(tables->cube_root); i++) {
    const float light = (float)i / LIGHT_STEPS;
    tables->cube_root[i] =
        HGM_LAB_UNIT * (light > 0.008856F ? cbrtf(light) : 7.787F * light + 16.0F / 116);
  }
  return tables;
}

static const LabTables *lab_tables(void) {
  static LabTables tables;
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, fill_tables, &tables);
}

static inline gint16 nearest(float value) {
  return (gint16)((int)(value + 1024.5F) - 1024);
}

/* Starts the modes of row @y at their pixels, and copies their colours to the field. */
static void convert_row(guint y, guint worker, gpointer data) {
  /* X, Y and Z as shares of white's. */
  static const float to_xyz[3][3] = {
      {0.4339F, 0.3762F, 0.1899F}, {0.2126F, 0.7152F, 0.0722F}, {0.0177F, 0.1095F, 0.8728F}};
  const Filter *filter = data;
  const HgmScale *scale = filter->scale;
  for (guint x = 0, i = y * scale->width; x < scale->width; x++, i++) {
    float rgb[3], f[3];
    for (guint c = 0; c < 3; c++)
      rgb[c] = filter->tables->linear[scale->planes[c][i] / GREY_STEP];
    for (guint c = 0; c < 3; c++)
      f[c] = filter->tables->cube_root[(int)(to_xyz[c][0] * rgb[0] + to_xyz[c][1] * rgb[1] +
                                             to_xyz[c][2] * rgb[2] + 0.5F)];
    const HgmMode mode = {(gint16)x,
                          (gint16)y,
                          {nearest(116 * f[1] - 16 * HGM_LAB_UNIT), nearest(500 * (f[0] - f[1])),
                           nearest(200 * (f[1] - f[2]))}};
    filter->modes[i] = mode;
    for (guint c = 0; c < 3; c++)
      filter->field.planes[c][y * filter->field.stride + x] = mode.colour[c];
  }
}

/* The whole row takes each step together, so that no step waits for the one before. */
static void filter_row(guint y, guint worker, gpointer data) {
  const Filter *filter = data;
  const guint width = filter->scale->width;
  guint16 *moving = filter->moving + worker * width;
  for (guint x = 0; x < width; x++)
    moving[x] = x;
  for (guint step = 0, n = width; step < filter->max_steps && n > 0; step++)
    n = hgm_shift_kernels()->shift(&filter->field, filter->modes + y * width, moving, n);
}

static HgmShiftField new_field(const HgmScale *scale, const HgmShiftParams *params,
                               HgmWorkspace *workspace) {
  const int radius = (int)params->radius;
  HgmShiftField field = {.stride = hgm_padded(scale->width + 2 * radius) + 16,
                         .radius = radius,
                         .range = params->range * HGM_LAB_UNIT};
  const gsize size = field.stride * (scale->height + 2 * radius);
  for (guint c = 0; c < 3; c++) {
    float *plane = hgm_scratch(workspace, float, size);
    for (gsize i = 0; i < size; i++)
      plane[i] = OUT_OF_RANGE;
    field.planes[c] = plane + radius * field.stride + radius;
  }
  return field;
}

HgmMode *hgm_meanshift_filter(const HgmScale *scale, const HgmShiftParams *params,
                              HgmWorkspace *workspace) {
  const guint n_threads = hgm_workspace_threads(workspace);
  Filter filter = {scale, lab_tables(), new_field(scale, params, workspace), params->max_steps};
  filter.modes = hgm_scratch(workspace, HgmMode, scale->width * scale->height);
  filter.moving = hgm_scratch(workspace, guint16, n_threads * scale->width);
  hgm_parallel_for(n_threads, scale->height, convert_row, &filter);
  hgm_parallel_for(n_threads, scale->height, filter_row, &filter);
  return filter.modes;
}
