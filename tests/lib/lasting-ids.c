/* SPDX-License-Identifier: MIT */

/* Objects of the drawn street keep their ids, with a small model that has not seen the street.
 *
 * A true object is a connected area of one true class. Its life goes on while it is much the same
 * from frame to frame, so a life ends when something hides, cuts or joins a part of it. It is seen
 * in a frame if one of our objects matches it. A life of 10 frames, seen in half of them, counts,
 * and is a success only if every sighting has one id. */

#include <stdio.h>

#include "image/blob.h"
#include "model/stages.h"
#include "support/check-main.h"
#include "support/scenes.h"

enum {
  WIDTH = 320,
  HEIGHT = 180,
  AREA = WIDTH * HEIGHT,
  LEAST_AREA = AREA / 1000,
  N_SEEDS = 5,
  N_FRAMES = 60
};

typedef struct {
  guint n_frames, n_sightings, n_changes;
  guint32 id;
} Life;

/* The objects of a scene, and which of them each pixel is in, counted from 1. */
typedef struct {
  HgmScene *scene;
  guint8 numbers[AREA];
  guint lives[256];
} Objects;

static void set_scene(Objects *objects, HgmScene *scene) {
  g_clear_pointer(&objects->scene, hgm_scene_unref);
  objects->scene = scene;
  memset(objects->numbers, 0, AREA);
  for (guint b = 0; scene && b < MIN(scene->labelling->n_blobs, 255); b++)
    hgm_blob_paint(scene, &scene->labelling->blobs[b], b + 1, objects->numbers);
}

/* The object of @others that has the class of object @b of @truth and half of their union. */
static const HgmBlob *find_match(const Objects *truth, guint b, const Objects *others) {
  const HgmBlob *blob = &truth->scene->labelling->blobs[b];
  guint shared[256] = {0};
  for (guint i = blob->top * WIDTH; i < blob->bottom * (guint)WIDTH; i++)
    shared[others->numbers[i]] += truth->numbers[i] == b + 1;
  for (guint k = 1; k < 256; k++) {
    const HgmBlob *other = shared[k] ? &others->scene->labelling->blobs[k - 1] : NULL;
    if (other && other->label == blob->label && 3 * shared[k] >= blob->area + other->area)
      return other;
  }
  return NULL;
}

static void follow(Objects *truth, const Objects *before, const Objects *found, GArray *lives) {
  for (guint b = 0; b < MIN(truth->scene->labelling->n_blobs, 255); b++) {
    const guint area = truth->scene->labelling->blobs[b].area;
    const HgmBlob *was = find_match(truth, b, before), *seen = find_match(truth, b, found);
    const gboolean goes_on =
        was && area >= LEAST_AREA && 5 * MIN(area, was->area) > 4 * MAX(area, was->area);
    truth->lives[b] = goes_on ? before->lives[was - before->scene->labelling->blobs] : lives->len;
    if (!goes_on)
      g_array_set_size(lives, lives->len + 1);
    Life *life = &g_array_index(lives, Life, truth->lives[b]);
    life->n_frames++;
    if (seen) {
      life->n_changes += life->n_sightings++ > 0 && seen->id != life->id;
      life->id = seen->id;
    }
  }
}

static void drive(HgmModel *model, guint seed, GArray *lives) {
  static Objects truths[2], found;
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmTracker) tracker = hgm_tracker_new();
  g_autoptr(HgmInferrer) inferrer = hgm_inferrer_new();
  for (guint i = 0; i < N_FRAMES; i++) {
    const HgmStreetView view = {seed, i / 30.0, WIDTH, HEIGHT};
    const HgmFrame frame = frame_of_street(&view);
    set_scene(&found, hgm_label_frame(model, &frame, AREA, &HGM_INFER_DEFAULTS, tracker, inferrer,
                                      workspace, NULL));
    g_free(frame.planes[0]);
    set_scene(&truths[i % 2], scene_of_street(&view, WIDTH, HEIGHT));
    follow(&truths[i % 2], &truths[1 - i % 2], &found, lives);
  }
  set_scene(&truths[0], NULL);
  set_scene(&truths[1], NULL);
  set_scene(&found, NULL);
}

START_TEST(nineteen_objects_in_twenty_keep_their_id) {
  g_autoptr(HgmModel) model = hgm_model_open("drawn", NULL);
  g_autoptr(GArray) lives = g_array_new(FALSE, TRUE, sizeof(Life));
  for (guint seed = 1; seed <= N_SEEDS; seed++)
    drive(model, seed, lives);
  guint n_counted = 0, n_kept = 0;
  for (guint i = 0; i < lives->len; i++) {
    const Life *life = &g_array_index(lives, Life, i);
    const gboolean counts = life->n_frames >= 10 && 2 * life->n_sightings >= life->n_frames;
    n_counted += counts;
    n_kept += counts && life->n_changes == 0;
  }
  printf("%u of %u objects kept their id\n", n_kept, n_counted);
  ck_assert_uint_gt(n_counted, 150);
  ck_assert_uint_ge(100 * n_kept, 95 * n_counted);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, nineteen_objects_in_twenty_keep_their_id);
}
