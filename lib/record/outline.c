/* SPDX-License-Identifier: MIT */

/* The border is followed along the cracks between pixels, and then thinned by the rule of Douglas
 * and Peucker, "Algorithms for the reduction of the number of points required to represent a
 * digitized line or its caricature". */

#include "record/outline.h"

#include <math.h>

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
