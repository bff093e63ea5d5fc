/* SPDX-License-Identifier: MIT */

/* Peucker features h3 (Yang 2011, section 4.4.1): a region's outline is reduced to four corners,
 * and the quadrilateral is described by its central moments, their eigenvalues, its orientation,
 * how much of it the region covers, and its angles.
 *
 * The thesis takes "the four points farthest from each other". Here they are the two ends of the
 * region's diameter, then twice the point farthest outside the polygon so far, as in Douglas and
 * Peucker's simplification. The outline runs along the pixels' sides, so even one pixel or a
 * straight line gives a proper quadrilateral. Lengths are in units of sqrt(image area). */

#include <math.h>
#include <string.h>

#include "features/feature-set.h"
#include "features/level-runs.h"

#define N_CORNERS 4

enum {
  MOMENT_XX,
  MOMENT_YY,
  MOMENT_XY,
  MAJOR,
  MINOR,
  ASPECT,
  ORIENTATION, /* of the major axis: 0 is level and pi/2 upright; from -pi/4 to 3pi/4 */
  COVERAGE,
  ANGLES, /* clockwise from the top left corner */
  N_FEATURES = ANGLES + N_CORNERS,
};

typedef struct {
  int x, y;
} Point;

/* How far a region reaches along one line between two rows of pixels. Empty if @right is 0. */
typedef struct {
  guint16 left, right;
} Extent;

/* Twice the triangle's area; positive if it runs clockwise on the screen. */
static int turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int squared_distance(Point a, Point b) {
  return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

static void widen(Extent *extent, HgmRun run) {
  *extent = (Extent){extent->right > 0 ? MIN(extent->left, run.start) : run.start,
                     MAX(extent->right, run.end)};
}

/* For each region, its extents on the lines from its top to its bottom. */
static Extent **find_extents(const HgmHierarchy *hierarchy, HgmWorkspace *workspace) {
  const HgmRegion *regions = hierarchy->regions;
  const guint n_regions = hgm_hierarchy_size(hierarchy);
  gsize n_lines = 0;
  for (guint i = 0; i < n_regions; i++)
    n_lines += regions[i].bottom - regions[i].top + 1;
  Extent **extents = hgm_scratch(workspace, Extent *, n_regions + 1);
  extents[0] = hgm_scratch0(workspace, Extent, n_lines);
  for (guint i = 0; i < n_regions; i++)
    extents[i + 1] = extents[i] + (regions[i].bottom - regions[i].top + 1);

  HgmLevelRuns levels[HGM_MAX_LEVELS];
  hgm_level_runs(hierarchy, workspace, levels);
  for (guint level = 0; level < hierarchy->n_levels; level++)
    for (guint y = 0; y < hierarchy->height; y++)
      for (guint i = levels[level].first_run[y]; i < levels[level].first_run[y + 1]; i++) {
        const HgmRun run = levels[level].runs[i];
        const guint region = hierarchy->first_region[level] + run.region;
        Extent *above = extents[region] + (y - regions[region].top);
        widen(above, run);
        widen(above + 1, run);
      }
  return extents;
}

/* One step of Andrew's monotone chain. Returns the new number of points. */
static guint extend_hull(Point *hull, guint n, Point point) {
  while (n >= 2 && turn(hull[n - 2], hull[n - 1], point) <= 0)
    n--;
  hull[n] = point;
  return n + 1;
}

/* Clockwise: down the right side and up the left. It has four points or more. */
static guint convex_hull(const HgmRegion *region, const Extent *extents, Point *hull) {
  const int last = region->bottom - region->top;
  guint n = 0;
  for (int y = 0; y <= last; y++)
    if (extents[y].right > 0)
      n = extend_hull(hull, n, (Point){extents[y].right - region->left, y});
  for (int y = last; y >= 0; y--)
    if (extents[y].right > 0)
      n = extend_hull(hull, n, (Point){extents[y].left - region->left, y});
  return n;
}

static void find_diameter(const Point *hull, guint n, guint ends[2]) {
  int longest = 0;
  for (guint a = 0; a < n; a++)
    for (guint b = a + 1; b < n; b++)
      if (squared_distance(hull[a], hull[b]) > longest) {
        longest = squared_distance(hull[a], hull[b]);
        ends[0] = a;
        ends[1] = b;
      }
}

/* Inserts the hull's point that lies farthest outside the polygon of the @n_chosen so far. */
static void add_corner(const Point *hull, guint n, guint *chosen, guint n_chosen) {
  float farthest = 0;
  guint best = 0, place = 0;
  for (guint side = 0; side < n_chosen; side++) {
    const guint from = chosen[side], to = chosen[(side + 1) % n_chosen];
    const float length = sqrtf((float)squared_distance(hull[from], hull[to]));
    for (guint i = from; i != to; i = i + 1 < n ? i + 1 : 0) {
      const float distance = (float)turn(hull[from], hull[i], hull[to]) / length;
      if (distance > farthest) {
        farthest = distance;
        best = i;
        place = side + 1;
      }
    }
  }
  memmove(chosen + place + 1, chosen + place, (n_chosen - place) * sizeof *chosen);
  chosen[place] = best;
}

/* Clockwise from the top left. */
static void find_corners(const Point *hull, guint n, Point corners[N_CORNERS]) {
  guint chosen[N_CORNERS] = {0}, first = 0;
  find_diameter(hull, n, chosen);
  for (guint n_chosen = 2; n_chosen < N_CORNERS; n_chosen++)
    add_corner(hull, n, chosen, n_chosen);
  for (guint i = 1; i < N_CORNERS; i++)
    if (hull[chosen[i]].x + hull[chosen[i]].y < hull[chosen[first]].x + hull[chosen[first]].y)
      first = i;
  for (guint i = 0; i < N_CORNERS; i++)
    corners[i] = hull[chosen[(first + i) % N_CORNERS]];
}

/* The moments of the filled polygon, per unit of its area, by Green's theorem. Returns the area. */
static double fill_moments(const Point corners[N_CORNERS], double unit_area, float *row) {
  double area = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  for (guint i = 0; i < N_CORNERS; i++) {
    const Point a = corners[i], b = corners[(i + 1) % N_CORNERS];
    const double triangle = turn((Point){0, 0}, a, b) / 2.0;
    area += triangle;
    x += triangle * (a.x + b.x) / 3;
    y += triangle * (a.y + b.y) / 3;
    xx += triangle * (a.x * a.x + a.x * b.x + b.x * b.x) / 6;
    yy += triangle * (a.y * a.y + a.y * b.y + b.y * b.y) / 6;
    xy += triangle * (2 * a.x * a.y + a.x * b.y + b.x * a.y + 2 * b.x * b.y) / 12;
  }
  row[MOMENT_XX] = (float)((xx - x * x / area) / area / unit_area);
  row[MOMENT_YY] = (float)((yy - y * y / area) / area / unit_area);
  row[MOMENT_XY] = (float)((xy - x * y / area) / area / unit_area);
  return area;
}

/* Most things are level or upright, so the orientation wraps round between the two. */
static void fill_axes(float *row) {
  const float mean = (row[MOMENT_XX] + row[MOMENT_YY]) / 2;
  const float excess = (row[MOMENT_XX] - row[MOMENT_YY]) / 2;
  const float spread = hypotf(excess, row[MOMENT_XY]);
  const float orientation = atan2f(row[MOMENT_XY], excess) / 2;
  row[MAJOR] = mean + spread;
  row[MINOR] = MAX(mean - spread, 0);
  row[ASPECT] = row[MINOR] / row[MAJOR];
  row[ORIENTATION] = orientation < -(float)G_PI_4 ? orientation + (float)G_PI : orientation;
}

static float angle_at(Point before, Point corner, Point after) {
  const int dot =
      (before.x - corner.x) * (after.x - corner.x) + (before.y - corner.y) * (after.y - corner.y);
  return atan2f((float)turn(before, corner, after), (float)dot);
}

static void describe(gconstpointer self, const HgmImage *image, const HgmHierarchy *hierarchy,
                     HgmWorkspace *workspace, const HgmMatrix *columns) {
  Extent **extents = find_extents(hierarchy, workspace);
  Point *hull = hgm_scratch(workspace, Point, 2 * (image->height + 1));
  for (guint i = 0; i < hgm_hierarchy_size(hierarchy); i++) {
    const HgmRegion *region = &hierarchy->regions[i];
    Point corners[N_CORNERS];
    find_corners(hull, convex_hull(region, extents[i], hull), corners);

    float *row = hgm_matrix_row(columns, i);
    const double area = fill_moments(corners, (double)image->width * image->height, row);
    row[COVERAGE] = (float)(region->area / area);
    fill_axes(row);
    for (guint k = 0; k < N_CORNERS; k++)
      row[ANGLES + k] = angle_at(corners[(k + N_CORNERS - 1) % N_CORNERS], corners[k],
                                 corners[(k + 1) % N_CORNERS]);
  }
}

static guint count(gconstpointer self) {
  return N_FEATURES;
}

const HgmFeatureSet hgm_peucker_features = {{"peucker"}, count, describe};
