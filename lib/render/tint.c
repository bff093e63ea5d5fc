/* SPDX-License-Identifier: MIT */

/* A row of keys is nearly the same as the row above. So one row of film serves the whole frame, and
 * is inked again only where the keys have changed. */

#include "render/tint.h"

#include <string.h>

#include "blend-orc.h"

#define CHUNK 8 /* keys that are compared at once */

typedef struct {
  const HgmLayout *layout;
  const HgmInk *inks;
  HgmFilm films[3];
  guint8 *inked[2]; /* the keys that the films hold: for whole rows, and for halved ones */
} Tinter;

static inline void ink_chunk(const Tinter *self, guint c, const guint8 *keys, gsize x) {
  const HgmComponent component = self->layout->components[c];
  const gsize first = component.offset + (x >> component.x_shift) * component.step;
  guint16 *keep = self->films[component.plane].keep + first;
  guint16 *add = self->films[component.plane].add + first;
  for (gsize i = 0, at = 0; i < CHUNK; i += 1 + component.x_shift, at += component.step) {
    const HgmInk *ink = &self->inks[keys[x + i]];
    keep[at] = ink->keep;
    add[at] = ink->add[c];
  }
}

/* Brings the components from @first up to @end in line with @keys. */
static void ink_row(const Tinter *self, guint first, guint end, const guint8 *keys, gsize width,
                    gboolean afresh) {
  guint8 *inked = self->inked[first > 0];
  for (gsize x = 0; x < width; x += CHUNK) {
    if (!afresh && memcmp(keys + x, inked + x, CHUNK) == 0)
      continue;
    memcpy(inked + x, keys + x, CHUNK);
    for (guint c = first; c < end; c++)
      ink_chunk(self, c, keys, x);
  }
}

static void mark_rims(const HgmFrame *frame, const guint8 *keys, guint y, HgmRim rim,
                      guint8 *marked) {
  const gsize width = frame->width, margins = rim.leading + rim.trailing;
  memcpy(marked, keys + y * width, width);
  if (margins == 0 || width <= margins)
    return;
  keys += rim.leading;
  const guint8 *row = keys + y * width;
  hgm_orc_mark_rims(marked + rim.leading, row, row - rim.leading, row + rim.trailing,
                    keys + (y - MIN(y, rim.leading)) * width,
                    keys + MIN(y + rim.trailing, frame->height - 1) * width,
                    (int)(width - margins));
}

void hgm_tint(const HgmFrame *frame, const guint8 *keys, const HgmInk inks[2 * HGM_RIM], HgmRim rim,
              HgmWorkspace *workspace) {
  Tinter self = {hgm_format_layout(frame->format), inks};
  const guint n_components = self.layout->n_components;
  const guint n_planes = self.layout->components[n_components - 1].plane + 1;
  const gboolean halved = self.layout->components[n_components - 1].y_shift;
  for (guint plane = 0; plane < n_planes; plane++) {
    const guint width = hgm_frame_row_elements(frame, plane);
    const guint padded = width + 4 * CHUNK;
    self.films[plane] = hgm_film_clear(hgm_scratch(workspace, guint16, 2 * padded), padded, 1);
    self.films[plane].width = width;
  }
  for (guint i = 0; i < G_N_ELEMENTS(self.inked); i++)
    self.inked[i] = hgm_scratch(workspace, guint8, frame->width + CHUNK);
  guint8 *marked = hgm_scratch0(workspace, guint8, frame->width + CHUNK);

  for (guint y = 0; y < frame->height; y++) {
    const gboolean has_chroma = !halved || y % 2 == 0;
    mark_rims(frame, keys, y, rim, marked);
    ink_row(&self, 0, halved ? 1 : n_components, marked, frame->width, y == 0);
    if (halved && has_chroma)
      ink_row(&self, 1, n_components, marked, frame->width, y == 0);
    for (guint plane = 0; plane < (has_chroma ? n_planes : 1); plane++)
      hgm_film_blend(&self.films[plane], 0, frame, plane, 0, y);
  }
}
