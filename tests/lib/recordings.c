/* SPDX-License-Identifier: MIT */

#include <math.h>
#include <zlib.h>

#include "base/classes.h"
#include "base/random.h"
#include "hgm/error.h"
#include "record/json-lines.h"
#include "record/packing.h"
#include "record/recorder.h"
#include "record/recording.h"
#include "render/overlay.h"
#include "support/check-main.h"
#include "support/scenes.h"

#define HEADER_SIZE 12
#define HEAD_SIZE 288

static HgmScene *street_scene(guint frame) {
  return scene_of_street(&(HgmStreetView){5, frame, 320, 180}, 96, 54);
}

/* Frame i has the time 10 i, and the fingerprint i. */
static GString *record(guint n_frames, gboolean regions) {
  g_autoptr(HgmRecorder) recorder = hgm_recorder_new();
  GString *bytes = g_string_new(NULL);
  hgm_recorder_append_header(bytes);
  for (guint i = 0; i < n_frames; i++) {
    g_autoptr(HgmScene) scene = street_scene(i);
    const HgmRecordHead head = {{10 * i, i ? 1000 + (gint64)i : HGM_NO_TIME, i % 2}, {{{i}}}};
    hgm_recorder_append(recorder, bytes, &head, scene, regions);
  }
  return bytes;
}

static HgmRecording *open_bytes(const GString *bytes, gsize size, GError **error) {
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(bytes->str, size, NULL);
  return hgm_recording_open(stream, TRUE, error);
}

static char *as_json(const HgmScene *scene) {
  GString *text = g_string_new(NULL);
  hgm_json_append_line(text, scene, &(HgmJsonLine){0});
  return g_string_free(text, FALSE);
}

static void assert_same_regions(const HgmScene *a, const HgmScene *b) {
  const HgmHierarchy *g = a->hierarchy, *h = b->hierarchy;
  const guint n = hgm_hierarchy_size(h);
  ck_assert_mem_eq(g->first_region, h->first_region, sizeof h->first_region);
  ck_assert_mem_eq(g->first_border, h->first_border, sizeof h->first_border);
  ck_assert_mem_eq(g->ids, h->ids, sizeof *h->ids * h->width * h->height);
  ck_assert_mem_eq(g->regions, h->regions, n * sizeof *h->regions);
  ck_assert_mem_eq(g->borders, h->borders, h->first_border[h->n_levels] * sizeof *h->borders);
  ck_assert_mem_eq(a->labelling->labels, b->labelling->labels, n);
  ck_assert_mem_eq(a->labelling->confidences, b->labelling->confidences, n * sizeof(float));
}

START_TEST(scenes_come_back_as_they_were) {
  g_autoptr(GString) bytes = record(3, _i);
  g_autoptr(HgmRecording) recording = open_bytes(bytes, bytes->len, NULL);
  ck_assert_uint_eq(hgm_recording_length(recording), 3);
  for (guint i = 3; i-- > 0;) {
    HgmRecordHead head;
    ck_assert(hgm_recording_read_head(recording, i, &head, NULL));
    ck_assert_int_eq(head.moment.time, 10 * i);
    ck_assert_int_eq(head.moment.utc, i ? 1000 + (gint64)i : HGM_NO_TIME);
    ck_assert_int_eq(head.moment.reused, i % 2);
    ck_assert_uint_eq(head.fingerprint.cells[0][0], i);

    g_autoptr(HgmScene) live = street_scene(i);
    g_autoptr(HgmScene) read = hgm_recording_read_scene(recording, i, NULL);
    g_autofree char *expected = as_json(live);
    g_autofree char *found = as_json(read);
    ck_assert(strcmp(found, expected) == 0);
    ck_assert(hgm_classes_equal(read->classes, live->classes));
    ck_assert_mem_eq(&read->geometry, &live->geometry, sizeof live->geometry);
    ck_assert_mem_eq(read->labelling->map, live->labelling->map, 96 * 54);
    if (_i)
      assert_same_regions(read, live);
    else
      ck_assert_ptr_null(read->hierarchy);
  }
}
END_TEST

START_TEST(a_file_cut_anywhere_has_its_whole_frames) {
  g_autoptr(GString) one = record(1, FALSE);
  g_autoptr(GString) two = record(2, FALSE);
  for (gsize size = 0; size < two->len; size += 7) {
    g_autoptr(GError) error = NULL;
    g_autoptr(HgmRecording) recording = open_bytes(two, size, &error);
    ck_assert_int_eq(error != NULL, size < one->len);
    ck_assert(error ||
              (hgm_recording_length(recording) == 1 && !hgm_recording_is_damaged(recording)));
  }
}
END_TEST

START_TEST(any_changed_byte_is_noticed) {
  g_autoptr(GString) bytes = record(1, FALSE);
  for (gsize i = 0; i < bytes->len; i++) {
    bytes->str[i] ^= 16;
    g_autoptr(GError) error = NULL;
    g_autoptr(HgmRecording) recording = open_bytes(bytes, bytes->len, &error);
    ck_assert(!recording || !hgm_recording_read_scene(recording, 0, &error));
    ck_assert(error->domain == HGM_ERROR);
    bytes->str[i] ^= 16;
  }
}
END_TEST

START_TEST(a_later_version_is_named) {
  g_autoptr(GString) bytes = record(1, FALSE);
  bytes->str[8] = 2;
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(open_bytes(bytes, bytes->len, &error));
  ck_assert_str_eq(error->message,
                   "the recording has format version 2, and this hgm reads version 1.");
}
END_TEST

/* Two frames of hgmtestsrc seed=1, labelled by a test model. Never make this file again. */
START_TEST(a_recording_of_version_1_opens) {
  g_autoptr(GFile) file =
      g_file_new_build_filename(g_getenv("HGM_STORED"), "version-1.hgmrec", NULL);
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, NULL);
  g_autoptr(HgmRecording) recording = hgm_recording_open(G_INPUT_STREAM(stream), TRUE, NULL);
  ck_assert_uint_eq(hgm_recording_length(recording), 2);
  ck_assert_int_eq(hgm_recording_time(recording, 1), 40000000);
  g_autoptr(HgmScene) scene = hgm_recording_read_scene(recording, 1, NULL);
  g_autofree char *json = as_json(scene);
  ck_assert(strstr(json, "\"width\":160,\"height\":90,\"orientation\":1,"
                         "\"shares\":{\"building\":0.28604,\"window\":0.075764,"));
  ck_assert(strstr(json, "{\"class\":\"sky\",\"id\":3,\"box\":[37,0,104,49],\"area\":3126,"
                         "\"confidence\":0.842,"));
  ck_assert_uint_eq(scene->hierarchy->n_levels, 3);
  ck_assert_uint_eq(scene->labelling->labels[scene->hierarchy->ids[80]], HGM_STREET_SKY);
}
END_TEST

/* Its body is a Zstandard frame that promises a terabyte. */
START_TEST(a_huge_record_is_refused_unread) {
  static const guint8 body[] = {0x28, 0xb5, 0x2f, 0xfd, 0xe0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0};
  guint32 head[HEAD_SIZE / 4] = {GUINT32_TO_LE(sizeof body)};
  head[70] = GUINT32_TO_LE(crc32(0, body, sizeof body));
  head[71] = GUINT32_TO_LE(crc32(0, (guint8 *)head, HEAD_SIZE - 4));
  g_autoptr(GString) bytes = record(0, FALSE);
  ck_assert_uint_eq(bytes->len, HEADER_SIZE);
  g_string_append_len(g_string_append_len(bytes, (char *)head, HEAD_SIZE), (char *)body,
                      sizeof body);
  g_autoptr(HgmRecording) recording = open_bytes(bytes, bytes->len, NULL);
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(hgm_recording_read_scene(recording, 0, &error));
  ck_assert(g_error_matches(error, HGM_ERROR, HGM_ERROR_LIMIT));
}
END_TEST

/* Spoils @scene in way number @way, and returns the part that is then wrong. */
static const char *spoil(HgmScene *scene, guint way) {
  HgmLabelling *labelling = scene->labelling;
  HgmBlob *blob = &labelling->blobs[1];
  HgmRegion *regions = scene->hierarchy->regions;
  switch (way) {
  case 0:
    return scene->geometry.frame_width = G_MAXUINT, "sizes";
  case 1:
    return scene->geometry.frame_height = 0, "sizes";
  case 2:
    return scene->geometry.orientation = 8, "sizes";
  case 3:
    return labelling->map[999] = HGM_STREET_N_CLASSES, "labels";
  case 4:
    return blob->confidence = NAN, "objects";
  case 5:
    return blob->bottom = 55, "objects";
  case 6:
    return blob->label = 200, "objects";
  case 7:
    return blob->area = G_MAXUINT32, "objects";
  case 8:
    return *blob = blob[-1], "objects";
  case 9:
    return labelling->blobs->top++, "objects";
  case 10:
    return regions[0].parent = 0, "regions";
  case 11:
    return regions[0].parent = G_MAXINT32, "regions";
  case 12:
    return labelling->labels[3] = 255, "regions";
  default:
    return labelling->confidences[3] = INFINITY, "regions";
  }
}

START_TEST(hostile_contents_are_refused) {
  g_autoptr(HgmScene) scene = street_scene(0);
  g_autofree char *expected = g_strdup_printf(
      "frame 0 of the recording is damaged: its %s make no sense.", spoil(scene, _i));
  g_autoptr(HgmRecorder) recorder = hgm_recorder_new();
  g_autoptr(GString) bytes = record(0, FALSE);
  hgm_recorder_append(recorder, bytes, &(HgmRecordHead){{0}}, scene, TRUE);
  g_autoptr(HgmRecording) recording = open_bytes(bytes, bytes->len, NULL);
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(hgm_recording_read_scene(recording, 0, &error));
  ck_assert_str_eq(error->message, expected);
}
END_TEST

START_TEST(whatever_unpacks_can_be_drawn) {
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmOverlay) overlay = hgm_overlay_new();
  g_autoptr(HgmScene) sound = scene_of_street(&(HgmStreetView){5, 0, 128, 72}, 32, 18);
  g_autoptr(GBytes) packed = hgm_scene_pack(sound, TRUE, workspace);
  static guint8 pixels[128 * 72];
  const HgmFrame frame = {HGM_FORMAT_GRAY8, 128, 72, {pixels}, {128}};
  const gsize size = g_bytes_get_size(packed);
  HgmRandom random = hgm_random_stream(1, 0);
  guint n_accepted = 0;
  for (guint trial = 0; trial < 2000; trial++) {
    guint8 *copy = g_memdup2(g_bytes_get_data(packed, NULL), size);
    copy[hgm_random_below(&random, size)] ^= 1 << hgm_random_below(&random, 8);
    g_autoptr(GBytes) changed = g_bytes_new_take(copy, size);
    g_autoptr(HgmScene) scene = hgm_scene_unpack(changed, NULL, workspace, NULL);
    if (!scene || !scene->hierarchy)
      continue;
    g_autoptr(HgmScene) fitted = hgm_scene_scale(scene, 128, 72);
    hgm_overlay_draw(overlay, fitted, &frame, &(HgmOverlayOptions){trial % 4, trial % 3, 0.5});
    g_free(as_json(scene));
    n_accepted++;
  }
  ck_assert_uint_gt(n_accepted, 100);
  ck_assert_uint_lt(n_accepted, 1500);
}
END_TEST

START_TEST(fingerprints_tell_streets_apart_but_not_sizes) {
  HgmFingerprint prints[3];
  const HgmStreetView views[] = {{_i, 0, 640, 360}, {_i, 0, 427, 240}, {_i + 1, 0, 640, 360}};
  for (guint i = 0; i < 3; i++) {
    const HgmFrame frame = frame_of_street(&views[i]);
    prints[i] = hgm_fingerprint(&frame);
    g_free(frame.planes[0]);
  }
  ck_assert(hgm_fingerprint_is_telling(&prints[0]));
  ck_assert(!hgm_fingerprint_is_telling(&(HgmFingerprint){{{0}}}));
  ck_assert_float_eq(hgm_fingerprint_distance(&prints[0], &prints[0]), 0);
  ck_assert_float_lt(hgm_fingerprint_distance(&prints[0], &prints[1]), 0.05);
  ck_assert_float_gt(hgm_fingerprint_distance(&prints[0], &prints[2]), 0.5);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, scenes_come_back_as_they_were, 0, 2);
  tcase_add_test(tests, a_file_cut_anywhere_has_its_whole_frames);
  tcase_add_test(tests, any_changed_byte_is_noticed);
  tcase_add_test(tests, a_later_version_is_named);
  tcase_add_test(tests, a_recording_of_version_1_opens);
  tcase_add_test(tests, a_huge_record_is_refused_unread);
  tcase_add_loop_test(tests, hostile_contents_are_refused, 0, 14);
  tcase_add_test(tests, whatever_unpacks_can_be_drawn);
  tcase_add_loop_test(tests, fingerprints_tell_streets_apart_but_not_sizes, 0, 8);
}
