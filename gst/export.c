/* SPDX-License-Identifier: MIT */

/* hgmexport writes each frame's labels to a recording or to JSON Lines, and passes the video on.
 *
 *   gst-launch-1.0 hgmtestsrc num-buffers=90 ! hgmlabel \
 *     ! hgmexport location=drive.hgmrec ! fakesink
 */

#include <gst/base/gstbasetransform.h>

#include "base/files.h"
#include "gst/elements.h"
#include "gst/errors.h"
#include "gst/frame.h"
#include "gst/times.h"
#include "hgm/error.h"
#include "record/journal.h"
#include "record/json-lines.h"
#include "record/recorder.h"

typedef enum {
  FORMAT_AUTO,
  FORMAT_HGMREC,
  FORMAT_JSONL
} Format;

typedef struct {
  char *location;
  Format format;
  gboolean regions, overwrite, upright;
} Settings;

G_DECLARE_FINAL_TYPE(GstHgmExport, gst_hgm_export, GST, HGM_EXPORT, GstBaseTransform)

struct _GstHgmExport {
  GstBaseTransform parent;
  Settings wanted; /* under the object lock */

  /* From start to stop. */
  Settings settings;
  GstVideoInfo info;
  HgmJournal *journal; /* opened at the first frame, so that a run that fails early moves nothing */
  HgmRecorder *recorder;
  GString *entry;
  guint64 n_frames;
  gboolean live;
};

G_DEFINE_FINAL_TYPE(GstHgmExport, gst_hgm_export, GST_TYPE_BASE_TRANSFORM)

enum {
  PROP_LOCATION = 1,
  PROP_FORMAT,
  PROP_REGIONS,
  PROP_OVERWRITE,
  PROP_UPRIGHT
};

static gboolean *flag(Settings *settings, guint id) {
  return id == PROP_REGIONS     ? &settings->regions
         : id == PROP_OVERWRITE ? &settings->overwrite
                                : &settings->upright;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  Settings *wanted = &GST_HGM_EXPORT(object)->wanted;
  GST_OBJECT_LOCK(object);
  if (id == PROP_LOCATION) {
    g_free(wanted->location);
    wanted->location = g_value_dup_string(value);
  } else if (id == PROP_FORMAT) {
    wanted->format = g_value_get_enum(value);
  } else {
    *flag(wanted, id) = g_value_get_boolean(value);
  }
  GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  Settings *wanted = &GST_HGM_EXPORT(object)->wanted;
  GST_OBJECT_LOCK(object);
  if (id == PROP_LOCATION)
    g_value_set_string(value, wanted->location);
  else if (id == PROP_FORMAT)
    g_value_set_enum(value, wanted->format);
  else
    g_value_set_boolean(value, *flag(wanted, id));
  GST_OBJECT_UNLOCK(object);
}

/* FORMAT_AUTO if the name does not say. */
static Format format_of_name(const char *path) {
  if (hgm_path_has_extension(path, "jsonl") || hgm_path_has_extension(path, "ndjson") ||
      hgm_path_has_extension(path, "json"))
    return FORMAT_JSONL;
  return hgm_path_has_extension(path, "hgmrec") ? FORMAT_HGMREC : FORMAT_AUTO;
}

static gboolean check_settings(const Settings *settings, GError **error) {
  const char *path = settings->location;
  if (!path || !*path)
    return hgm_fail(error, HGM_ERROR_INVALID,
                    "there is no file to write. Set location=NAME.hgmrec or NAME.jsonl.");
  if (settings->regions && settings->format == FORMAT_JSONL)
    g_set_error(error, HGM_ERROR, HGM_ERROR_UNSUPPORTED,
                "JSON Lines hold no regions. Use a name that ends in .hgmrec.");
  else if (!settings->overwrite && format_of_name(path) == FORMAT_AUTO &&
           hgm_journal_would_destroy(path))
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
                "the file exists, and is not named as labels are. Use a name that ends in .hgmrec "
                "or .jsonl, or set overwrite=true.");
  else
    return TRUE;
  return hgm_blame_file(error, path);
}

static gboolean stop(GstBaseTransform *base) {
  GstHgmExport *self = GST_HGM_EXPORT(base);
  g_clear_pointer(&self->settings.location, g_free);
  g_clear_pointer(&self->journal, hgm_journal_close);
  g_clear_pointer(&self->recorder, hgm_recorder_free);
  self->n_frames = 0;
  return TRUE;
}

static gboolean start(GstBaseTransform *base) {
  GstHgmExport *self = GST_HGM_EXPORT(base);
  Settings *settings = &self->settings;
  GST_OBJECT_LOCK(self);
  *settings = self->wanted;
  settings->location = g_strdup(settings->location);
  GST_OBJECT_UNLOCK(self);
  if (settings->format == FORMAT_AUTO && settings->location)
    settings->format = format_of_name(settings->location);

  g_autoptr(GError) error = NULL;
  if (!check_settings(settings, &error)) {
    gst_hgm_post_error(GST_ELEMENT(self), error);
    stop(base);
    return FALSE;
  }
  self->recorder = settings->format == FORMAT_JSONL ? NULL : hgm_recorder_new();
  return TRUE;
}

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  return gst_video_info_from_caps(&GST_HGM_EXPORT(base)->info, in);
}

static gboolean open_journal(GstHgmExport *self, GError **error) {
  const char *path = self->settings.location;
  if (!self->settings.overwrite && hgm_journal_would_destroy(path)) {
    g_autofree char *moved = hgm_journal_move_aside(path, error);
    if (!moved)
      return FALSE;
    g_autofree char *name = g_filename_display_name(moved);
    GST_ELEMENT_WARNING(self, RESOURCE, OPEN_WRITE,
                        ("%s: the file existed, and is kept as %s.", GST_ELEMENT_NAME(self), name),
                        (NULL));
  }
  self->journal = hgm_journal_open(path, error);
  self->live = gst_hgm_is_live(GST_BASE_TRANSFORM_SINK_PAD(self));
  if (self->recorder)
    hgm_recorder_append_header(self->entry);
  return self->journal != NULL;
}

static gboolean append_record(GstHgmExport *self, GstBuffer *buffer, const HgmScene *scene,
                              const HgmMoment *moment, GError **error) {
  GstVideoFrame frame;
  if (!gst_hgm_frame_map(&frame, &self->info, buffer, error))
    return FALSE;
  const HgmFrame view = gst_hgm_frame_view(&frame);
  const HgmRecordHead head = {*moment, hgm_fingerprint(&view)};
  gst_video_frame_unmap(&frame);
  hgm_recorder_append(self->recorder, self->entry, &head, scene, self->settings.regions);
  return TRUE;
}

static gboolean write_frame(GstHgmExport *self, GstBuffer *buffer, const GstHgmMeta *meta,
                            GError **error) {
  g_string_truncate(self->entry, 0);
  if (!self->journal && !open_journal(self, error))
    return FALSE;
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;
  const HgmMoment moment = gst_hgm_moment(GST_ELEMENT(self), segment, buffer, self->live);

  const HgmJsonLine line = {self->n_frames++, &moment, .upright = self->settings.upright};
  if (!self->recorder)
    hgm_json_append_line(self->entry, meta->scene, &line);
  else if (!append_record(self, buffer, meta->scene, &moment, error))
    return FALSE;
  return hgm_journal_write(self->journal, self->entry, error);
}

static GstFlowReturn transform_ip(GstBaseTransform *base, GstBuffer *buffer) {
  GstHgmExport *self = GST_HGM_EXPORT(base);
  GstElement *element = GST_ELEMENT(base);
  const GstHgmMeta *meta = gst_hgm_require(element, buffer, &self->info, HGM_PART_LABELLING);
  if (!meta || (self->settings.regions &&
                !gst_hgm_require(element, buffer, &self->info, HGM_PART_HIERARCHY)))
    return GST_FLOW_ERROR;
  g_autoptr(GError) error = NULL;
  if (write_frame(self, buffer, meta, &error))
    return GST_FLOW_OK;
  gst_hgm_post_error(element, error);
  return GST_FLOW_ERROR;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event) {
  HgmJournal *journal =
      GST_EVENT_TYPE(event) == GST_EVENT_EOS ? GST_HGM_EXPORT(base)->journal : NULL;
  g_autoptr(GError) error = NULL;
  if (journal && !hgm_journal_sync(journal, &error))
    gst_hgm_post_error(GST_ELEMENT(base), error);
  return GST_BASE_TRANSFORM_CLASS(gst_hgm_export_parent_class)->sink_event(base, event);
}

static void finalize(GObject *object) {
  GstHgmExport *self = GST_HGM_EXPORT(object);
  g_free(self->wanted.location);
  g_string_free(self->entry, TRUE);
  G_OBJECT_CLASS(gst_hgm_export_parent_class)->finalize(object);
}

static void gst_hgm_export_init(GstHgmExport *self) {
  self->entry = g_string_new(NULL);
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self), TRUE);
}

static void install_properties(GObjectClass *object_class) {
  static const GEnumValue formats[] = {
      {FORMAT_AUTO, "JSON Lines for .jsonl, .ndjson and .json; else a recording", "auto"},
      {FORMAT_HGMREC, "A recording, for hgmreplay", "hgmrec"},
      {FORMAT_JSONL, "JSON Lines", "jsonl"},
      {0}};
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;
  GParamSpec *specs[] = {
      [PROP_LOCATION] =
          g_param_spec_string("location", "Location", "The file to write", NULL, flags),
      [PROP_FORMAT] = g_param_spec_enum("format", "Format", "What to write",
                                        g_enum_register_static("GstHgmExportFormat", formats),
                                        FORMAT_AUTO, flags),
      [PROP_REGIONS] = g_param_spec_boolean(
          "regions", "Regions", "Record the regions of every level too, with their confidences",
          FALSE, flags),
      [PROP_OVERWRITE] = g_param_spec_boolean(
          "overwrite", "Overwrite", "Replace an earlier file, rather than rename it", FALSE, flags),
      [PROP_UPRIGHT] = g_param_spec_boolean(
          "upright", "Upright",
          "In JSON, give positions in the upright picture, not the stored one", FALSE, flags),
  };
  g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

static void gst_hgm_export_class_init(GstHgmExportClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  install_properties(object_class);
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "hgm export", "Filter/Video",
                                        "Writes the labels to a recording or to JSON Lines",
                                        GST_HGM_AUTHOR);
  gst_hgm_add_video_pads(GST_ELEMENT_CLASS(klass));

  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->start = start;
  base_class->stop = stop;
  base_class->set_caps = set_caps;
  base_class->sink_event = sink_event;
  base_class->transform_ip = transform_ip;
}
