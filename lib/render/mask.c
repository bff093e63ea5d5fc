/* SPDX-License-Identifier: MIT */

#include "render/mask.h"

#include <math.h>
#include <string.h>

#include "base/runs.h"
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

/* For each pixel, how far it is up to a set pixel of its column, or @most if that is more. */
static gint16 *distances_upwards(const Plane *mask, gint16 most, HgmWorkspace *workspace) {
  const gsize width = mask->width;
  gint16 *distances = hgm_scratch(workspace, gint16, width * (mask->height + 2)) + width;
  for (gsize x = 0; x < width; x++)
    (distances - width)[x] = distances[width * mask->height + x] = most;
  for (guint y = 0; y < mask->height; y++) {
    const guint8 *set = plane_row(mask, y);
    gint16 *row = distances + y * width;
    const gint16 *above = row - width;
    for (gsize x = 0; x < width; x++) {
      const gint16 next = (gint16)(above[x] + 1), further = MIN(next, most);
      row[x] = set[x] ? 0 : further;
    }
  }
  return distances;
}

/* Makes @row the distances in either direction, given those of the row below it. */
static void look_downwards(gint16 *restrict row, const gint16 *restrict below, gint16 radius,
                           guint8 *restrict near, gsize width) {
  for (gsize x = 0; x < width; x++) {
    const gint16 next = (gint16)(below[x] + 1);
    row[x] = MIN(row[x], next);
    near[x] = row[x] <= radius;
  }
}

/* A set pixel d rows away covers sqrt(r² - d²) columns to each side. So a run of pixels that have
 * one within r rows covers a stretch of its own row, whose ends only its outer pixels decide. */
static void grow(const Plane *mask, gint radius, guint8 covered, HgmWorkspace *workspace) {
  const gint width = (gint)mask->width;
  gint16 *distances = distances_upwards(mask, (gint16)(radius + 1), workspace);
  guint8 *near = hgm_scratch(workspace, guint8, width);
  gint *reach = hgm_scratch(workspace, gint, radius + 1);
  for (gint d = 0; d <= radius; d++)
    reach[d] = (gint)sqrt(radius * radius - d * d);

  for (guint y = mask->height; y-- > 0;) {
    gint16 *row = distances + (gsize)y * width;
    look_downwards(row, row + width, (gint16)radius, near, width);
    guint8 *out = memset(plane_row(mask, y), ~covered, width);
    for (gint start = 0, end; start < width; start = end) {
      end = (gint)hgm_run_end(near, start, width);
      if (!near[start])
        continue;
      gint left = start, right = end;
      for (gint x = start; x < end && x - radius < left; x++)
        left = MIN(left, x - reach[row[x]]);
      for (gint x = end - 1; x >= start && x + 1 + radius > right; x--)
        right = MAX(right, x + 1 + reach[row[x]]);
      memset(out + MAX(left, 0), covered, MIN(right, width) - MAX(left, 0));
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
    grow(mask, (gint)MIN(options->grow, HGM_MAX_GROW), options->invert ? 0 : 255, workspace);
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
