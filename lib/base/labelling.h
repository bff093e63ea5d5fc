/* SPDX-License-Identifier: MIT */

/* The outcome of inference. Positions are in pixels of the analysis image. */

#pragma once

#include <glib.h>

/* A 4-connected area of one class. */
typedef struct {
  guint32 id; /* from 1; lasts while the area stays in view, and is never used again */
  guint32 area;
  float confidence;
  guint16 left, top, right, bottom; /* @right and @bottom lie just outside */
  guint16 first_x;                  /* its leftmost pixel on row @top, where an outline starts */
  guint8 label;
} HgmBlob;

typedef struct {
  guint8 *map; /* each pixel's class */

  /* For each region of every level; NULL if the scene has no hierarchy. */
  guint8 *labels;
  float *confidences; /* the chance that a pixel of the region has that class */

  HgmBlob *blobs;
  guint n_blobs;

  double energy;      /* of these labels */
  double lower_bound; /* on the least energy; -INFINITY unless the solver gives one */
} HgmLabelling;

/* Allocates @map and, unless @n_regions is 0, @labels and @confidences. The caller fills them, and
 * may set @blobs to memory from g_malloc(). */
HgmLabelling *hgm_labelling_new(guint width, guint height, guint n_regions);
HgmLabelling *hgm_labelling_ref(HgmLabelling *labelling);
void hgm_labelling_unref(HgmLabelling *labelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmLabelling, hgm_labelling_unref)
