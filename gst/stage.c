/* SPDX-License-Identifier: MIT */

#include "gst/stage.h"

#include "gst/elements.h"
#include "gst/errors.h"
#include "gst/frame.h"
#include "gst/times.h"

#define TIMED_FRAMES 16 /* that the usual time is the mean of */

typedef struct {
  GMutex adopting; /* held across adopt(), which may take long, and over @started */
  gboolean started;
} GstHgmStagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GstHgmStage, gst_hgm_stage, GST_TYPE_BASE_TRANSFORM)

static const GstHgmStageClass *class_of(const GstHgmStage *self) {
  return (GstHgmStageClass *)G_OBJECT_GET_CLASS(self);
}

static GstHgmSettings wanted_settings(GstHgmStage *self) {
  GST_OBJECT_LOCK(self);
  const GstHgmSettings settings = self->wanted;
  GST_OBJECT_UNLOCK(self);
  return settings;
}

static gboolean adopts(GstHgmStage *self, const GstHgmSettings *settings, GstHgmProperty changed,
                       GError **error) {
  return !class_of(self)->adopt || class_of(self)->adopt(self, settings, changed, error);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstHgmStage *self = (GstHgmStage *)object;
  GstHgmStagePrivate *priv = gst_hgm_stage_get_instance_private(self);
  g_autoptr(GError) error = NULL;
  g_mutex_lock(&priv->adopting);
  GstHgmSettings settings = wanted_settings(self);
  gst_hgm_settings_set(&settings, id, value);
  if (!priv->started || adopts(self, &settings, id, &error)) {
    GST_OBJECT_LOCK(self);
    self->wanted = settings;
    GST_OBJECT_UNLOCK(self);
  }
  g_mutex_unlock(&priv->adopting);
  if (error)
    GST_ELEMENT_WARNING(
        self, RESOURCE, SETTINGS,
        ("%s: keeping the old %s. %s", GST_ELEMENT_NAME(self), spec->name, error->message), (NULL));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  const GstHgmSettings settings = wanted_settings((GstHgmStage *)object);
  gst_hgm_settings_get(&settings, id, value);
}

static void forget(GstHgmStage *self) {
  g_clear_pointer(&self->last, hgm_scene_unref);
  if (class_of(self)->forget)
    class_of(self)->forget(self);
}

static gboolean start(GstBaseTransform *transform) {
  GstHgmStage *self = (GstHgmStage *)transform;
  GstHgmStagePrivate *priv = gst_hgm_stage_get_instance_private(self);
  g_autoptr(GError) error = NULL;
  g_mutex_lock(&priv->adopting);
  const GstHgmSettings settings = wanted_settings(self);
  priv->started = adopts(self, &settings, GST_HGM_PROP_END, &error);
  g_mutex_unlock(&priv->adopting);
  if (error) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return FALSE;
  }
  self->workspace = hgm_workspace_new(1);
  g_async_queue_push(class_of(self)->lenders, hgm_workspace_new(1));
  self->n_timed = 0;
  return TRUE;
}

static gboolean stop(GstBaseTransform *transform) {
  GstHgmStage *self = (GstHgmStage *)transform;
  GstHgmStagePrivate *priv = gst_hgm_stage_get_instance_private(self);
  g_mutex_lock(&priv->adopting);
  priv->started = FALSE;
  g_mutex_unlock(&priv->adopting);
  forget(self);
  if (self->workspace)
    hgm_workspace_free(g_async_queue_pop(class_of(self)->lenders));
  g_clear_pointer(&self->workspace, hgm_workspace_free);
  return TRUE;
}

static gboolean set_caps(GstBaseTransform *transform, GstCaps *in, GstCaps *out) {
  GstHgmStage *self = (GstHgmStage *)transform;
  GstVideoInfo info;
  if (!gst_hgm_video_info_from_caps(&info, in))
    return FALSE;
  if (!self->last || !gst_video_info_is_equal(&info, &self->info))
    forget(self);
  self->info = info;
  return TRUE;
}

static gboolean breaks_stream(const GstBaseTransform *transform, GstEvent *event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_SEGMENT)
    return GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP ||
           GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START;
  const GstSegment *segment, *old = &transform->segment;
  gst_event_parse_segment(event, &segment);
  return segment->start != old->start || segment->base != old->base || segment->rate != old->rate;
}

static gboolean sink_event(GstBaseTransform *transform, GstEvent *event) {
  if (breaks_stream(transform, event))
    forget((GstHgmStage *)transform);
  return GST_BASE_TRANSFORM_CLASS(gst_hgm_stage_parent_class)->sink_event(transform, event);
}

static void add_latency(GstHgmStage *self, GstQuery *query) {
  gboolean live;
  GstClockTime least, most;
  gst_query_parse_latency(query, &live, &least, &most);
  GST_OBJECT_LOCK(self);
  const GstClockTime latency = self->latency;
  GST_OBJECT_UNLOCK(self);
  gst_query_set_latency(query, live, least + latency,
                        GST_CLOCK_TIME_IS_VALID(most) ? most + latency : most);
}

static gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query) {
  if (!GST_BASE_TRANSFORM_CLASS(gst_hgm_stage_parent_class)->query(transform, direction, query))
    return FALSE;
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    add_latency((GstHgmStage *)transform, query);
  return TRUE;
}

/* A frame may wait for the one before it, so the latency is twice the usual time. The first frame,
 * which sets things up, counts only until there is a second. Each new latency makes sinks stutter,
 * so small changes are not reported. */
static void note_time(GstHgmStage *self, GstClockTimeDiff taken) {
  self->usual_time += (taken - self->usual_time) / MAX(self->n_timed, 1);
  self->n_timed = MIN(self->n_timed + 1, TIMED_FRAMES);
  const GstClockTime latency = 2 * self->usual_time;
  GST_OBJECT_LOCK(self);
  const gboolean changes = latency > self->latency * 3 / 2 || latency < self->latency * 2 / 3;
  if (changes)
    self->latency = latency;
  GST_OBJECT_UNLOCK(self);
  if (changes && self->live)
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
}

/* Cameras in one process take the scratch memory that was used last, which is likeliest to be in
 * the CPU's cache. There is always some to take. */
static HgmScene *run_on_loan(GstHgmStage *self, GstBuffer *buffer, HgmScene *scene,
                             GError **error) {
  const GstHgmStageClass *klass = class_of(self);
  HgmWorkspace *lender = g_async_queue_pop(klass->lenders);
  hgm_workspace_swap_scratch(self->workspace, lender);
  HgmScene *result = klass->run(self, buffer, scene, error);
  hgm_workspace_swap_scratch(self->workspace, lender);
  g_async_queue_push_front(klass->lenders, lender);
  return result;
}

static gboolean run(GstHgmStage *self, GstBuffer *buffer, HgmScene *scene) {
  g_autoptr(GError) error = NULL;
  hgm_workspace_set_threads(self->workspace, self->settings.n_threads);
  const GstClockTime began = gst_util_get_timestamp();
  HgmScene *result = run_on_loan(self, buffer, scene, &error);
  if (!result) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    return FALSE;
  }
  /* Some sources cannot tell until they have run a while. */
  if (!self->last || self->n_timed < TIMED_FRAMES)
    self->live = gst_hgm_is_live(GST_BASE_TRANSFORM_SINK_PAD(self));
  note_time(self, GST_CLOCK_DIFF(began, gst_util_get_timestamp()));
  g_clear_pointer(&self->last, hgm_scene_unref);
  self->last = result;
  return TRUE;
}

static GstFlowReturn transform_ip(GstBaseTransform *transform, GstBuffer *buffer) {
  GstHgmStage *self = (GstHgmStage *)transform;
  const GstHgmStageClass *klass = class_of(self);
  self->settings = wanted_settings(self);
  HgmScene *scene = NULL;
  gboolean due, reused;
  if (klass->is_due) {
    due = klass->is_due(self, buffer) || !self->last;
    reused = !due;
  } else {
    const GstHgmMeta *meta = gst_hgm_require(GST_ELEMENT(self), buffer, &self->info, klass->reads);
    if (!meta)
      return GST_FLOW_ERROR;
    scene = meta->scene;
    due = !self->last || self->last->serial != scene->serial;
    reused = meta->reused;
  }
  if (due && !run(self, buffer, scene))
    return GST_FLOW_ERROR;
  gst_buffer_set_hgm_meta(buffer, self->last, reused);
  return GST_FLOW_OK;
}

static void finalize(GObject *object) {
  GstHgmStagePrivate *priv = gst_hgm_stage_get_instance_private((GstHgmStage *)object);
  g_mutex_clear(&priv->adopting);
  G_OBJECT_CLASS(gst_hgm_stage_parent_class)->finalize(object);
}

static void gst_hgm_stage_init(GstHgmStage *self) {
  GstHgmStagePrivate *priv = gst_hgm_stage_get_instance_private(self);
  g_mutex_init(&priv->adopting);
  self->wanted = gst_hgm_default_settings;
  gst_hgm_refuse_crop_meta(GST_BASE_TRANSFORM_SINK_PAD(self));
}

static void gst_hgm_stage_class_init(GstHgmStageClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  gst_hgm_add_video_pads(GST_ELEMENT_CLASS(klass));
  klass->parent.start = start;
  klass->parent.stop = stop;
  klass->parent.set_caps = set_caps;
  klass->parent.sink_event = sink_event;
  klass->parent.query = query;
  klass->parent.transform_ip = transform_ip;
}

void gst_hgm_stage_class_describe(GstHgmStageClass *klass, const char *title,
                                  const char *description, const GstHgmProperty *properties) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), title, "Filter/Analyzer/Video",
                                        description, GST_HGM_AUTHOR);
  klass->lenders = g_async_queue_new();
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  for (; *properties != GST_HGM_PROP_END; properties++)
    gst_hgm_install_property(G_OBJECT_CLASS(klass), *properties);
}
