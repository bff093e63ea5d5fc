/* SPDX-License-Identifier: MIT */

#include "tools/tap.h"

#include "base/files.h"
#include "gst/frame.h"
#include "gst/hgm/meta.h"
#include "gst/times.h"
#include "record/json-lines.h"
#include "tools/pipeline.h"

static gboolean write_mask(Tap *tap, GstBuffer *buffer, const HgmScene *scene, GError **error) {
  GstVideoFrame frame;
  if (!gst_hgm_frame_map(&frame, &tap->info, buffer, error))
    return FALSE;
  const HgmFrame view = gst_hgm_frame_view(&frame);
  g_autofree char *name = masks_frame_name(tap->job->masks, tap->n_frames);
  const gboolean written =
      masks_write(tap->job->masks, name, NULL, scene, &view, tap->workspace, error);
  gst_video_frame_unmap(&frame);
  return written;
}

static gboolean write_line(Tap *tap, const HgmMoment *moment, const HgmScene *scene,
                           GError **error) {
  const HgmDraft *json = tap->job->json;
  g_autoptr(GString) line = g_string_new("");
  hgm_json_append_line(line, scene, &(HgmJsonLine){tap->n_frames, moment, .upright = TRUE});
  return (fputs(line->str, json->stream) >= 0 && fflush(json->stream) == 0) ||
         hgm_fail_with_errno(error, json->name);
}

static GstPadProbeReturn on_frame(GstPad *pad, GstPadProbeInfo *probe, gpointer data) {
  Tap *tap = data;
  GstBuffer *buffer = probe->data;
  const HgmScene *scene = gst_buffer_get_hgm_meta(buffer)->scene;
  const HgmMoment moment = gst_hgm_moment(tap->element, &tap->segment, buffer, tap->live);
  g_autoptr(GError) error = NULL;
  if ((!tap->job->masks || write_mask(tap, buffer, scene, &error)) &&
      (!tap->job->json || write_line(tap, &moment, scene, &error))) {
    tap->reached = moment.time +
                   (GST_BUFFER_DURATION_IS_VALID(buffer) ? (gint64)GST_BUFFER_DURATION(buffer) : 0);
    g_atomic_int_inc(&tap->n_frames);
    return GST_PAD_PROBE_OK;
  }
  pipeline_post_error(tap->element, error);
  gst_buffer_unref(buffer);
  GST_PAD_PROBE_INFO_FLOW_RETURN(probe) = GST_FLOW_FLUSHING;
  return GST_PAD_PROBE_HANDLED;
}

static GstPadProbeReturn on_event(GstPad *pad, GstPadProbeInfo *probe, gpointer data) {
  Tap *tap = data;
  GstCaps *caps;
  if (GST_EVENT_TYPE(probe->data) == GST_EVENT_SEGMENT) {
    gst_event_copy_segment(probe->data, &tap->segment);
  } else if (GST_EVENT_TYPE(probe->data) == GST_EVENT_CAPS) {
    gst_event_parse_caps(probe->data, &caps);
    gst_video_info_from_caps(&tap->info, caps);
  }
  return GST_PAD_PROBE_OK;
}

void tap_attach(Tap *tap, const Job *job, GstElement *element) {
  *tap = (Tap){job, element, .workspace = hgm_workspace_new(1)};
  pipeline_watch(element, "sink", GST_PAD_PROBE_TYPE_BUFFER, on_frame, tap);
  pipeline_watch(element, "sink", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, tap);
}

void tap_clear(Tap *tap) {
  g_clear_pointer(&tap->workspace, hgm_workspace_free);
}
