/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "base/random.h"
#include "image/blob.h"
#include "infer/objects.h"
#include "infer/temporal.h"
#include "model/stages.h"
#include "support/check-main.h"
#include "support/images.h"
#include "support/scenes.h"
#include "track/matching.h"

enum {
  N_SITES = 5,
  N_LABELS = HGM_N_CANDIDATES + 1
};

/* U(f) of matching.h, term by term. */
static double matching_energy(const HgmMatching *m, const guint *f) {
  double energy = 0;
  for (guint i = 0; i < m->n_sites; i++)
    energy += f[i] == HGM_NULL_MATCH ? m->null_site : m->sites[i].candidates[f[i]].cost;
  for (const HgmBorder *pair = m->pairs; pair < m->pairs + m->n_pairs; pair++) {
    if (f[pair->a] == HGM_NULL_MATCH || f[pair->b] == HGM_NULL_MATCH) {
      energy += m->null_pair;
      continue;
    }
    const HgmShift a = m->sites[pair->a].candidates[f[pair->a]].shift;
    const HgmShift b = m->sites[pair->b].candidates[f[pair->b]].shift;
    energy += (pow(a.x - b.x, 2) + pow(a.y - b.y, 2)) / (2 * m->offset_variance);
  }
  return energy;
}

static double least_energy(const HgmMatching *matching) {
  double least = INFINITY;
  for (guint code = 0; code < (guint)pow(N_LABELS, N_SITES); code++) {
    guint f[N_SITES];
    for (guint i = 0, rest = code; i < N_SITES; i++, rest /= N_LABELS)
      f[i] = rest % N_LABELS;
    least = fmin(least, matching_energy(matching, f));
  }
  return least;
}

/* Iterated conditional modes promises only that no one site can do better. */
START_TEST(matching_is_a_local_minimum_and_mostly_the_least) {
  static const HgmBorder pairs[] = {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}, {2, 4}, {3, 4}};
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  HgmRandom random = hgm_random_stream(1, 0);
  guint n_least = 0, n_null = 0;
  for (guint trial = 0; trial < 100; trial++) {
    HgmMatchSite sites[N_SITES];
    for (guint i = 0; i < N_SITES * HGM_N_CANDIDATES; i++)
      sites[i % N_SITES].candidates[i / N_SITES] =
          (HgmCandidate){i,
                         hgm_random_uniform(&random, 0, 70),
                         {4 * hgm_random_normal(&random), 4 * hgm_random_normal(&random)}};
    const HgmMatching matching = {sites, N_SITES, pairs, G_N_ELEMENTS(pairs), 12, 4.5F, 18};
    hgm_matching_solve(&matching, 10, workspace);
    guint f[N_SITES];
    for (guint i = 0; i < N_SITES; i++)
      n_null += (f[i] = sites[i].choice) == HGM_NULL_MATCH;
    const double energy = matching_energy(&matching, f);
    for (guint i = 0; i < N_SITES; f[i] = sites[i].choice, i++)
      for (f[i] = 0; f[i] < N_LABELS; f[i]++)
        ck_assert_double_ge(matching_energy(&matching, f), energy - 1e-3);
    n_least += energy < least_energy(&matching) + 1e-3;
  }
  ck_assert_uint_ge(n_least, 80);
  ck_assert_uint_gt(n_null, 20);
}
END_TEST

typedef struct {
  HgmModel *model;
  HgmWorkspace *workspace;
  HgmTracker *tracker;
  HgmInferrer *inferrer;
} Labeller;

static Labeller labeller_new(void) {
  return (Labeller){hgm_model_open("drawn", NULL), hgm_workspace_new(1), hgm_tracker_new(),
                    hgm_inferrer_new()};
}

static void labeller_clear(Labeller *labeller) {
  hgm_model_unref(labeller->model);
  hgm_workspace_free(labeller->workspace);
  hgm_tracker_free(labeller->tracker);
  hgm_inferrer_free(labeller->inferrer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labeller, labeller_clear)

enum {
  WIDTH = 320,
  HEIGHT = 180,
  AREA = WIDTH * HEIGHT
};

typedef struct {
  guint seed;
  gint left, top; /* of the frame in a larger picture */
  float gain, noise;
} Shot;

static HgmScene *label_shot(const Labeller *labeller, Shot shot, HgmRandom *random) {
  HgmFrame frame = frame_of_street(&(HgmStreetView){shot.seed, 0, WIDTH + 40, HEIGHT + 40});
  g_autofree guint8 *pixels = frame.planes[0];
  for (guint i = 0; shot.gain > 0 && i < 4 * frame.width * frame.height; i++) {
    const float value = shot.gain * pixels[i] + hgm_random_uniform(random, -shot.noise, shot.noise);
    pixels[i] = (guint8)CLAMP(value, 0, 255);
  }
  frame.planes[0] += shot.top * frame.strides[0] + 4 * shot.left;
  frame.width = WIDTH;
  frame.height = HEIGHT;
  return hgm_label_frame(labeller->model, &frame, AREA, &HGM_INFER_DEFAULTS, labeller->tracker,
                         labeller->inferrer, labeller->workspace, NULL);
}

START_TEST(links_follow_a_pan) {
  static const gint pans[][2] = {{0, 0}, {3, -2}, {-9, 5}, {20, 0}};
  const gint dx = pans[_i][0], dy = pans[_i][1];
  g_auto(Labeller) labeller = labeller_new();
  g_autoptr(HgmScene) first = label_shot(&labeller, (Shot){3, 15, 15}, NULL);
  g_autoptr(HgmScene) second = label_shot(&labeller, (Shot){3, 15 + dx, 15 + dy}, NULL);
  ck_assert_uint_eq(first->links->previous, 0);
  ck_assert_uint_eq(second->links->previous, first->serial);
  guint n_near = 0, n_same = 0;
  for (guint i = 0; i < second->links->n_regions; i++) {
    const guint32 match = second->links->to[i].region;
    if (match == HGM_NO_REGION)
      continue;
    const HgmRegion *now = &second->hierarchy->regions[i],
                    *then = &first->hierarchy->regions[match];
    n_near += hypotf(now->x + dx - then->x, now->y + dy - then->y) < 8;
    n_same += match == i;
  }
  ck_assert_uint_gt(n_near, second->links->n_regions * 7 / 10);
  ck_assert(dx != 0 || n_same > second->links->n_regions * 99 / 100);
}
END_TEST

START_TEST(nothing_carries_over_a_cut_but_a_change_of_exposure_is_none) {
  HgmRandom random = hgm_random_stream(2, _i);
  g_auto(Labeller) labeller = labeller_new();
  g_auto(Labeller) fresh = labeller_new();
  g_autoptr(HgmScene) first = label_shot(&labeller, (Shot){_i}, NULL);
  g_autoptr(HgmScene) darker = label_shot(&labeller, (Shot){_i, 2, 0, 0.85F, 6}, &random);
  g_autoptr(HgmScene) other = label_shot(&labeller, (Shot){_i + 1}, NULL);
  g_autoptr(HgmScene) alone = label_shot(&fresh, (Shot){_i + 1}, NULL);
  ck_assert_uint_eq(darker->links->previous, first->serial);
  ck_assert_uint_eq(other->links->previous, 0);
  ck_assert_mem_eq(other->labelling->map, alone->labelling->map, AREA);
  for (guint b = 0; b < darker->labelling->n_blobs; b++)
    ck_assert_uint_lt(darker->labelling->blobs[b].id, other->labelling->blobs[0].id);
}
END_TEST

static guint flicker(const Labeller *labeller) {
  HgmRandom random = hgm_random_stream(3, 0);
  g_autoptr(HgmScene) last = NULL;
  guint n_changed = 0;
  for (guint frame = 0; frame < 10; frame++) {
    HgmScene *scene = label_shot(labeller, (Shot){5, 0, 0, 1, 8}, &random);
    for (guint i = 0; last && i < AREA; i++)
      n_changed += scene->labelling->map[i] != last->labelling->map[i];
    g_clear_pointer(&last, hgm_scene_unref);
    last = scene;
  }
  return n_changed;
}

START_TEST(a_noisy_still_flickers_under_half_as_much) {
  g_auto(Labeller) tracked = labeller_new();
  Labeller single = tracked;
  single.tracker = NULL;
  ck_assert_uint_lt(2 * flicker(&tracked), flicker(&single));
}
END_TEST

enum {
  SIDE = 40
};

/* Class 1 from column @left up to @right, on class 0. */
static HgmScene *stripe(guint left, guint right) {
  guint8 map[SIDE][SIDE] = {{0}};
  for (guint y = 0; y < SIDE; y++)
    memset(&map[y][left], 1, right - left);
  g_autoptr(HgmClasses) classes = scenes_classes();
  return scene_of_map(&(HgmGeometry){SIDE, SIDE, 0, SIDE, SIDE}, classes, map[0]);
}

/* The stripe grows from 10..20 to 9..23, on a picture that was 0x404040. */
static const struct {
  guint32 colour;
  gint16 motion;
  float score; /* of either label */
  guint left, right;
} holdings[] = {{0x606060, 0, 0.05F, 10, 22},
                {0xe0e0e0, 0, 0.05F, 9, 23},
                {0x606060, -3, 0.05F, 10, 23},
                {0x606060, 0, 0.01F, 9, 23}};

START_TEST(a_border_is_held_unless_the_picture_or_the_scores_say_otherwise) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmScene) last = stripe(10, 20);
  g_autoptr(HgmScene) now = stripe(9, 23);
  g_autoptr(HgmScene) expected = stripe(holdings[_i].left, holdings[_i].right);
  last->image = image_of_colour(SIDE, SIDE, 0x404040);
  now->image = image_of_colour(SIDE, SIDE, holdings[_i].colour);
  g_clear_pointer(&now->hierarchy, hgm_hierarchy_unref);
  now->hierarchy = hgm_hierarchy_new(now->image, (const guint32[SIDE * SIDE]){0}, 1, workspace);
  now->links = g_atomic_rc_box_alloc0(sizeof *now->links + sizeof now->links->to[0]);
  now->links->to[0].x = holdings[_i].motion;
  g_clear_pointer(&now->scores, hgm_matrix_unref);
  now->scores = hgm_matrix_new(1, hgm_classes_get_count(now->classes));
  for (guint c = 0; c < now->scores->n_columns; c++)
    now->scores->values[c] = holdings[_i].score;
  hgm_hold_borders(last, now, now->labelling->map, workspace);
  ck_assert_mem_eq(now->labelling->map + 2 * SIDE, expected->labelling->map + 2 * SIDE,
                   SIDE * (SIDE - 4));
}
END_TEST

START_TEST(objects_are_the_connected_areas_of_the_map) {
  HgmRandom random = hgm_random_stream(4, _i);
  guint8 map[SIDE * SIDE], canvas[SIDE * SIDE] = {0};
  for (guint i = 0; i < SIDE * SIDE; i++)
    map[i] = i < SIDE || hgm_random_chance(&random, 0.2F)
                 ? hgm_random_below(&random, 3)
                 : map[i - (hgm_random_chance(&random, 0.5F) ? 1 : SIDE)];
  g_autoptr(HgmClasses) classes = scenes_classes();
  g_autoptr(HgmScene) scene = scene_of_map(&(HgmGeometry){SIDE, SIDE, 0, SIDE, SIDE}, classes, map);
  const HgmBlob *blob = scene->labelling->blobs;
  for (guint i = 0; i < SIDE * SIDE; i++) {
    guint8 own[SIDE * SIDE] = {0};
    HgmBlob found = {.left = SIDE, .top = i / SIDE, .first_x = i % SIDE, .label = map[i]};
    if (hgm_blob_paint(scene, &found, 1, canvas) < 24)
      continue;
    found.area = hgm_blob_paint(scene, &found, 1, own);
    double confidence = 0;
    for (guint k = 0; k < SIDE * SIDE; k++) {
      found.left = own[k] ? MIN(found.left, k % SIDE) : found.left;
      found.right = own[k] ? MAX(found.right, k % SIDE + 1) : found.right;
      found.bottom = own[k] ? k / SIDE + 1 : found.bottom;
      confidence += own[k] * scene->labelling->confidences[scene->hierarchy->ids[k]];
    }
    ck_assert_uint_eq(blob->area, found.area);
    ck_assert_mem_eq(&blob->left, &found.left, 11);
    ck_assert_double_eq_tol(blob->confidence, confidence / found.area, 1e-5);
    blob++;
  }
  ck_assert_uint_eq(blob - scene->labelling->blobs, scene->labelling->n_blobs);
}
END_TEST

/* The id of the stripe, in a picture that moves a pixel to the right and has no matches. */
static guint32 stripe_id(HgmObjectMemory *memory, guint left, guint right) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmScene) scene = stripe(left, right);
  const guint n = scene->hierarchy->first_region[1];
  g_autofree HgmLinks *links = g_malloc0(sizeof *links + n * sizeof *links->to);
  for (; links->n_regions < n; links->n_regions++) {
    links->to[links->n_regions].region = HGM_NO_REGION;
    links->to[links->n_regions].x = -1;
  }
  g_clear_pointer(&scene->labelling->blobs, g_free);
  scene->labelling->n_blobs = 0;
  hgm_find_objects(memory, scene->hierarchy, memory->known ? links : NULL, scene->labelling,
                   workspace);
  return left < right ? scene->labelling->blobs[1].id : 0;
}

START_TEST(a_hidden_object_is_looked_for_where_it_has_moved_to) {
  HgmObjectMemory memory = {0};
  const guint32 id = stripe_id(&memory, 2, 5);
  for (guint i = 1; i < 25; i++)
    stripe_id(&memory, 0, 0);
  ck_assert_int_eq(stripe_id(&memory, _i ? 27 : 2, _i ? 30 : 5) == id, _i);
  hgm_object_memory_clear(&memory);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, matching_is_a_local_minimum_and_mostly_the_least);
  tcase_add_loop_test(tests, links_follow_a_pan, 0, 4);
  tcase_add_loop_test(tests, nothing_carries_over_a_cut_but_a_change_of_exposure_is_none, 0, 6);
  tcase_add_test(tests, a_noisy_still_flickers_under_half_as_much);
  tcase_add_loop_test(tests, a_border_is_held_unless_the_picture_or_the_scores_say_otherwise, 0,
                      G_N_ELEMENTS(holdings));
  tcase_add_loop_test(tests, objects_are_the_connected_areas_of_the_map, 0, 5);
  tcase_add_loop_test(tests, a_hidden_object_is_looked_for_where_it_has_moved_to, 0, 2);
}
