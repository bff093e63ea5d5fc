/* SPDX-License-Identifier: MIT */

/* The border is followed along the cracks between pixels, and then thinned by the rule of Douglas
 * and Peucker, "Algorithms for the reduction of the number of points required to represent a
 * digitized line or its caricature". */

#include "image/blob.h"

#include <math.h>
#include <string.h>

#include "base/runs.h"

#define TOLERANCE 1.0

static HgmCorner to_frame(const HgmGeometry *geometry, HgmCorner corner, gboolean upright) {
  guint width = geometry->frame_width, height = geometry->frame_height;
  hgm_orient_size(geometry->orientation, &width, &height);
  double x = round((double)corner.x * width / geometry->width);
  double y = round((double)corner.y * height / geometry->height);
  if (!upright)
    hgm_orient_point(hgm_orientation_inverse(geometry->orientation), width, height, &x, &y);
  return (HgmCorner){(gint)x, (gint)y};
}

HgmBox hgm_blob_frame_box(const HgmScene *scene, const HgmBlob *blob, gboolean upright) {
  const HgmCorner a = to_frame(&scene->geometry, (HgmCorner){blob->left, blob->top}, upright);
  const HgmCorner b = to_frame(&scene->geometry, (HgmCorner){blob->right, blob->bottom}, upright);
  return (HgmBox){MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x, b.x), MAX(a.y, b.y)};
}

/* Whether the pixel that touches @corner in the diagonal direction (@dx, @dy) has @label. */
static gboolean touches(const HgmScene *scene, guint8 label, HgmCorner corner, gint dx, gint dy) {
  const guint x = corner.x - (dx < 0), y = corner.y - (dy < 0);
  return x < scene->geometry.width && y < scene->geometry.height &&
         scene->labelling->map[(gsize)y * scene->geometry.width + x] == label;
}

/* Clockwise, with the blob on the right. The first corner is repeated at the end. */
static GArray *trace(const HgmScene *scene, const HgmBlob *blob) {
  GArray *corners = g_array_new(FALSE, FALSE, sizeof(HgmCorner));
  const HgmCorner start = {blob->first_x, blob->top};
  HgmCorner at = start, step = {1, 0};
  g_array_append_val(corners, at);
  do {
    at = (HgmCorner){at.x + step.x, at.y + step.y};
    const HgmCorner right = {-step.y, step.x};
    if (!touches(scene, blob->label, at, step.x + right.x, step.y + right.y))
      step = right;
    else if (touches(scene, blob->label, at, step.x - right.x, step.y - right.y))
      step = (HgmCorner){-right.x, -right.y};
    else
      continue;
    g_array_append_val(corners, at);
  } while (at.x != start.x || at.y != start.y || step.x != 1);
  return corners;
}

static double squared_distance_to_segment(HgmCorner point, HgmCorner a, HgmCorner b) {
  const double dx = b.x - a.x, dy = b.y - a.y;
  const double x = point.x - a.x, y = point.y - a.y;
  const double along = CLAMP((x * dx + y * dy) / MAX(dx * dx + dy * dy, 1), 0, 1);
  return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

/* The corner between @first and @last that is furthest from their chord, or 0 if all are close. */
static guint furthest(const HgmCorner *corners, guint first, guint last) {
  double most = TOLERANCE * TOLERANCE;
  guint found = 0;
  for (guint i = first + 1; i < last; i++) {
    const double distance = squared_distance_to_segment(corners[i], corners[first], corners[last]);
    if (distance > most) {
      most = distance;
      found = i;
    }
  }
  return found;
}

/* Appends the corners worth keeping from @first up to, but without, @last. Cutting long stretches
 * in half keeps the time linear and the recursion shallow. */
static void thin(const HgmCorner *corners, guint first, guint last, GArray *kept) {
  const guint split = last - first > 256 ? (first + last) / 2 : furthest(corners, first, last);
  if (split) {
    thin(corners, first, split, kept);
    thin(corners, split, last, kept);
  } else {
    g_array_append_val(kept, corners[first]);
  }
}

GArray *hgm_blob_outline(const HgmScene *scene, const HgmBlob *blob, gboolean upright) {
  g_autoptr(GArray) traced = trace(scene, blob);
  GArray *outline = g_array_new(FALSE, FALSE, sizeof(HgmCorner));
  thin(&g_array_index(traced, HgmCorner, 0), 0, traced->len - 1, outline);
  if (outline->len < 3) /* a sliver would lose its area */
    g_array_append_vals(g_array_set_size(outline, 0), traced->data, traced->len - 1);
  for (guint i = 0; i < outline->len; i++) {
    HgmCorner *corner = &g_array_index(outline, HgmCorner, i);
    *corner = to_frame(&scene->geometry, *corner, upright);
  }
  return outline;
}

/* Adds a pixel of each unpainted run of @label that row @y has from @left up to @right. */
static void seed_row(const HgmScene *scene, guint8 label, const guint8 *canvas, guint y, guint left,
                     guint right, GArray *seeds) {
  if (y >= scene->geometry.height)
    return;
  const gsize start = (gsize)y * scene->geometry.width;
  const guint8 *row = scene->labelling->map + start;
  for (guint x = left; x < right; x = hgm_run_end(row, x, right))
    if (row[x] == label && !canvas[start + x])
      g_array_append_vals(seeds, &(HgmCorner){(gint)x, (gint)y}, 1);
}

guint hgm_blob_paint(const HgmScene *scene, const HgmBlob *blob, guint8 value, guint8 *canvas) {
  const guint width = scene->geometry.width;
  g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(HgmCorner));
  guint area = 0;
  seed_row(scene, blob->label, canvas, blob->top, blob->first_x, blob->first_x + 1, seeds);
  while (seeds->len > 0) {
    const HgmCorner seed = g_array_index(seeds, HgmCorner, seeds->len - 1);
    g_array_set_size(seeds, seeds->len - 1);
    const gsize start = (gsize)seed.y * width;
    if (canvas[start + seed.x])
      continue;
    const guint8 *row = scene->labelling->map + start;
    const guint right = hgm_run_end(row, seed.x, width);
    guint left = seed.x;
    while (left > 0 && row[left - 1] == blob->label)
      left--;
    memset(canvas + start + left, value, right - left);
    area += right - left;
    seed_row(scene, blob->label, canvas, seed.y - 1, left, right, seeds);
    seed_row(scene, blob->label, canvas, seed.y + 1, left, right, seeds);
  }
  return area;
}
