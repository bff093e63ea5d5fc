/* SPDX-License-Identifier: MIT */

#include "gst/publish.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "gst/hgm/gsthgm.h"
#include "image/orient.h"

#define ROI_PARAM "detection" /* the name under which other plugins look for a confidence */

static void attach_rois(GstBuffer *buffer, const HgmScene *scene) {
  guint n_objects;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n_objects);
  for (const HgmObject *object = objects; n_objects-- > 0; object++) {
    GstVideoRegionOfInterestMeta *roi = gst_buffer_add_video_region_of_interest_meta(
        buffer, hgm_classes_get_name(scene->classes, object->label), object->x, object->y,
        object->width, object->height);
    roi->id = (gint)object->id;
    gst_video_region_of_interest_meta_add_param(
        roi, gst_structure_new(ROI_PARAM, "confidence", G_TYPE_DOUBLE, (double)object->confidence,
                               "label_id", G_TYPE_INT, object->label, NULL));
  }
}

static void append_structure(GValue *list, GstStructure *structure) {
  GValue item = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&item, GST_TYPE_STRUCTURE), structure);
  gst_value_array_append_and_take_value(list, &item);
}

static void list_shares(const HgmScene *scene, GValue *list) {
  guint n_classes;
  g_autofree gdouble *shares = hgm_scene_get_shares(scene, &n_classes);
  gst_value_array_init(list, n_classes);
  for (guint label = 0; label < n_classes; label++)
    append_structure(list, gst_structure_new("share", "class", G_TYPE_STRING,
                                             hgm_classes_get_name(scene->classes, label), "share",
                                             G_TYPE_DOUBLE, shares[label], NULL));
}

static void list_objects(const HgmScene *scene, GValue *list) {
  guint n_objects;
  g_autofree HgmObject *objects = hgm_scene_get_objects(scene, &n_objects);
  gst_value_array_init(list, n_objects);
  for (const HgmObject *object = objects; n_objects-- > 0; object++) {
    /* clang-format off */
    append_structure(list, gst_structure_new("object",
        "class", G_TYPE_STRING, hgm_classes_get_name(scene->classes, object->label),
        "id", G_TYPE_UINT, object->id,
        "x", G_TYPE_UINT, object->x,
        "y", G_TYPE_UINT, object->y,
        "width", G_TYPE_UINT, object->width,
        "height", G_TYPE_UINT, object->height,
        "area", G_TYPE_UINT, object->area,
        "confidence", G_TYPE_DOUBLE, (double)object->confidence,
        NULL));
    /* clang-format on */
  }
}

static void post_message(GstBaseTransform *element, GstBuffer *buffer, const GstHgmMeta *meta) {
  const GstSegment *segment = &element->segment;
  const GstClockTime time = GST_BUFFER_PTS(buffer);
  /* clang-format off */
  GstStructure *fields = gst_structure_new("hgm",
      "timestamp", G_TYPE_UINT64, time,
      "stream-time", G_TYPE_UINT64, gst_segment_to_stream_time(segment, segment->format, time),
      "running-time", G_TYPE_UINT64, gst_segment_to_running_time(segment, segment->format, time),
      "reused", G_TYPE_BOOLEAN, meta->reused,
      NULL);
  /* clang-format on */
  GValue shares = G_VALUE_INIT, objects = G_VALUE_INIT;
  list_shares(meta->scene, &shares);
  gst_structure_take_value(fields, "shares", &shares);
  list_objects(meta->scene, &objects);
  gst_structure_take_value(fields, "objects", &objects);
  gst_element_post_message(GST_ELEMENT(element),
                           gst_message_new_element(GST_OBJECT(element), fields));
}

#ifdef HAVE_GST_ANALYTICS
/* At analysis size, lying as the frame does. Readers take 0 for the background, so a pixel holds
 * its class plus 1. */
static GstBuffer *analytics_mask(const HgmScene *scene) {
  guint width = scene->geometry.width, height = scene->geometry.height;
  hgm_orient_size(scene->geometry.orientation, &width, &height);
  g_autoptr(HgmScene) small = hgm_scene_scale(scene, width, height);
  gsize size;
  guint8 *map = g_bytes_unref_to_data(hgm_scene_get_map(small), &size);
  for (gsize i = 0; i < size; i++)
    map[i]++;
  GstBuffer *mask = gst_buffer_new_wrapped(map, size);
  gst_buffer_add_video_meta_full(mask, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, width,
                                 height, 1, (gsize[GST_VIDEO_MAX_PLANES]){0},
                                 (gint[GST_VIDEO_MAX_PLANES]){(gint)width});
  return mask;
}

static void attach_analytics(GstBuffer *buffer, const HgmScene *scene) {
  const guint n = hgm_classes_get_count(scene->classes) + 1;
  guint values[HGM_MAX_CLASSES + 1];
  GQuark names[HGM_MAX_CLASSES + 1];
  gfloat confidences[HGM_MAX_CLASSES + 1];
  for (guint i = 0; i < n; i++) {
    values[i] = i;
    names[i] = g_quark_from_string(i ? hgm_classes_get_name(scene->classes, i - 1) : "void");
    confidences[i] = -1; /* none, as is usual for a semantic mask */
  }
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta(buffer);
  if (!relations)
    relations = gst_buffer_add_analytics_relation_meta(buffer);
  GstAnalyticsMtd segmentation, classes;
  gst_analytics_relation_meta_add_segmentation_mtd(
      relations, analytics_mask(scene), GST_SEGMENTATION_TYPE_SEMANTIC, n, values, 0, 0,
      scene->geometry.frame_width, scene->geometry.frame_height, &segmentation);
  gst_analytics_relation_meta_add_cls_mtd(relations, n, confidences, names, &classes);
  gst_analytics_relation_meta_set_relation(
      relations, GST_ANALYTICS_REL_TYPE_RELATE_TO | GST_ANALYTICS_REL_TYPE_N_TO_N, segmentation.id,
      classes.id);
}
#endif

void gst_hgm_publish(GstBaseTransform *element, GstBuffer *buffer, const GstHgmSettings *settings) {
  const GstHgmMeta *meta = gst_buffer_get_hgm_meta(buffer);
  if (settings->roi_meta)
    attach_rois(buffer, meta->scene);
#ifdef HAVE_GST_ANALYTICS
  if (settings->analytics_meta)
    attach_analytics(buffer, meta->scene);
#endif
  if (settings->post_messages)
    post_message(element, buffer, meta);
}
