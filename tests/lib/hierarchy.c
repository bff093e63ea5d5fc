/* SPDX-License-Identifier: MIT */

/* Hierarchies and superpixels against counts taken pixel by pixel. */

#include "base/hierarchy.h"

#include <string.h>

#include "base/disjoint-sets.h"
#include "base/pieces-kernels.h"
#include "base/random.h"
#include "segment/segmenter.h"
#include "segment/superpixels-kernels.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/methods.h"

extern const HgmSegmenter hgm_superpixels;

static guint region_at(const HgmHierarchy *h, guint pixel, guint level) {
  return hgm_hierarchy_ancestor(h, h->ids[pixel], level);
}

static void check_region(const HgmHierarchy *h, const HgmImage *image, guint level, guint index) {
  double area = 0, x = 0, y = 0, green = 0;
  guint left = h->width, bottom = 0;
  for (guint i = 0; i < h->width * h->height; i++) {
    if (region_at(h, i, level) != index)
      continue;
    const guint column = i % h->width, row = i / h->width;
    area++;
    x += column + 0.5;
    y += row + 0.5;
    green += image->planes[1][i];
    left = MIN(left, column);
    bottom = row + 1;
  }
  const HgmRegion *region = &h->regions[index];
  ck_assert(region->area == area && region->left == left && region->bottom == bottom);
  ck_assert_double_eq_tol(region->x, x / area, 1e-2);
  ck_assert_double_eq_tol(region->y, y / area, 1e-2);
  ck_assert_double_eq_tol(region->colour[1], green / area, 1e-2);
}

static void check_borders(const HgmHierarchy *h, guint level) {
  const gsize n = hgm_hierarchy_size(h);
  g_autofree guint32 *lengths = g_new0(guint32, n * n);
  guint n_borders = 0;
  for (guint i = 0; i < 2 * h->width * h->height; i++) {
    const guint pixel = i / 2, next = pixel + (i % 2 ? 1 : h->width);
    if (i % 2 ? next % h->width == 0 : next >= h->width * h->height)
      continue;
    const guint a = region_at(h, pixel, level), b = region_at(h, next, level);
    n_borders += a != b && lengths[MIN(a, b) * n + MAX(a, b)]++ == 0;
  }
  ck_assert_uint_eq(h->first_border[level + 1] - h->first_border[level], n_borders);
  for (guint i = h->first_border[level]; i < h->first_border[level + 1]; i++)
    ck_assert_uint_eq(h->borders[i].length, lengths[h->borders[i].a * n + h->borders[i].b]);
}

/* By spreading the least pixel index through each piece until nothing changes. */
static guint count_pieces(const guint32 *ids, guint width, guint area) {

  g_autofree guint *least = g_new(guint, area);
  for (guint i = 0; i < area; i++)
    least[i] = i;
  for (gboolean changed = TRUE; changed;) {
    changed = FALSE;
    for (guint i = 0; i < 2 * area; i++) {
      const guint a = i / 2, b = a + (i % 2 ? 1 : width);
      if (b < area && (i % 2 == 0 || b % MAX(width, 1)) && ids[a] == ids[b] &&
          least[a] != least[b]) {
        least[a] = least[b] = MIN(least[a], least[b]);
        changed = TRUE;
      }
    }
  }
  guint n = 0;
  for (guint i = 0; i < area; i++)
    n += least[i] == i;
  return n;
}

static void check_hierarchy(const HgmHierarchy *h, const HgmImage *image, guint min_area) {
  const guint area = h->width * h->height;
  g_autofree guint32 *ids = g_new(guint32, area);
  for (guint i = 0; i < area; i++)
    ids[i] = h->ids[i];
  ck_assert_uint_eq(count_pieces(ids, h->width, area), h->first_region[1]);
  for (guint y = 0; y < h->height; y++) {
    guint x = 0;
    for (const HgmRun *run = h->runs + h->first_run[y]; run < h->runs + h->first_run[y + 1];
         run++) {
      ck_assert_uint_eq(run->start, x);
      for (; x < run->end; x++)
        ck_assert_uint_eq(run->region, h->ids[y * h->width + x]);
    }
    ck_assert_uint_eq(x, h->width);
  }
  for (guint level = 0; level < h->n_levels; level++) {
    check_borders(h, level);
    for (guint i = h->first_region[level]; i < h->first_region[level + 1]; i++) {
      check_region(h, image, level, i);
      ck_assert_uint_ge(h->regions[i].area, min_area);
    }
  }
}

START_TEST(a_random_hierarchy_describes_its_pixels) {
  HgmRandom random = hgm_random_stream(_i, 0);
  const guint width = 16 + hgm_random_below(&random, 60), height = 16, min_area = 1 + _i % 4 * 2;
  g_autoptr(HgmImage) image = image_of_noise(width, height, _i);
  guint32 ids[76 * 16], halves[76 * 16];
  for (guint i = 0; i < width * height; i++) {
    ids[i] = hgm_random_below(&random, 3);
    halves[i] = i % width >= width / 2;
  }
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  const guint band = 1 + _i / 12;
  g_autoptr(HgmHierarchy) h = hgm_hierarchy_new_banded(image, ids, band, min_area, workspace);
  if (min_area == 1)
    ck_assert_uint_eq(h->first_region[1], count_pieces(ids, width, width * height / band));
  hgm_hierarchy_add_overlaps(h, halves, 2, workspace);
  check_hierarchy(h, image, min_area);

  /* Regions that lie mostly in the same half have the same parent. */
  int lead[76 * 16] = {0};
  guint32 parents[2] = {0};
  for (guint i = 0; i < width * height; i++)
    lead[h->ids[i]] += halves[i] ? 1 : -1;
  for (guint i = 0; i < h->first_region[1]; i++) {
    guint32 *parent = &parents[lead[i] > 0];
    ck_assert(lead[i] == 0 || *parent == 0 || *parent == h->regions[i].parent);
    *parent = lead[i] != 0 ? h->regions[i].parent : *parent;
  }
  ck_assert_uint_ne(parents[0], parents[1]);
}
END_TEST

enum {
  MAX_WIDTH = 132,
  ROWS = 3,
  MAX_AREA = MAX_WIDTH * ROWS
};

/* Pixel by pixel: the blue of each name, and how often different names lie side by side. */
static void check_scan(const HgmPieces *p, const HgmImage *image, const guint32 *ids) {
  const guint width = image->width;
  guint32 names[MAX_AREA], blues[MAX_AREA] = {0}, id_of_name[MAX_AREA];
  guint n_edges = 0;
  for (guint i = 0, x = 0, run = 0; i < width * ROWS; i++, x = x + 1 < width ? x + 1 : 0) {
    names[i] = p->piece_of_run[run];
    blues[names[i]] += image->planes[2][i];
    id_of_name[names[i]] = ids[i];
    n_edges += (x > 0 && ids[i] != ids[i - 1]) + (i >= width && ids[i] != ids[i - width]);
    const gboolean ends = x + 1 == width || ids[i] != ids[i + 1];
    ck_assert_int_eq(p->run_ends[run] == x + 1, ends);
    run += ends;
  }
  for (guint name = 0; name < p->n_pieces; name++)
    ck_assert_uint_eq(p->pieces[name].colour[2], blues[name]);
  for (const HgmBorder *c = p->contacts; c < p->contacts + p->n_contacts; c++) {
    ck_assert(c->length == 0 || id_of_name[c->a] != id_of_name[c->b]);
    n_edges -= c->length;
  }
  ck_assert_uint_eq(n_edges, 0);
}

START_TEST(each_kernel_names_runs_across_the_ends_of_words) {
  const HgmPiecesKernels *kernels = hgm_pieces_kernels_for(_i);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  for (guint width = 62; width <= MAX_WIDTH; width++) {
    g_autoptr(HgmImage) image = image_of_noise(width, ROWS, width);
    guint32 ids[MAX_AREA], first_run[ROWS + 1] = {0}, names[MAX_AREA];
    for (guint i = 0; i < width * ROWS; i++)
      ids[i] = image->planes[0][i] % 2 << 20;
    guint64 starts[ROWS * 3];
    guint16 ends[MAX_AREA];
    HgmPiece sums[MAX_AREA];
    HgmPieces pieces = {kernels->cut(ids, width, ROWS, starts),
                        0,
                        0,
                        ends,
                        first_run,
                        names,
                        sums,
                        hgm_scratch(workspace, HgmBorder, HGM_MAX_CONTACTS(MAX_AREA))};
    guint32 *sets = hgm_sets_new(pieces.n_runs, workspace);
    kernels->scan(image, ids, 1, starts, &pieces, sets, workspace);
    ck_assert_uint_eq(first_run[ROWS], pieces.n_runs);
    check_scan(&pieces, image, ids);
    ck_assert_uint_eq(hgm_sets_number(sets, pieces.n_pieces),
                      count_pieces(ids, width, width * ROWS));
  }
}
END_TEST

START_TEST(too_many_pieces_are_merged_down_to_the_limit) {
  g_autoptr(HgmImage) image = image_of_noise(400, 300, 1);
  g_autofree guint32 *ids = g_new(guint32, 120000);
  for (guint i = 0; i < 120000; i++)
    ids[i] = i;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmHierarchy) h = hgm_hierarchy_new(image, ids, 1, workspace);
  ck_assert_uint_le(h->first_region[1], HGM_MAX_REGIONS);
  check_region(h, image, 0, h->first_region[1] - 1);
}
END_TEST

static HgmHierarchy *superpixels_of(const HgmImage *image, gboolean banded) {
  g_autofree gpointer self = method_configure(&hgm_superpixels.method, banded ? "band=2" : "");
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  return hgm_superpixels.segment(self, image, workspace);
}

START_TEST(superpixels_of_noise_are_a_valid_hierarchy) {
  g_autoptr(HgmImage) image = image_of_noise(16 + 14 * _i, 16 + 6 * _i, _i);
  g_autoptr(HgmHierarchy) h = superpixels_of(image, _i % 2);
  ck_assert_uint_eq(h->n_levels, 3);
  check_hierarchy(h, image, 4);
}
END_TEST

START_TEST(superpixels_keep_a_pole_apart_from_the_wall) {
  enum {
    WIDTH = 64,
    AREA = WIDTH * 48
  };
  const guint left = 24 + _i % 8;
  g_autoptr(HgmImage) image = image_of_colour(WIDTH, 48, 0xc0b0a0);
  for (guint i = 0; i < AREA; i++)
    for (guint plane = 0; plane < 3 && i % WIDTH - left < 3; plane++)
      image->planes[plane][i] = 40;
  g_autoptr(HgmHierarchy) h = superpixels_of(image, _i / 8);
  for (guint i = 0; i < AREA; i++)
    ck_assert_float_eq_tol(h->regions[h->ids[i]].colour[0], image->planes[0][i], 1e-3F);
}
END_TEST

typedef struct {
  HgmTile tiles[5 * 3];
  HgmCluster clusters[7 * 5];
  HgmChoices choices[5 * 3];
  guint32 ids[38 * 25];
} Clustering;

static void cluster(HgmIsa isa, guint band, const HgmImage *image, Clustering *result) {
  const HgmSuperpixelKernels *kernels = hgm_superpixel_kernels_for(isa);
  const HgmTiling tiling = {5, 3, band, 1, 2, result->tiles, result->choices, result->clusters};
  gint16 lines[4 * 7 * HGM_TILE];
  for (guint row = 0; row < 3; row++)
    kernels->load(&tiling, image, row, lines);
  kernels->iterate(&tiling);
  kernels->assign(&tiling, 38, result->ids);
}

START_TEST(superpixel_kernels_match_plain_c) {
  g_autoptr(HgmImage) image = image_of_noise(38, 22, 1);
  g_autofree Clustering *results = g_new0(Clustering, 2);
  cluster(HGM_ISA_PLAIN, 1 + _i % 2, image, &results[0]);
  cluster(_i / 2, 1 + _i % 2, image, &results[1]);
  ck_assert_mem_eq(&results[0], &results[1], sizeof *results);
}
END_TEST

START_TEST(a_cluster_moves_to_the_mean_of_the_pixels_that_chose_it) {
  g_autoptr(HgmImage) image = image_of_noise(38, 22, _i);
  g_autofree Clustering *result = g_new0(Clustering, 1);
  cluster(hgm_cpu_isa(), 1 + _i % 2, image, result);
  struct {
    double count, brightness, x, y;
  } sums[7 * 5] = {{0}};
  for (int tile = 0; tile < 5 * 3; tile++)
    for (int i = 0; i < HGM_HALF_TILE; i++) {
      const int right = result->choices[tile].of[i] % 3, down = result->choices[tile].of[i] / 3;
      const int at = (tile / 5 + down) * 7 + tile % 5 + right, row = i / HGM_TILE * 2;
      sums[at].count++;
      sums[at].brightness += result->tiles[tile].planes[0][i];
      sums[at].x += 2 * (i % HGM_TILE + (1 - right) * HGM_TILE);
      sums[at].y += 2 * (row + (1 - down) * HGM_TILE);
    }
  for (int tile = 0; tile < 5 * 3; tile++) {
    const int at = (tile / 5 + 1) * 7 + tile % 5 + 1;
    const HgmCluster *moved = &result->clusters[at];
    ck_assert_double_eq_tol(moved->colour[0], sums[at].brightness / sums[at].count, 0.51);
    ck_assert_double_eq_tol(moved->x, sums[at].x / sums[at].count, 0.51);
    ck_assert_double_eq_tol(moved->y, sums[at].y / sums[at].count, 0.51);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_random_hierarchy_describes_its_pixels, 0, 24);
  tcase_add_loop_test(tests, each_kernel_names_runs_across_the_ends_of_words, 0,
                      (int)hgm_cpu_isa() + 1);
  tcase_add_test(tests, too_many_pieces_are_merged_down_to_the_limit);
  tcase_add_loop_test(tests, superpixels_of_noise_are_a_valid_hierarchy, 0, 4);
  tcase_add_loop_test(tests, superpixels_keep_a_pole_apart_from_the_wall, 0, 16);
  tcase_add_loop_test(tests, superpixel_kernels_match_plain_c, 0, 2 * ((int)hgm_cpu_isa() + 1));
  tcase_add_loop_test(tests, a_cluster_moves_to_the_mean_of_the_pixels_that_chose_it, 0, 4);
}
