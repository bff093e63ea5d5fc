/* SPDX-License-Identifier: MIT */

/* The metadata that carries a frame's scene from element to element, and on to the application. */

#pragma once

#include <gst/gst.h>

#include "hgm/scene.h"

G_BEGIN_DECLS

/**
 * GstHgmMeta:
 * @meta: the parent
 * @scene: what is known about the frame. Its frame size is that of this buffer, after scaling too.
 * @reused: whether @scene was computed from an earlier frame, because this one was not analysed
 *
 * It passes copies, conversions and scaling that keeps the display aspect. A crop, a flip and
 * added borders drop it, so it never lies in the wrong place.
 */
typedef struct {
  GstMeta meta;
  HgmScene *scene;
  gboolean reused;
} GstHgmMeta;

#define GST_HGM_META_API_TYPE (gst_hgm_meta_api_get_type())
HGM_API GType gst_hgm_meta_api_get_type(void);
HGM_API const GstMetaInfo *gst_hgm_meta_get_info(void);

/**
 * gst_buffer_get_hgm_meta:
 * @buffer: a video frame
 *
 * Returns: (transfer none) (nullable): its metadata, which lasts as long as @buffer
 */
HGM_API GstHgmMeta *gst_buffer_get_hgm_meta(GstBuffer *buffer);

/**
 * gst_buffer_get_hgm_scene:
 * @buffer: a video frame
 *
 * Returns: (transfer none) (nullable): the scene of its metadata
 */
HGM_API HgmScene *gst_buffer_get_hgm_scene(GstBuffer *buffer);

/**
 * gst_buffer_set_hgm_meta:
 * @buffer: a writable video frame
 * @scene: (transfer none): a scene of the same frame size
 * @reused: whether @scene was computed from an earlier frame
 *
 * A buffer has at most one scene, so this replaces any other.
 *
 * Returns: (transfer none): the metadata
 */
HGM_API GstHgmMeta *gst_buffer_set_hgm_meta(GstBuffer *buffer, HgmScene *scene, gboolean reused);

/**
 * gst_buffer_lost_hgm_meta:
 * @buffer: a video frame
 *
 * Returns: whether it had a scene, which an element then dropped
 */
HGM_API gboolean gst_buffer_lost_hgm_meta(GstBuffer *buffer);

G_END_DECLS
