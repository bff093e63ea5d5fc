/* SPDX-License-Identifier: MIT */

/* Frames of every kind: an encoding that keeps the picture keeps its labels, and the rest get valid
 * ones. */

#include "elements/frames.h"

#define PLAIN VIDEO(BGRx, 640, 360)
#define AS(format) VIDEO(format, 640, 360)
#define LEAST_AGREEMENT 0.92

static HgmScene *label_one(const char *caps, GstBuffer *frame) {
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), caps);
  return label(harness, frame);
}

static void assert_agrees(const char *caps, GstBuffer *frame) {
  g_autoptr(HgmScene) plain = label_one(PLAIN, street_frame(PLAIN, 0));
  g_autoptr(HgmScene) scene = label_one(caps, frame);
  const double share = agreement(plain, scene);
  ck_assert_msg(share >= LEAST_AGREEMENT, "only %f agree in %s", share, caps);
}

static const char *const faithful[] = {
    AS(I420),
    AS(YV12),
    AS(NV12),
    AS(NV21),
    AS(Y42B),
    AS(Y444),
    AS(YUY2),
    AS(UYVY),
    AS(I420_10LE),
    AS(P010_10LE),
    AS(RGBx),
    AS(xRGB),
    AS(xBGR),
    AS(BGRA),
    AS(RGBA),
    AS(ARGB),
    AS(ABGR),
    AS(RGB),
    AS(BGR),
    AS(I420) ",colorimetry=bt709",
    AS(I420) ",colorimetry=1:4:0:0", /* full range, BT.601 */
    AS(NV12) ",colorimetry=1:3:0:0", /* full range, BT.709 */
    AS(I420) ",interlace-mode=interleaved",
    VIDEO(I420, 641, 361),
    VIDEO(NV12, 641, 361),
    VIDEO(YUY2, 641, 361),
    VIDEO(RGB, 641, 361),
    VIDEO(I420, 480, 360) ",pixel-aspect-ratio=4/3",
    VIDEO(NV12, 3840, 2160),
};

GST_START_TEST(an_encoding_keeps_the_labels) {
  assert_agrees(faithful[__i__], street_frame(faithful[__i__], 0));
}
GST_END_TEST

GST_START_TEST(full_range_counts_without_a_matrix) {
  const char *named = AS(I420) ",colorimetry=1:4:0:0";
  g_autoptr(HgmScene) wanted = label_one(named, street_frame(named, 0));
  g_autoptr(HgmScene) scene = label_one(AS(I420) ",colorimetry=1:0:0:0", street_frame(named, 0));
  g_assert_cmpfloat(agreement(scene, wanted), ==, 1);
}
GST_END_TEST

GST_START_TEST(padded_rows_change_nothing) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(AS(NV12));
  GstVideoInfo tight;
  ck_assert(gst_video_info_from_caps(&tight, caps));
  GstVideoInfo padded = tight;
  ck_assert(gst_video_info_align(
      &padded, &(GstVideoAlignment){.padding_top = 4, .padding_left = 6, .padding_right = 50}));
  g_autoptr(GstBuffer) source = street_frame(AS(NV12), 0);
  GstBuffer *frame = gst_buffer_new_allocate(NULL, padded.size, NULL);
  gst_buffer_memset(frame, 0, 255, padded.size);
  gst_buffer_add_video_meta_full(frame, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 640, 360,
                                 2, padded.offset, padded.stride);
  GstVideoFrame from, to;
  ck_assert(gst_video_frame_map(&from, &tight, source, GST_MAP_READ));
  ck_assert(gst_video_frame_map(&to, &padded, frame, GST_MAP_WRITE));
  ck_assert(gst_video_frame_copy(&to, &from));
  gst_video_frame_unmap(&from);
  gst_video_frame_unmap(&to);

  g_autoptr(HgmScene) wanted = label_one(AS(NV12), gst_buffer_ref(source));
  g_autoptr(HgmScene) scene = label_one(AS(NV12), frame);
  g_assert_cmpfloat(agreement(scene, wanted), ==, 1);
}
GST_END_TEST

static const struct {
  const char *pattern, *caps;
} unusual[] = {
    {"black", AS(I420)},
    {"white", AS(I420)},
    {"snow", AS(I420)},
    {"smpte", AS(GRAY8)},
    {"smpte", AS(P010_10LE) ",colorimetry=bt2100-hlg"},
    {"smpte", AS(I420_10LE) ",colorimetry=bt2100-pq"},
    {"smpte", VIDEO(I420, 1080, 1920)},
    {"smpte", VIDEO(I420, 7680, 4320)},
    {"smpte", VIDEO(I420, 16, 16)},
    {"smpte", VIDEO(NV12, 1, 1)},
    {"smpte", VIDEO(RGB, 32768, 2)},
    {"smpte", VIDEO(YUY2, 3, 32768)},
};

GST_START_TEST(any_frame_gets_valid_labels) {
  g_autofree char *line =
      g_strdup_printf("videotestsrc num-buffers=2 pattern=%s ! %s ! hgmlabel model=drawn",
                      unusual[__i__].pattern, unusual[__i__].caps);
  g_autoptr(GstHarness) harness = harness_new(line, NULL);
  gst_harness_play(harness);
  for (guint i = 0; i < 2; i++) {
    g_autoptr(GstBuffer) frame = gst_harness_pull(harness);
    guint n_classes;
    g_autofree double *shares = hgm_scene_get_shares(gst_buffer_get_hgm_scene(frame), &n_classes);
    double sum = 0;
    while (n_classes-- > 0)
      sum += shares[n_classes];
    g_assert_cmpfloat_with_epsilon(sum, 1, 1e-9);
  }
}
GST_END_TEST

GST_START_TEST(a_frame_past_the_limit_is_not_negotiated) {
  g_autoptr(GstElement) labeller = gst_element_factory_make("hgmlabel", NULL);
  g_autoptr(GstPad) sink = gst_element_get_static_pad(labeller, "sink");
  g_autoptr(GstCaps) largest = gst_caps_from_string(VIDEO(GRAY8, 32768, 16));
  g_autoptr(GstCaps) too_large = gst_caps_from_string(VIDEO(GRAY8, 32769, 16));
  ck_assert(gst_pad_query_accept_caps(sink, largest));
  ck_assert(!gst_pad_query_accept_caps(sink, too_large));
}
GST_END_TEST

GST_START_TEST(a_buffer_that_is_too_short_is_an_error) {
  g_autoptr(GstHarness) harness = harness_new(STAGES(""), SMALL);
  ck_assert_int_eq(gst_harness_push(harness, gst_harness_create_buffer(harness, 100)),
                   GST_FLOW_ERROR);
  assert_message(harness->element, GST_MESSAGE_ERROR, "a buffer of 100 bytes");
}
GST_END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, an_encoding_keeps_the_labels, 0, G_N_ELEMENTS(faithful));
  tcase_add_test(tests, full_range_counts_without_a_matrix);
  tcase_add_test(tests, padded_rows_change_nothing);
  tcase_add_loop_test(tests, any_frame_gets_valid_labels, 0, G_N_ELEMENTS(unusual));
  tcase_add_test(tests, a_frame_past_the_limit_is_not_negotiated);
  tcase_add_test(tests, a_buffer_that_is_too_short_is_an_error);
}
