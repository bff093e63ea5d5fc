/* SPDX-License-Identifier: MIT */

/* The base class of the analysis elements. A stage gives each frame a new scene, and leaves its
 * pixels alone. It keeps the properties, and reports the time that it takes as latency. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/settings.h"

typedef struct {
  GstBaseTransform parent;

  /* For the streaming thread. */
  GstVideoInfo info;
  GstHgmSettings settings; /* as they were when this frame came */
  HgmWorkspace *workspace;
  HgmScene *last; /* the last result; NULL after a break in the stream */
  gboolean live;
  guint n_timed;
  GstClockTimeDiff usual_time;

  /* Under the object lock. */
  GstHgmSettings wanted;
  GstClockTime latency;
} GstHgmStage;

/* All but @run are optional. */
typedef struct {
  GstBaseTransformClass parent;

  /* Workspaces that lend their scratch memory: one for each started element of this class. */
  GAsyncQueue *lenders;

  /* The part of the scene that @run needs. */
  HgmScenePart reads;

  /* A new scene for @buffer. @scene is the one that it came with, or NULL in the first stage. */
  HgmScene *(*run)(GstHgmStage *stage, GstBuffer *buffer, HgmScene *scene, GError **error);

  /* Only the first stage has this: whether to analyse @buffer, and not reuse the last scene. */
  gboolean (*is_due)(GstHgmStage *stage, GstBuffer *buffer);

  /* The stream breaks, or the element stops: free what was remembered of earlier frames. */
  void (*forget)(GstHgmStage *stage);

  /* Makes ready for @settings, or refuses them. It is called as the element starts, and then by
   * each thread that sets a @changed property. Never two at once. */
  gboolean (*adopt)(GstHgmStage *stage, const GstHgmSettings *settings, GstHgmProperty changed,
                    GError **error);
} GstHgmStageClass;

#define GST_TYPE_HGM_STAGE (gst_hgm_stage_get_type())
GType gst_hgm_stage_get_type(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstHgmStage, gst_object_unref)

/* For a subclass's class_init. @properties ends with GST_HGM_PROP_END. */
void gst_hgm_stage_class_describe(GstHgmStageClass *klass, const char *title,
                                  const char *description, const GstHgmProperty *properties);
