/* SPDX-License-Identifier: MIT */

/* Models: changed while playing, shared, and side by side. */

#include <glib/gstdio.h>

#include "elements/frames.h"
#include "model/model-file.h"
#include "render/street.h"

static guint count_classes(const HgmScene *scene) {
  return hgm_classes_get_count(hgm_scene_get_classes(scene));
}

GST_START_TEST(a_new_model_applies_from_the_next_frame) {
  g_autoptr(GstHarness) harness = harness_new("hgmlabel name=label model=drawn interval=9", SMALL);
  g_autoptr(HgmScene) before = label(harness, street_frame(SMALL, 0));
  g_object_set(child(harness->element, "label"), "model", "sky", NULL);
  g_autoptr(HgmScene) after = label(harness, street_frame(SMALL, 1));
  ck_assert_uint_eq(count_classes(before), HGM_STREET_N_CLASSES);
  ck_assert_uint_eq(count_classes(after), 2);
  ck_assert_uint_eq(after->links->previous, 0);
  guint n_classes;
  g_autofree double *street = hgm_scene_get_shares(before, &n_classes);
  g_autofree double *sky = hgm_scene_get_shares(after, &n_classes);
  g_assert_cmpfloat_with_epsilon(sky[1], street[HGM_STREET_SKY], 0.05);
}
GST_END_TEST

/* Saves the model @name, or only its first @size bytes if that is not 0. */
static void save_model(const char *name, gsize size, const char *path) {
  g_autoptr(HgmModel) model = hgm_model_open(name, NULL);
  g_autoptr(GBytes) bytes = hgm_model_to_bytes(model);
  ck_assert(g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                size ? size : g_bytes_get_size(bytes), NULL));
}

static char *temporary_file(void) {
  char *path;
  g_close(g_file_open_tmp("hgm-XXXXXX.hgm", &path, NULL), NULL);
  return path;
}

GST_START_TEST(a_damaged_model_is_refused_and_the_old_one_runs_on) {
  g_autofree char *path = temporary_file();
  save_model("sky", 1000, path);
  g_autoptr(GstHarness) harness = harness_new("hgmlabel name=label model=drawn", SMALL);
  g_autoptr(HgmScene) before = label(harness, street_frame(SMALL, 0));
  g_object_set(child(harness->element, "label"), "model", path, NULL);
  g_unlink(path);
  assert_message(harness->element, GST_MESSAGE_WARNING, path);

  g_autoptr(HgmScene) after = label(harness, street_frame(SMALL, 1));
  ck_assert_uint_eq(after->links->previous, before->serial);
  g_autofree char *name = NULL;
  g_object_get(child(harness->element, "label"), "model", &name, NULL);
  ck_assert_str_eq(name, "drawn");
}
GST_END_TEST

GST_START_TEST(setting_the_same_path_reads_the_file_again) {
  g_autofree char *path = temporary_file();
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), SMALL);
  for (guint i = 0; i < 2; i++) {
    save_model(i ? "drawn" : "sky", 0, path);
    g_object_set(child(harness->element, "segment"), "model", path, NULL);
    g_autoptr(HgmScene) scene = label(harness, street_frame(SMALL, i));
    ck_assert_uint_eq(count_classes(scene), i ? HGM_STREET_N_CLASSES : 2);
  }
  g_unlink(path);
}
GST_END_TEST

GST_START_TEST(an_unknown_solver_is_refused_while_playing) {
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), SMALL);
  g_object_set(child(harness->element, "infer"), "solver", "magic", NULL);
  assert_message(harness->element, GST_MESSAGE_WARNING, "keeping the old solver");
  g_autoptr(HgmScene) scene = label(harness, street_frame(SMALL, 0));
  g_assert_cmpfloat(accuracy(scene, 0), >, 0.8);
}
GST_END_TEST

GST_START_TEST(elements_share_one_copy_of_a_model) {
  g_autoptr(GstHarness) a = harness_new("hgmsegment model=drawn", SMALL);
  g_autoptr(GstHarness) b = harness_new("hgmlabel model=drawn", SMALL);
  g_autoptr(HgmScene) from_a = label(a, street_frame(SMALL, 0));
  g_autoptr(HgmScene) from_b = label(b, street_frame(SMALL, 0));
  ck_assert(from_a->model == from_b->model);
}
GST_END_TEST

static GstBuffer *pull(GstElement *pipeline, const char *sink) {
  g_autoptr(GstSample) sample = NULL;
  g_signal_emit_by_name(child(pipeline, sink), "pull-sample", &sample);
  return gst_buffer_ref(gst_sample_get_buffer(sample));
}

GST_START_TEST(branches_after_a_tee_do_not_disturb_each_other) {
  g_autoptr(GstElement) pipeline = pipeline_new(
      "appsrc name=source format=time caps=\"" SMALL "\" ! tee name=t "
      "t. ! queue ! hgmlabel model=drawn ! hgmoverlay ! appsink name=street sync=false "
      "t. ! queue ! hgmlabel model=sky ! hgmoverlay ! appsink name=sky sync=false "
      "t. ! queue ! appsink name=plain sync=false");
  g_autoptr(GstHarness) street_alone = harness_new("hgmlabel model=drawn", SMALL);
  g_autoptr(GstHarness) sky_alone = harness_new("hgmlabel model=sky", SMALL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) in = street_frame(SMALL, i), original = gst_buffer_copy_deep(in);
    GstFlowReturn flow;
    g_signal_emit_by_name(child(pipeline, "source"), "push-buffer", in, &flow);
    g_autoptr(GstBuffer) street = pull(pipeline, "street"), sky = pull(pipeline, "sky");
    g_autoptr(GstBuffer) plain = pull(pipeline, "plain");

    g_autoptr(HgmScene) street_wanted = label(street_alone, gst_buffer_ref(original));
    g_autoptr(HgmScene) sky_wanted = label(sky_alone, gst_buffer_ref(original));
    g_assert_cmpfloat(agreement(gst_buffer_get_hgm_scene(street), street_wanted), ==, 1);
    g_assert_cmpfloat(agreement(gst_buffer_get_hgm_scene(sky), sky_wanted), ==, 1);
    ck_assert(!gst_buffer_get_hgm_meta(plain));
    g_autofree gpointer pixels = NULL;
    gsize size;
    gst_buffer_extract_dup(original, 0, G_MAXSIZE, &pixels, &size);
    ck_assert_int_eq(gst_buffer_memcmp(plain, 0, pixels, size), 0);
    ck_assert_int_ne(gst_buffer_memcmp(sky, 0, pixels, size), 0);
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_new_model_applies_from_the_next_frame);
  tcase_add_test(tests, a_damaged_model_is_refused_and_the_old_one_runs_on);
  tcase_add_test(tests, setting_the_same_path_reads_the_file_again);
  tcase_add_test(tests, an_unknown_solver_is_refused_while_playing);
  tcase_add_test(tests, elements_share_one_copy_of_a_model);
  tcase_add_test(tests, branches_after_a_tee_do_not_disturb_each_other);
}
