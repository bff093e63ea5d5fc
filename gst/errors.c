/* SPDX-License-Identifier: MIT */

#include "gst/errors.h"

#include <gio/gio.h>

#include "gst/elements.h"
#include "hgm/error.h"

static const struct {
  const char *name, *makers;
} parts[] = {
    [HGM_PART_HIERARCHY] = {"regions", "hgmsegment"},
    [HGM_PART_FEATURES] = {"features", "hgmfeatures"},
    [HGM_PART_SCORES] = {"class scores", "hgmforest"},
    [HGM_PART_LINKS] = {"links", "hgmtrack"},
    [HGM_PART_LABELLING] = {"labels", "hgminfer"},
};

static gboolean has_part(const HgmScene *scene, HgmScenePart part) {
  const gconstpointer values[] = {scene->hierarchy, scene->features, scene->scores, scene->links,
                                  scene->labelling};
  return values[part] != NULL;
}

/* The elements that would take @scene, which may be NULL, as far as @part. */
static char *missing_stages(const HgmScene *scene, HgmScenePart part) {
  if (!scene && part == HGM_PART_LABELLING)
    return g_strdup("hgmlabel or hgmreplay");
  GString *stages = g_string_new(NULL);
  for (HgmScenePart step = HGM_PART_HIERARCHY; step <= part; step++) {
    const gboolean optional = step == HGM_PART_LINKS && step != part;
    if (!optional && !(scene && has_part(scene, step)))
      g_string_append_printf(stages, "%s%s", stages->len ? " ! " : "", parts[step].makers);
  }
  return g_string_free(stages, FALSE);
}

static char *describe_lack(const HgmScene *scene, HgmScenePart part) {
  if (scene && !scene->model)
    return g_strdup_printf("replayed frames carry no %s. %s", parts[part].name,
                           part == HGM_PART_HIERARCHY ? "Record them with hgmexport regions=true."
                                                      : "Put hgmlabel in the place of hgmreplay.");
  g_autofree char *stages = missing_stages(scene, part);
  return g_strdup_printf("frames carry no %s. Put %s before this element.", parts[part].name,
                         stages);
}

const GstHgmMeta *gst_hgm_require(GstElement *element, GstBuffer *buffer, const GstVideoInfo *info,
                                  HgmScenePart part) {
  const GstHgmMeta *meta = gst_buffer_get_hgm_meta(buffer);
  const HgmScene *scene = meta ? meta->scene : NULL;
  const gboolean fits = scene && scene->geometry.frame_width == (guint)info->width &&
                        scene->geometry.frame_height == (guint)info->height;
  if (fits && has_part(scene, part))
    return meta;

  g_autofree char *cause =
      (scene && !fits) || gst_buffer_lost_hgm_meta(buffer)
          ? g_strdup_printf("the %s were dropped on the way here, by a crop, a flip, added borders "
                            "or a change of aspect. Do that before labelling, or after this "
                            "element.",
                            parts[part].name)
          : describe_lack(scene, part);
  GST_ELEMENT_ERROR(element, STREAM, FAILED, ("%s: %s", GST_ELEMENT_NAME(element), cause), (NULL));
  return NULL;
}

static GstResourceError resource_code(const GError *error) {
  if (g_error_matches(error, HGM_ERROR, HGM_ERROR_NOT_FOUND) ||
      g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
      g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return GST_RESOURCE_ERROR_NOT_FOUND;
  if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ||
      g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    return GST_RESOURCE_ERROR_NO_SPACE_LEFT;
  return error->domain == HGM_ERROR ? GST_RESOURCE_ERROR_SETTINGS : GST_RESOURCE_ERROR_FAILED;
}

void gst_hgm_post_error(GstElement *element, const GError *error) {
  gst_element_message_full(element, GST_MESSAGE_ERROR, GST_RESOURCE_ERROR, resource_code(error),
                           g_strdup_printf("%s: %s", GST_ELEMENT_NAME(element), error->message),
                           NULL, __FILE__, GST_FUNCTION, __LINE__);
}
