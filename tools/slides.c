/* SPDX-License-Identifier: MIT */

#include "tools/slides.h"

#include <gst/app/gstappsrc.h>
#include <gst/video/video.h>

#include "base/draft.h"
#include "base/files.h"
#include "image/jpeg.h"
#include "image/png.h"
#include "render/overlay.h"
#include "tools/command.h"
#include "tools/encoder.h"
#include "tools/pipeline.h"

#define RATE 10 /* pictures a second */
#define MAX_VIDEO_SIDE 1920
#define POLL_INTERVAL (5 * GST_MSECOND)

struct Slides {
  const char *path;
  Encoder *encoder; /* NULL, like the rest, for a picture */
  GstElement *pipeline, *source;
  guint count;
};

static gboolean is_jpeg_name(const char *path) {
  return hgm_path_has_extension(path, "jpg") || hgm_path_has_extension(path, "jpeg");
}

static gboolean start_video(Slides *slides, GError **error) {
  if (!(slides->pipeline = pipeline_new(error)) ||
      !(slides->encoder = encoder_new(slides->path, slides->pipeline, error)) ||
      !(slides->source = pipeline_add(slides->pipeline, "appsrc format=time", error)))
    return FALSE;
  gst_element_link(slides->source, encoder_video_input(slides->encoder));
  gst_element_set_state(slides->pipeline, GST_STATE_PLAYING);
  return TRUE;
}

Slides *slides_new(const char *path, guint count, GError **error) {
  g_autoptr(Slides) slides = g_new0(Slides, 1);
  slides->path = path;
  const gboolean is_picture = is_jpeg_name(path) || hgm_path_has_extension(path, "png");
  if (!(is_picture && count == 1) && !start_video(slides, error))
    return NULL;
  return g_steal_pointer(&slides);
}

void slides_free(Slides *slides) {
  g_clear_pointer(&slides->pipeline, pipeline_free);
  g_clear_pointer(&slides->encoder, encoder_free);
  g_free(slides);
}

static void free_overlay(gpointer overlay) {
  hgm_overlay_free(overlay);
}

HgmPicture *slides_draw(const Slides *slides, const HgmScene *scene, const HgmPicture *picture) {
  static GPrivate overlay = G_PRIVATE_INIT(free_overlay);
  if (!g_private_get(&overlay))
    g_private_set(&overlay, hgm_overlay_new());

  HgmPicture *slide = hgm_picture_upright(picture, slides->encoder ? MAX_VIDEO_SIDE : G_MAXUINT);
  HgmScene upright = *scene; /* borrows the parts */
  upright.geometry.frame_width = slide->width;
  upright.geometry.frame_height = slide->height;
  upright.geometry.orientation = HGM_ORIENTATION_UPRIGHT;
  hgm_overlay_draw(g_private_get(&overlay), &upright, slide,
                   &(HgmOverlayOptions){.opacity = HGM_OVERLAY_OPACITY, .legend = TRUE});
  return slide;
}

static GstSample *to_sample(const HgmPicture *slide, guint index) {
  GstBuffer *buffer =
      gst_buffer_new_memdup(slide->planes[0], (gsize)slide->strides[0] * slide->height);
  gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_RGB,
                                 slide->width, slide->height, 1, (gsize[GST_VIDEO_MAX_PLANES]){0},
                                 (gint[GST_VIDEO_MAX_PLANES]){slide->strides[0]});
  GST_BUFFER_PTS(buffer) = index * GST_SECOND / RATE;
  GST_BUFFER_DURATION(buffer) = GST_SECOND / RATE;
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGB, slide->width, slide->height);
  info.fps_n = RATE;
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  GstSample *sample = gst_sample_new(buffer, caps, NULL, NULL);
  gst_buffer_unref(buffer);
  return sample;
}

/* Waits for the end of the stream, or for @timeout. */
static gboolean watch(const Slides *slides, GstClockTime timeout, GError **error) {
  g_autoptr(GstMessage) message = pipeline_wait(slides->pipeline, timeout);
  return !message || GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS ||
         pipeline_fail(message, slides->path, error);
}

gboolean slides_add(Slides *slides, const HgmPicture *slide, GError **error) {
  if (!slides->encoder) {
    g_autoptr(GBytes) file =
        is_jpeg_name(slides->path) ? hgm_jpeg_encode(slide) : hgm_png_encode(slide, NULL, NULL);
    return hgm_file_write(slides->path, file, error);
  }
  GstAppSrc *source = GST_APP_SRC(slides->source);
  while (gst_app_src_get_current_level_buffers(source) > 1) /* blocking would outlast an error */
    if (!watch(slides, POLL_INTERVAL, error))
      return FALSE;
  g_autoptr(GstSample) sample = to_sample(slide, slides->count++);
  gst_app_src_push_sample(source, sample);
  return TRUE;
}

gboolean slides_finish(Slides *slides, GError **error) {
  if (!slides->encoder)
    return TRUE;
  gst_app_src_end_of_stream(GST_APP_SRC(slides->source));
  if (!watch(slides, GST_CLOCK_TIME_NONE, error))
    return FALSE;
  gst_element_set_state(slides->pipeline, GST_STATE_NULL);
  return encoder_finish(slides->encoder, error);
}
