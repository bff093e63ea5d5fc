/* SPDX-License-Identifier: MIT */

/* hgmreplay gives the frames of a video the labels that hgmexport recorded for them.
 *
 *   gst-launch-1.0 filesrc location=drive.mp4 ! decodebin ! videoconvert \
 *     ! hgmreplay location=drive.hgmrec ! hgmoverlay ! videoconvert ! autovideosink
 */

#include <gst/base/gstbasetransform.h>

#include "base/files.h"
#include "gst/elements.h"
#include "gst/errors.h"
#include "gst/frame.h"
#include "gst/times.h"
#include "hgm/error.h"
#include "record/player.h"

G_DECLARE_FINAL_TYPE(GstHgmReplay, gst_hgm_replay, GST, HGM_REPLAY, GstBaseTransform)

struct _GstHgmReplay {
  GstBaseTransform parent;

  /* Under the object lock. */
  char *location;
  gboolean verify;

  /* From start to stop. */
  char *name; /* of the file, in UTF-8 */
  HgmPlayer *player;
  GstVideoInfo info;
  gboolean found_any, in_gap;
};

G_DEFINE_FINAL_TYPE(GstHgmReplay, gst_hgm_replay, GST_TYPE_BASE_TRANSFORM)

enum {
  PROP_LOCATION = 1,
  PROP_VERIFY
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstHgmReplay *self = GST_HGM_REPLAY(object);
  GST_OBJECT_LOCK(self);
  if (id == PROP_LOCATION) {
    g_free(self->location);
    self->location = g_value_dup_string(value);
  } else {
    self->verify = g_value_get_boolean(value);
  }
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstHgmReplay *self = GST_HGM_REPLAY(object);
  GST_OBJECT_LOCK(self);
  if (id == PROP_LOCATION)
    g_value_set_string(value, self->location);
  else
    g_value_set_boolean(value, self->verify);
  GST_OBJECT_UNLOCK(self);
}

static HgmPlayer *open_player(const char *path, gboolean verify, GError **error) {
  if (!path || !*path) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
                "there is no recording to play. Set location=NAME.hgmrec.");
    return NULL;
  }
  return hgm_player_open(path, verify, error);
}

static gboolean start(GstBaseTransform *base) {
  GstHgmReplay *self = GST_HGM_REPLAY(base);
  GST_OBJECT_LOCK(self);
  g_autofree char *path = g_strdup(self->location);
  const gboolean verify = self->verify;
  GST_OBJECT_UNLOCK(self);
  g_autoptr(GError) error = NULL;
  self->player = open_player(path, verify, &error);
  if (!self->player) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return FALSE;
  }
  self->name = g_filename_display_name(path);
  self->found_any = self->in_gap = FALSE;
  return TRUE;
}

static gboolean stop(GstBaseTransform *base) {
  GstHgmReplay *self = GST_HGM_REPLAY(base);
  g_clear_pointer(&self->player, hgm_player_free);
  g_clear_pointer(&self->name, g_free);
  return TRUE;
}

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  return gst_video_info_from_caps(&GST_HGM_REPLAY(base)->info, in);
}

static HgmPlayerResult find(GstHgmReplay *self, GstBuffer *buffer, HgmMoment *moment,
                            HgmScene **scene, GError **error) {
  GstVideoFrame frame;
  if (!gst_hgm_frame_map(&frame, &self->info, buffer, error))
    return HGM_PLAYER_FAILED;
  const HgmFrame view = gst_hgm_frame_view(&frame);
  const HgmPlayerResult result = hgm_player_find(
      self->player, &view, (gint64)GST_BUFFER_DURATION(buffer), moment, scene, error);
  gst_video_frame_unmap(&frame);
  if (result == HGM_PLAYER_FAILED)
    hgm_blame_file(error, self->name);
  return result;
}

static void warn(GstHgmReplay *self, const char *finding, gint64 time, const char *outcome) {
  GST_ELEMENT_WARNING(self, STREAM, FAILED,
                      ("%s: %s %s %" GST_TIME_FORMAT ", so %s.", GST_ELEMENT_NAME(self), self->name,
                       finding, GST_TIME_ARGS(time), outcome),
                      (NULL));
}

/* No frame goes on without labels. The events keep sinks and muxers from waiting for those left
 * out. */
static GstFlowReturn leave_out(GstHgmReplay *self, GstBuffer *buffer, gint64 time, gboolean ended) {
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);
  if (ended) {
    warn(self, "ends before", time, "the video ends there");
    gst_pad_push_event(pad, gst_event_new_eos());
    return GST_FLOW_EOS;
  }
  if (!self->in_gap)
    warn(self, "has no labels for", time, "frames are left out until it has");
  self->in_gap = TRUE;
  if (self->found_any)
    gst_pad_push_event(pad, gst_event_new_gap(GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer)));
  return GST_BASE_TRANSFORM_FLOW_DROPPED;
}

static void refuse_video(GstHgmReplay *self) {
  GST_ELEMENT_ERROR(self, STREAM, FAILED,
                    ("%s: %s has labels for none of these frames. Was it made for another video?",
                     GST_ELEMENT_NAME(self), self->name),
                    (NULL));
}

static GstFlowReturn transform_ip(GstBaseTransform *base, GstBuffer *buffer) {
  GstHgmReplay *self = GST_HGM_REPLAY(base);
  if (GST_PAD_IS_EOS(base->srcpad))
    return GST_FLOW_EOS;
  HgmMoment moment = {gst_hgm_stream_time(&base->segment, buffer)};
  g_autoptr(HgmScene) scene = NULL;
  g_autoptr(GError) error = NULL;
  const HgmPlayerResult result = find(self, buffer, &moment, &scene, &error);
  if (result == HGM_PLAYER_FAILED) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return GST_FLOW_ERROR;
  }
  if (result == HGM_PLAYER_END && !self->found_any) {
    refuse_video(self);
    return GST_FLOW_ERROR;
  }
  if (result != HGM_PLAYER_FOUND)
    return leave_out(self, buffer, moment.time, result == HGM_PLAYER_END);

  self->found_any = TRUE;
  self->in_gap = FALSE;
  gst_buffer_set_hgm_meta(buffer, scene, moment.reused);
  if (moment.utc != HGM_NO_TIME && gst_hgm_get_utc(buffer) == HGM_NO_TIME)
    gst_hgm_set_utc(buffer, moment.utc);
  return GST_FLOW_OK;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event) {
  GstHgmReplay *self = GST_HGM_REPLAY(base);
  if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && self->in_gap && !self->found_any)
    refuse_video(self);
  if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && GST_PAD_IS_EOS(base->srcpad)) {
    gst_event_unref(event);
    return TRUE;
  }
  return GST_BASE_TRANSFORM_CLASS(gst_hgm_replay_parent_class)->sink_event(base, event);
}

static void finalize(GObject *object) {
  g_free(GST_HGM_REPLAY(object)->location);
  G_OBJECT_CLASS(gst_hgm_replay_parent_class)->finalize(object);
}

static void gst_hgm_replay_init(GstHgmReplay *self) {
  self->verify = TRUE;
  gst_hgm_refuse_crop_meta(GST_BASE_TRANSFORM_SINK_PAD(self));
}

static void gst_hgm_replay_class_init(GstHgmReplayClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;
  GParamSpec *specs[] = {
      [PROP_LOCATION] =
          g_param_spec_string("location", "Location", "The recording to play", NULL, flags),
      [PROP_VERIFY] = g_param_spec_boolean(
          "verify", "Verify", "Check that the pictures are those that were labelled", TRUE, flags),
  };
  g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "hgm replay", "Filter/Video",
                                        "Attaches recorded labels to their video", GST_HGM_AUTHOR);
  gst_hgm_add_video_pads(GST_ELEMENT_CLASS(klass));

  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->start = start;
  base_class->stop = stop;
  base_class->set_caps = set_caps;
  base_class->sink_event = sink_event;
  base_class->transform_ip = transform_ip;
}
