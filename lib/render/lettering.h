/* SPDX-License-Identifier: MIT */

/* Text on frames: a legend and captions, upright for the viewer. Text is never read as markup.
 * Fonts are loaded at the first use, and a text is laid out once for as long as it stays in use. */

#pragma once

#include "hgm/frame.h"

typedef struct _HgmLettering HgmLettering;

typedef struct {
  const char *text;
  guint32 colour; /* 0xRRGGBB */
} HgmLegendEntry;

HgmLettering *hgm_lettering_new(void);
void hgm_lettering_free(HgmLettering *lettering);

/* Call it for each frame, before drawing on it. */
void hgm_lettering_start(HgmLettering *lettering, const HgmFrame *frame);

/* Along the bottom of the picture, in at most a third of its height. If some entries do not fit,
 * the last one that does becomes an ellipsis. */
void hgm_lettering_legend(HgmLettering *lettering, const HgmLegendEntry *entries, guint n_entries);

/* A coloured tag whose bottom left corner is at (@x, @y) of the upright picture. */
void hgm_lettering_caption(HgmLettering *lettering, HgmLegendEntry entry, double x, double y);
