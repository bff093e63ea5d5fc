/* SPDX-License-Identifier: MIT */

#include "render/mask.h"

#include <math.h>

#include "image/orient.h"
#include "render/enlarge.h"

typedef struct {
  guint8 *pixels;
  gint stride;
  guint width, height;
} Plane;

static guint8 *plane_row(const Plane *plane, guint y) {
  return plane->pixels + (gssize)y * plane->stride;
}

/* For each pixel, how far it is to a set pixel of its column, up to @most. */
static guint16 *column_distances(const Plane *mask, guint16 most, HgmWorkspace *workspace) {
  const gsize width = mask->width;
  guint16 *distances = hgm_scratch(workspace, guint16, width * (mask->height + 1));
  for (gsize x = 0; x < width; x++)
    distances[x] = most;
  distances += width;
  for (guint y = 0; y < mask->height; y++) {
    const guint8 *set = plane_row(mask, y);
    guint16 *row = distances + y * width;
    const guint16 *above = row - width;
    for (gsize x = 0; x < width; x++) {
      const guint16 further = MIN(above[x] + 1, most);
      row[x] = set[x] ? 0 : further;
    }
  }
  for (guint y = mask->height - 1; y-- > 0;) {
    guint16 *row = distances + y * width;
    for (gsize x = 0; x < width; x++)
      row[x] = MIN(row[x], (guint16)(row[x + width] + 1));
  }
  return distances;
}

/* A set pixel d rows away covers sqrt(r² - d²) columns to each side, so the time does not depend
 * on the radius r. Unless @invert, covered pixels become 255. */
static void grow(const Plane *mask, guint radius, gboolean invert, HgmWorkspace *workspace) {
  const guint16 *distances = column_distances(mask, (guint16)(radius + 1), workspace);
  gint *reach = hgm_scratch(workspace, gint, radius + 2);
  for (guint d = 0; d <= radius; d++)
    reach[d] = (gint)sqrt(radius * radius - d * d);
  reach[radius + 1] = -1;

  const guint8 covered = invert ? 0 : 255;
  for (guint y = 0; y < mask->height; y++, distances += mask->width) {
    guint8 *row = plane_row(mask, y);
    gint last = -1;
    for (gint x = 0; x < (gint)mask->width; x++) {
      last = MAX(last, x + reach[distances[x]]);
      row[x] = last >= x;
    }
    gint first = G_MAXINT;
    for (gint x = (gint)mask->width - 1; x >= 0; x--) {
      first = MIN(first, x - reach[distances[x]]);
      row[x] = (row[x] | (first <= x)) ? covered : (guint8)~covered;
    }
  }
}

static void draw_as_stored(const HgmScene *scene, const HgmFrame *frame,
                           const HgmMaskOptions *options, const Plane *mask,
                           HgmWorkspace *workspace) {
  const gboolean grows = options->chosen && options->grow > 0;
  const gboolean inverts = options->invert && !grows;
  guint8 values[HGM_MAX_CLASSES];
  for (guint id = 0; id < HGM_MAX_CLASSES; id++)
    values[id] = !options->chosen ? id : (options->chosen[id] != 0) != inverts ? 255 : 0;
  hgm_enlarge(scene->labelling->map, &scene->geometry, values, frame, mask->pixels, mask->stride,
              workspace);
  if (grows)
    grow(mask, MIN(options->grow, HGM_MAX_GROW), options->invert, workspace);
}

void hgm_mask_draw(const HgmScene *scene, const HgmFrame *frame, const HgmMaskOptions *options,
                   guint8 *mask, gint stride, HgmWorkspace *workspace) {
  const HgmOrientation turn = scene->geometry.orientation;
  const gboolean turns = options->upright && turn != HGM_ORIENTATION_UPRIGHT;
  Plane stored = {mask, stride, frame->width, frame->height};
  hgm_workspace_rewind(workspace);
  if (turns) {
    stored.pixels = hgm_scratch(workspace, guint8, (gsize)frame->width * frame->height);
    stored.stride = (gint)frame->width;
  }
  draw_as_stored(scene, frame, options, &stored, workspace);
  if (turns)
    hgm_orient_plane(turn, stored.pixels, stored.stride, stored.width, stored.height, mask, stride);
}
