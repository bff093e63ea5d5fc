/* SPDX-License-Identifier: MIT */

/* A row of keys is nearly the same as the row above. So one row of film serves the whole frame, and
 * is inked again only where the keys have changed. */

#include "render/tint.h"

#include <string.h>

#include "blend-orc.h"

#define CHUNK 8 /* keys that are compared at once */
#define MAX_STEP 4

/* A key's ink for the elements from one sample of a plane's first component up to the next. */
typedef struct {
  guint16 keep[MAX_STEP], add[MAX_STEP];
} Pattern;

typedef struct {
  HgmComponent first;
  Pattern patterns[2][2 * HGM_RIM]; /* for even and odd samples, which differ in YUY2 */
  HgmFilm film;
  guint8 *inked; /* the keys that the film holds */
} Plane;

static void make_patterns(Plane *plane, const HgmLayout *layout, const HgmInk *inks) {
  const guint step = plane->first.step;
  for (guint key = 0; key < 2 * HGM_RIM; key++) {
    plane->patterns[0][key] = plane->patterns[1][key] = (Pattern){{256, 256, 256, 256}};
    for (guint c = 0; c < layout->n_components; c++) {
      const HgmComponent *part = &layout->components[c];
      for (guint at = part->offset; part->plane == plane->first.plane && at < 2 * step;
           at += part->step) {
        plane->patterns[at / step][key].keep[at % step] = inks[key].keep;
        plane->patterns[at / step][key].add[at % step] = inks[key].add[c];
      }
    }
  }
}

static Plane *plane_new(const HgmFrame *frame, guint index, const HgmInk *inks,
                        HgmWorkspace *workspace) {
  const HgmLayout *layout = hgm_format_layout(frame->format);
  Plane *plane = hgm_scratch(workspace, Plane, 1);
  plane->first = layout->components[index]; /* plane p always holds component p */
  make_patterns(plane, layout, inks);
  const guint width = hgm_frame_row_elements(frame, index), padded = width + MAX_STEP * CHUNK;
  plane->film = hgm_film_clear(hgm_scratch(workspace, guint16, 2 * padded), padded, 1);
  plane->film.width = width;
  plane->inked = hgm_scratch0(workspace, guint8, frame->width + CHUNK);
  return plane;
}

/* Lists where the chunks start in which @keys differ from the inked ones, without a branch. */
static gsize list_changes(const Plane *plane, const guint8 *keys, gsize width, gboolean all,
                          guint *starts) {
  guint8 *inked = plane->inked;
  gsize n = 0;
  for (guint x = 0; x < width; x += CHUNK) {
    starts[n] = x;
    n += all | (memcmp(keys + x, inked + x, CHUNK) != 0);
  }
  memcpy(inked, keys, width);
  return n;
}

static inline void ink_chunks(const Plane *plane, const guint *starts, gsize n, gsize step,
                              gsize x_shift) {
  const HgmFilm film = plane->film;
  const guint8 *inked = plane->inked;
  const gsize n_samples = (gsize)CHUNK >> x_shift;
  for (gsize chunk = 0; chunk < n; chunk++) {
    const gsize x = starts[chunk], at = (x >> x_shift) * step;
#pragma GCC unroll 8
    for (gsize i = 0; i < n_samples; i++) {
      const Pattern *pattern = &plane->patterns[step == 2 && i % 2][inked[x + (i << x_shift)]];
      memcpy(film.keep + at + i * step, pattern->keep, step * sizeof *film.keep);
      memcpy(film.add + at + i * step, pattern->add, step * sizeof *film.add);
    }
  }
}

/* The loop is compiled for each shape of plane. */
static void ink_plane(const Plane *plane, const guint *starts, gsize n) {
  const guint step = plane->first.step;
  if (plane->first.x_shift && step == 1)
    ink_chunks(plane, starts, n, 1, 1);
  else if (plane->first.x_shift)
    ink_chunks(plane, starts, n, 2, 1);
  else if (step == 1)
    ink_chunks(plane, starts, n, 1, 0);
  else if (step == 2)
    ink_chunks(plane, starts, n, 2, 0);
  else if (step == 3)
    ink_chunks(plane, starts, n, 3, 0);
  else
    ink_chunks(plane, starts, n, 4, 0);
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
  const HgmLayout *layout = hgm_format_layout(frame->format);
  const guint n_planes = layout->components[layout->n_components - 1].plane + 1;
  Plane *planes[3];
  for (guint p = 0; p < n_planes; p++)
    planes[p] = plane_new(frame, p, inks, workspace);
  guint8 *marked = hgm_scratch0(workspace, guint8, frame->width + CHUNK);
  guint *starts = hgm_scratch(workspace, guint, frame->width / CHUNK + 1);

  for (guint y = 0; y < frame->height; y++) {
    mark_rims(frame, keys, y, rim, marked);
    for (guint p = 0; p < n_planes && (y & planes[p]->first.y_shift) == 0; p++) {
      ink_plane(planes[p], starts, list_changes(planes[p], marked, frame->width, y == 0, starts));
      hgm_film_blend(&planes[p]->film, 0, frame, p, 0, y);
    }
  }
}
