/* SPDX-License-Identifier: MIT */

/* Labelling a video, a stream or a camera:
 *
 *   uridecodebin ─ videoflip ─ hgmlabel ─ (masks, JSON) ─ hgmoverlay ─ encoder
 *                └ audio ───────────────────────────────────────────────┘
 */

#include "base/files.h"
#include "tools/colour-range.h"
#include "tools/command.h"
#include "tools/encoder.h"
#include "tools/interrupt.h"
#include "tools/label.h"
#include "tools/options.h"
#include "tools/pipeline.h"
#include "tools/progress.h"
#include "tools/tap.h"

#define POLL_INTERVAL (100 * GST_MSECOND)
#define PATIENCE 20 /* polls without a frame, after the source has failed */
#define MAX_SHORTFALL (2 * GST_SECOND)

typedef struct {
  Job *job;
  GstElement *pipeline, *source, *input;
  Encoder *encoder;    /* or NULL */
  GAsyncQueue *inputs; /* the pads that the source feeds, the video's last */
  gint has_video;
  Tap tap;
} Video;

static void video_clear(Video *video) {
  g_clear_pointer(&video->pipeline, pipeline_free);
  g_clear_pointer(&video->encoder, encoder_free);
  g_async_queue_unref(video->inputs);
  tap_clear(&video->tap);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Video, video_clear)

static gboolean is_kind(const GstCaps *caps, const char *prefix) {
  return gst_caps_get_size(caps) > 0 &&
         g_str_has_prefix(gst_structure_get_name(gst_caps_get_structure(caps, 0)), prefix);
}

/* Audio is decoded only for a file that cannot take it as it is. Some "audio" is a container. */
static gboolean should_decode(GstElement *source, GstPad *pad, GstCaps *caps, Video *video) {
  if (!is_kind(caps, "audio/") || !gst_structure_has_field(gst_caps_get_structure(caps, 0), "rate"))
    return TRUE;
  return video->encoder && !(gst_caps_is_fixed(caps) && encoder_copies_audio(video->encoder, caps));
}

static void on_stream(GstElement *source, GstPad *pad, Video *video) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  if (!caps)
    caps = gst_pad_query_caps(pad, NULL);
  GstElement *input = NULL;
  if (is_kind(caps, "video/x-raw") &&
      g_atomic_int_compare_and_exchange(&video->has_video, FALSE, TRUE))
    input = video->input;
  else if (is_kind(caps, "audio/") && video->encoder &&
           !(input = encoder_add_audio(video->encoder, caps)))
    note("%s: an audio track is left out: %s cannot take it.", video->job->input,
         video->job->output);
  if (!input)
    return;
  GstPad *sink = gst_element_get_static_pad(input, "sink");
  gst_pad_link(pad, sink);
  if (input != video->input)
    g_async_queue_push_front(video->inputs, sink);
  else
    g_async_queue_push(video->inputs, sink);
}

static void on_last_stream(GstElement *source, Video *video) {
  g_autoptr(GError) error = g_error_new(HGM_ERROR, HGM_ERROR_INVALID,
                                        "it has no video that the installed plugins can decode.");
  if (!g_atomic_int_get(&video->has_video))
    pipeline_post_error(source, error);
}

static gboolean add_source(Video *video, const char *uri, GError **error) {
  /* The pipeline does not wait for it, so an early error cannot leave the rest paused. */
  if (!(video->source = pipeline_add(video->pipeline, "uridecodebin async-handling=true", error)))
    return FALSE;
  g_object_set(video->source, "uri", uri, NULL);
  g_signal_connect(video->source, "autoplug-continue", G_CALLBACK(should_decode), video);
  g_signal_connect(video->source, "pad-added", G_CALLBACK(on_stream), video);
  g_signal_connect(video->source, "no-more-pads", G_CALLBACK(on_last_stream), video);
  return TRUE;
}

static gboolean add_labeller(Video *video, GError **error) {
  video->input = pipeline_add(video->pipeline,
                              "videoconvert ! videoflip video-direction=auto ! videoconvert ! "
                              "hgmlabel name=label ! queue max-size-buffers=1",
                              error);
  if (!video->input)
    return FALSE;
  keep_colour_range(video->source, video->input);
  g_autoptr(GstElement) labeller = gst_bin_get_by_name(GST_BIN(video->input), "label");
  g_object_set(labeller, "model", settings.model, "analysis-size", settings.size, "structure",
               settings.infer.structure, "solver", settings.infer.solver, "track",
               video->job->track, NULL);
  if (settings.n_threads)
    g_object_set(labeller, "n-threads", settings.n_threads, NULL);
  return TRUE;
}

static gboolean add_outputs(Video *video, GError **error) {
  const char *output = video->job->output;
  if (output && !(video->encoder = encoder_new(output, video->pipeline, error)))
    return FALSE;
  GstElement *next =
      pipeline_add(video->pipeline, output ? "hgmoverlay" : "fakesink async=false", error);
  if (!next)
    return FALSE;
  gst_element_link_many(video->input, next, output ? encoder_video_input(video->encoder) : NULL,
                        NULL);
  tap_attach(&video->tap, video->job, next);
  return TRUE;
}

/* The end goes in behind the source, which may have stalled or failed. */
static void end_streams(const Video *video) {
  if (video->encoder)
    encoder_cut_short(video->encoder);
  for (GstPad *pad; (pad = g_async_queue_try_pop(video->inputs)); gst_object_unref(pad))
    gst_pad_send_event(pad, gst_event_new_eos());
}

static void show_progress(const Video *video) {
  const gint n_frames = g_atomic_int_get(&video->tap.n_frames);
  gint64 position = 0, duration = 0;
  if (n_frames == 0)
    return;
  gst_element_query_position(video->tap.element, GST_FORMAT_TIME, &position);
  gst_element_query_duration(video->tap.element, GST_FORMAT_TIME, &duration);
  const double total = position > 0 && duration > 0 ? (double)n_frames * duration / position : 0;
  progress_show("labelling frames", n_frames, (guint)MIN(total, G_MAXINT), NULL);
}

static gboolean comes_from(GstMessage *message, const char *factory_name) {
  GstObject *origin = GST_MESSAGE_SRC(message);
  GstElementFactory *factory =
      GST_IS_ELEMENT(origin) ? gst_element_get_factory(GST_ELEMENT(origin)) : NULL;
  return factory && g_str_equal(GST_OBJECT_NAME(factory), factory_name);
}

static gboolean explain(const Video *video, GstMessage *message, GError **error) {
  GstObject *origin = GST_MESSAGE_SRC(message);
  if (origin == GST_OBJECT(video->tap.element)) {
    gst_message_parse_error(message, error, NULL);
    return FALSE;
  }
  if (video->encoder && encoder_owns(video->encoder, origin))
    return pipeline_fail(message, video->job->output, error);
  if (g_atomic_int_get(&video->has_video) ||
      !(comes_from(message, "qtdemux") || comes_from(message, "typefind")))
    return pipeline_fail(message, video->job->input, error);
  g_set_error_literal(
      error, HGM_ERROR, HGM_ERROR_INVALID,
      comes_from(message, "qtdemux")
          ? "the MP4 file has no index (moov), so it was cut short or is still being written."
          : "not a video, or not one that the installed plugins know.");
  return hgm_blame_file(error, video->job->input);
}

static gboolean is_playing(const Video *video) {
  GstState state;
  gst_element_get_state(video->pipeline, &state, NULL, 0);
  return state == GST_STATE_PLAYING;
}

/* Returns whether the streams reached their end. After an error in the source, the frames that are
 * on their way are still labelled. */
static gboolean play(Video *video, GError **error) {
  for (gint n_idle = 0, n_seen = 0;;) {
    g_autoptr(GstMessage) message = pipeline_wait(video->pipeline, POLL_INTERVAL);
    if (message && GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
      return TRUE;
    if (message && !*error)
      explain(video, message, error);
    if (message &&
        !(g_atomic_int_get(&video->has_video) &&
          gst_object_has_as_ancestor(GST_MESSAGE_SRC(message), GST_OBJECT(video->source))))
      return FALSE;

    const gint n_frames = g_atomic_int_get(&video->tap.n_frames);
    n_idle = *error && n_frames == n_seen ? n_idle + 1 : 0;
    n_seen = n_frames;
    const gboolean ending = interrupted() || n_idle > PATIENCE;
    if (ending && (n_frames == 0 || !is_playing(video)))
      return FALSE;
    if (ending)
      end_streams(video);
    show_progress(video);
  }
}

/* A demuxer meets the end of a file that was cut as it would any other. */
static void check_length(const Video *video) {
  gint64 duration = 0;
  gst_element_query_duration(video->tap.element, GST_FORMAT_TIME, &duration);
  if (video->tap.n_frames > 1 && video->tap.reached > 0 &&
      duration - video->tap.reached > MIN(duration / 5, MAX_SHORTFALL))
    note("%s: the video ends after %.1f of %.1f s, so the file may be cut short.",
         video->job->input, (double)video->tap.reached / GST_SECOND, (double)duration / GST_SECOND);
}

static gboolean sum_up(const Video *video, double seconds, GError **error) {
  const guint count = video->job->n_labelled;
  g_autofree char *time = format_duration(seconds);
  if (count > 0)
    note("labelled %u frame%s in %s, %.0f a second.", count, plural(count), time, count / seconds);
  if (*error)
    return FALSE;
  if (interrupted() && (!video->tap.live || count == 0))
    return hgm_fail(error, HGM_ERROR_INVALID, "interrupted before the end of %s.",
                    video->job->input);
  return count > 0 || hgm_fail(error, HGM_ERROR_INVALID, "%s: no frame of it could be decoded.",
                               video->job->input);
}

gboolean video_label(Job *job, const char *uri, GError **error) {
  g_auto(Video) video = {job, pipeline_new(error),
                         .inputs = g_async_queue_new_full(gst_object_unref)};
  if (!video.pipeline || !add_source(&video, uri, error) || !add_labeller(&video, error) ||
      !add_outputs(&video, error))
    return FALSE;

  g_autoptr(GTimer) timer = g_timer_new();
  if (gst_element_set_state(video.pipeline, GST_STATE_PAUSED) == GST_STATE_CHANGE_NO_PREROLL)
    video.tap.live = TRUE;
  gst_element_set_state(video.pipeline, GST_STATE_PLAYING);
  const gboolean ended = play(&video, error), whole = ended && !*error && !interrupted();
  if (whole)
    check_length(&video);
  gst_element_set_state(video.pipeline, GST_STATE_NULL);
  job->n_labelled = ended ? video.tap.n_frames : 0;
  if (job->n_labelled > 0 && video.encoder) {
    GError *problem = NULL;
    encoder_finish(video.encoder, &problem);
    gather_problem(error, problem);
  }
  if (job->n_labelled > 0 && job->masks && whole)
    masks_drop_frames(job->masks, job->n_labelled);
  return sum_up(&video, g_timer_elapsed(timer, NULL), error);
}
