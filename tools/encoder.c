/* SPDX-License-Identifier: MIT */

#include "tools/encoder.h"

#include <gst/video/video.h>
#include <string.h>

#include "base/draft.h"
#include "base/files.h"
#include "tools/command.h"
#include "tools/pipeline.h"

#define MIN_SIDE 16
#define MIN_STEP (GST_MSECOND / 2)
#define USUAL_DURATION (GST_SECOND / 25)

/* The demuxer is held back by the video, so this stays short. With a limit it could fill while the
 * muxer waits for the encoder's first frame. */
#define AUDIO_QUEUE "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0"

static const struct {
  const char *extension, *muxer;
} CONTAINERS[] = {
    {"mp4", "mp4mux"},      {"m4v", "mp4mux"},   {"mov", "qtmux"},
    {"mkv", "matroskamux"}, {"ts", "mpegtsmux"},
};

/* Best first. */
static const char *const VIDEO_ENCODERS[] = {
    ("x264enc speed-preset=veryfast pass=qual quantizer=21 vbv-buf-capacity=0 "
     "option-string=bframes=0"),
    "openh264enc rate-control=off qp-min=24 qp-max=24",
    "vah264enc",
    "nvh264enc",
    "v4l2h264enc",
    "vaapih264enc",
    NULL,
};
static const char *const AUDIO_ENCODERS[] = {"avenc_aac", "fdkaacenc", "voaacenc", "opusenc", NULL};

struct Encoder {
  HgmDraft *draft;
  GstElement *pipeline, *input, *crop, *size, *muxer, *sink;
  gboolean has_frames;
  GstClockTime earliest, expected; /* for the next frame */
  gint cut_short, video_ended;
};

static const char *first_installed(const char *const *descriptions) {
  for (; *descriptions; descriptions++) {
    g_autofree char *name = g_strndup(*descriptions, strcspn(*descriptions, " "));
    g_autoptr(GstElementFactory) factory = gst_element_factory_find(name);
    if (factory)
      break;
  }
  return *descriptions;
}

static const char *muxer_for(const char *path) {
  for (guint i = 0; i < G_N_ELEMENTS(CONTAINERS); i++)
    if (hgm_path_has_extension(path, CONTAINERS[i].extension))
      return CONTAINERS[i].muxer;
  return NULL;
}

static void fit_size(Encoder *encoder, GstEvent *event) {
  GstCaps *caps;
  GstVideoInfo info;
  gst_event_parse_caps(event, &caps);
  if (!gst_video_info_from_caps(&info, caps))
    return;
  g_object_set(encoder->crop, "right", info.width > 1 && info.width % 2, "bottom",
               info.height > 1 && info.height % 2, NULL);
  if (encoder->has_frames) /* until then videoflip may change its mind */
    return;
  g_autoptr(GstCaps) size = gst_caps_new_simple(
      "video/x-raw", "format", G_TYPE_STRING, "I420", "width", G_TYPE_INT,
      MAX(info.width & ~1, MIN_SIDE), "height", G_TYPE_INT, MAX(info.height & ~1, MIN_SIDE),
      "pixel-aspect-ratio", GST_TYPE_FRACTION, info.par_n, info.par_d, NULL);
  g_object_set(encoder->size, "caps", size, NULL);
}

/* The picture is upright by now, but videoflip may have left the tag. */
static GstEvent *without_orientation(GstEvent *event) {
  GstTagList *tags;
  gst_event_parse_tag(event, &tags);
  tags = gst_tag_list_copy(tags);
  gst_tag_list_remove_tag(tags, GST_TAG_IMAGE_ORIENTATION);
  gst_event_unref(event);
  return gst_event_new_tag(tags);
}

static GstPadProbeReturn on_event(GstPad *pad, GstPadProbeInfo *probe, gpointer encoder) {
  if (GST_EVENT_TYPE(probe->data) == GST_EVENT_CAPS)
    fit_size(encoder, probe->data);
  else if (GST_EVENT_TYPE(probe->data) == GST_EVENT_TAG)
    probe->data = without_orientation(probe->data);
  else if (GST_EVENT_TYPE(probe->data) == GST_EVENT_SEGMENT)
    ((Encoder *)encoder)->earliest = 0;
  return GST_PAD_PROBE_OK;
}

/* A muxer refuses a frame with no time, or with that of the one before. */
static GstPadProbeReturn on_frame(GstPad *pad, GstPadProbeInfo *probe, gpointer data) {
  Encoder *encoder = data;
  GstBuffer *frame = probe->data;
  if (!GST_BUFFER_PTS_IS_VALID(frame) || GST_BUFFER_PTS(frame) < encoder->earliest) {
    frame = probe->data = gst_buffer_make_writable(frame);
    GST_BUFFER_PTS(frame) = GST_BUFFER_PTS_IS_VALID(frame) ? encoder->earliest : encoder->expected;
  }
  const GstClockTime length =
      GST_BUFFER_DURATION_IS_VALID(frame) ? GST_BUFFER_DURATION(frame) : USUAL_DURATION;
  encoder->earliest = GST_BUFFER_PTS(frame) + MIN_STEP;
  encoder->expected = GST_BUFFER_PTS(frame) + MAX(length, MIN_STEP);
  encoder->has_frames = TRUE;
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn on_coded_event(GstPad *pad, GstPadProbeInfo *probe, gpointer data) {
  Encoder *encoder = data;
  if (GST_EVENT_TYPE(probe->data) == GST_EVENT_EOS)
    g_atomic_int_set(&encoder->video_ended, TRUE);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn on_audio(GstPad *pad, GstPadProbeInfo *probe, gpointer data) {
  Encoder *encoder = data;
  const gboolean late =
      g_atomic_int_get(&encoder->cut_short) && g_atomic_int_get(&encoder->video_ended);
  return late ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

static gboolean build(Encoder *encoder, const char *muxer, GError **error) {
  const char *codec = first_installed(VIDEO_ENCODERS);
  if (!codec)
    return hgm_fail(error, HGM_ERROR_UNSUPPORTED,
                    "no H.264 encoder is installed. Install GStreamer's x264 or openh264 plugin.");
  g_autofree char *compress = g_strconcat("videoconvert ! ", codec, " ! h264parse", NULL);
  enum {
    INPUT,
    CONVERT,
    CROP,
    SCALE,
    SIZE,
    CODEC,
    MUXER,
    SINK
  };
  const char *const chain[] = {"queue max-size-buffers=2",
                               "videoconvert",
                               "videocrop",
                               "videoscale",
                               "capsfilter",
                               compress,
                               muxer,
                               "filesink async=false"};
  GstElement *elements[G_N_ELEMENTS(chain)];
  for (guint i = 0; i < G_N_ELEMENTS(chain); i++) {
    if (!(elements[i] = pipeline_add(encoder->pipeline, chain[i], error)))
      return FALSE;
    if (i > 0 && !gst_element_link(elements[i - 1], elements[i]))
      return hgm_fail(error, HGM_ERROR_UNSUPPORTED, "\"%s\" does not link to \"%s\".", chain[i - 1],
                      chain[i]);
  }
  encoder->input = elements[INPUT];
  encoder->crop = elements[CROP];
  encoder->size = elements[SIZE];
  encoder->muxer = elements[MUXER];
  encoder->sink = elements[SINK];
  const HgmDraft *draft = encoder->draft;
  g_object_set(encoder->sink, "location", draft->temporary ? draft->temporary : draft->name, NULL);
  pipeline_watch(encoder->input, "src", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, encoder);
  pipeline_watch(encoder->input, "src", GST_PAD_PROBE_TYPE_BUFFER, on_frame, encoder);
  pipeline_watch(elements[CODEC], "src", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_coded_event,
                 encoder);
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)

Encoder *encoder_new(const char *path, GstElement *pipeline, GError **error) {
  const char *muxer = muxer_for(path);
  if (!muxer) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s: a video's name must end in .mp4, .mov, .mkv or .ts.", path);
    return NULL;
  }
  g_autoptr(Encoder) encoder = g_new0(Encoder, 1);
  encoder->pipeline = pipeline;
  encoder->draft = hgm_draft_new(path, error);
  return encoder->draft && build(encoder, muxer, error) ? g_steal_pointer(&encoder) : NULL;
}

gboolean encoder_finish(Encoder *encoder, GError **error) {
  return hgm_draft_finish(encoder->draft, error);
}

void encoder_free(Encoder *encoder) {
  g_clear_pointer(&encoder->draft, hgm_draft_free);
  g_free(encoder);
}

GstElement *encoder_video_input(const Encoder *encoder) {
  return encoder->input;
}

gboolean encoder_copies_audio(const Encoder *encoder, const GstCaps *caps) {
  const GstStructure *format = gst_caps_get_structure(caps, 0);
  return g_str_has_prefix(gst_structure_get_name(format), "audio/") &&
         gst_element_factory_can_sink_all_caps(gst_element_get_factory(encoder->muxer), caps);
}

GstElement *encoder_add_audio(Encoder *encoder, const GstCaps *caps) {
  const char *codec = first_installed(AUDIO_ENCODERS);
  const gboolean copies = encoder_copies_audio(encoder, caps);
  if (!copies && !codec)
    return NULL;
  g_autofree char *chain =
      copies ? g_strdup(AUDIO_QUEUE)
             : g_strconcat("audioconvert ! audioresample ! ", codec, " ! " AUDIO_QUEUE, NULL);
  GstElement *input = pipeline_add(encoder->pipeline, chain, NULL);
  const gboolean is_numbered = gst_element_get_pad_template(encoder->muxer, "audio_%u") != NULL;
  if (input &&
      !gst_element_link_pads(input, "src", encoder->muxer, is_numbered ? "audio_%u" : "sink_%d"))
    gst_bin_remove(GST_BIN(encoder->pipeline), g_steal_pointer(&input));
  if (!input)
    return NULL;
  pipeline_watch(input, "src", GST_PAD_PROBE_TYPE_BUFFER, on_audio, encoder);
  gst_element_sync_state_with_parent(input);
  return input;
}

void encoder_cut_short(Encoder *encoder) {
  g_atomic_int_set(&encoder->cut_short, TRUE);
}

gboolean encoder_owns(const Encoder *encoder, GstObject *object) {
  return object == GST_OBJECT(encoder->muxer) || object == GST_OBJECT(encoder->sink);
}
