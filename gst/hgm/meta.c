/* SPDX-License-Identifier: MIT */

#include "gst/hgm/meta.h"

#include <gst/video/video.h>

/* An empty meta without tags. It passes the filters that drop GstHgmMeta, and so tells a lost scene
 * from one that never was. */
#define TRACE_NAME "GstHgmTraceMeta"

static gpointer register_api(gpointer unused) {
  static const char *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                               GST_META_TAG_VIDEO_ORIENTATION_STR, NULL};
  static const char *no_tags[] = {NULL};
  gst_meta_register_custom(TRACE_NAME, no_tags, NULL, NULL, NULL);
  return GSIZE_TO_POINTER(gst_meta_api_type_register("GstHgmMetaAPI", tags));
}

GType gst_hgm_meta_api_get_type(void) {
  static GOnce once = G_ONCE_INIT;
  return GPOINTER_TO_SIZE(g_once(&once, register_api, NULL));
}

static gboolean meta_init(GstMeta *meta, gpointer params, GstBuffer *buffer) {
  ((GstHgmMeta *)meta)->scene = NULL;
  return TRUE;
}

static void meta_free(GstMeta *meta, GstBuffer *buffer) {
  g_clear_pointer(&((GstHgmMeta *)meta)->scene, hgm_scene_unref);
}

static GstHgmMeta *attach(GstBuffer *buffer, HgmScene *scene, gboolean reused) {
  GstHgmMeta *meta = gst_buffer_get_hgm_meta(buffer);
  if (!meta)
    meta = (GstHgmMeta *)gst_buffer_add_meta(buffer, gst_hgm_meta_get_info(), NULL);
  hgm_scene_ref(scene);
  g_clear_pointer(&meta->scene, hgm_scene_unref);
  meta->scene = scene;
  meta->reused = reused;
  return meta;
}

static double display_aspect(const GstVideoInfo *info) {
  return (double)info->width * info->par_n / ((double)info->height * info->par_d);
}

/* Where the display aspect changes, videoscale adds borders that the transform does not mention.
 * Rounding to even sizes leaves them under a pixel on each side. */
static gboolean may_have_borders(const GstVideoInfo *in, const GstVideoInfo *out) {
  const double ratio = display_aspect(in) / display_aspect(out);
  return (ratio < 1 ? out->width * (1 - ratio) : out->height * (1 - 1 / ratio)) > 2;
}

static gboolean scale(GstBuffer *buffer, const GstHgmMeta *meta, const GstVideoInfo *in,
                      const GstVideoInfo *out) {
  if (hgm_scene_get_width(meta->scene) != (guint)in->width ||
      hgm_scene_get_height(meta->scene) != (guint)in->height || may_have_borders(in, out))
    return FALSE;
  g_autoptr(HgmScene) scene = hgm_scene_scale(meta->scene, out->width, out->height);
  return scene && attach(buffer, scene, meta->reused);
}

static gboolean meta_transform(GstBuffer *buffer, GstMeta *from, GstBuffer *source, GQuark type,
                               gpointer data) {
  const GstHgmMeta *meta = (GstHgmMeta *)from;
  if (GST_META_TRANSFORM_IS_COPY(type))
    return !((GstMetaTransformCopy *)data)->region && attach(buffer, meta->scene, meta->reused);
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    const GstVideoMetaTransform *sizes = data;
    return scale(buffer, meta, sizes->in_info, sizes->out_info);
  }
  return FALSE;
}

static gpointer register_info(gpointer unused) {
  return (gpointer)gst_meta_register(GST_HGM_META_API_TYPE, "GstHgmMeta", sizeof(GstHgmMeta),
                                     meta_init, meta_free, meta_transform);
}

const GstMetaInfo *gst_hgm_meta_get_info(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, register_info, NULL);
}

GstHgmMeta *gst_buffer_get_hgm_meta(GstBuffer *buffer) {
  return (GstHgmMeta *)gst_buffer_get_meta(buffer, GST_HGM_META_API_TYPE);
}

HgmScene *gst_buffer_get_hgm_scene(GstBuffer *buffer) {
  const GstHgmMeta *meta = gst_buffer_get_hgm_meta(buffer);
  return meta ? meta->scene : NULL;
}

GstHgmMeta *gst_buffer_set_hgm_meta(GstBuffer *buffer, HgmScene *scene, gboolean reused) {
  g_return_val_if_fail(gst_buffer_is_writable(buffer), NULL);
  GstHgmMeta *meta = attach(buffer, scene, reused);
  if (!gst_buffer_get_custom_meta(buffer, TRACE_NAME))
    gst_buffer_add_custom_meta(buffer, TRACE_NAME);
  return meta;
}

gboolean gst_buffer_lost_hgm_meta(GstBuffer *buffer) {
  return !gst_buffer_get_hgm_meta(buffer) && gst_buffer_get_custom_meta(buffer, TRACE_NAME);
}
