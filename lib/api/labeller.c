/* SPDX-License-Identifier: MIT */

#include "hgm/labeller.h"

#include "hgm/error.h"
#include "model/stages.h"

struct _HgmLabeller {
  GObject parent;
  HgmModel *model;
  guint size;
  HgmInferOptions options; /* its names are interned */
  HgmWorkspace *workspace;
  HgmTracker *tracker; /* NULL unless tracking */
  HgmInferrer *inferrer;
};

G_DEFINE_TYPE(HgmLabeller, hgm_labeller, G_TYPE_OBJECT)

static void finalize(GObject *object) {
  HgmLabeller *self = HGM_LABELLER(object);
  hgm_inferrer_free(self->inferrer);
  g_clear_pointer(&self->tracker, hgm_tracker_free);
  hgm_workspace_free(self->workspace);
  g_clear_pointer(&self->model, hgm_model_unref);
  G_OBJECT_CLASS(hgm_labeller_parent_class)->finalize(object);
}

static void hgm_labeller_class_init(HgmLabellerClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
}

static void hgm_labeller_init(HgmLabeller *self) {
  self->options = HGM_INFER_DEFAULTS;
  self->workspace = hgm_workspace_new(1);
  self->inferrer = hgm_inferrer_new();
}

HgmLabeller *hgm_labeller_new(HgmModel *model) {
  g_return_val_if_fail(model != NULL, NULL);
  HgmLabeller *labeller = g_object_new(HGM_TYPE_LABELLER, NULL);
  labeller->model = hgm_model_ref(model);
  return labeller;
}

void hgm_labeller_set_tracking(HgmLabeller *labeller, gboolean tracking) {
  g_clear_pointer(&labeller->tracker, hgm_tracker_free);
  labeller->tracker = tracking ? hgm_tracker_new() : NULL;
}

void hgm_labeller_set_analysis_size(HgmLabeller *labeller, guint size) {
  labeller->size = size;
}

void hgm_labeller_set_threads(HgmLabeller *labeller, guint n_threads) {
  hgm_workspace_set_threads(labeller->workspace, n_threads);
}

gboolean hgm_labeller_set_inference(HgmLabeller *labeller, const char *structure,
                                    const char *solver, gfloat alpha, gfloat beta, GError **error) {
  const HgmInferOptions options = {g_intern_string(structure), g_intern_string(solver), alpha,
                                   beta};
  if (!hgm_infer_options_check(&options, error))
    return FALSE;
  labeller->options = options;
  return TRUE;
}

HgmScene *hgm_labeller_label(HgmLabeller *labeller, const HgmFrame *frame, GError **error) {
  if (!labeller->model) { /* as after Hgm.Labeller() in Python */
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
                "this labeller has no model. Make it with hgm_labeller_new().");
    return NULL;
  }
  return hgm_label_frame(labeller->model, frame, labeller->size, &labeller->options,
                         labeller->tracker, labeller->inferrer, labeller->workspace, error);
}

HgmScene *hgm_labeller_label_pixels(HgmLabeller *labeller, HgmFormat format, guint width,
                                    guint height, const guint8 *pixels, gsize size,
                                    GError **error) {
  if (format > HGM_FORMAT_GRAY8 || height == 0 || size % height != 0 || size / height > G_MAXINT) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
                "%zu bytes are not %u equal rows of RGB or grey pixels.", size, height);
    return NULL;
  }
  const HgmFrame frame = {.format = format,
                          .width = width,
                          .height = height,
                          .planes = {(guint8 *)pixels},
                          .strides = {(gint)(size / height)}};
  return hgm_labeller_label(labeller, &frame, error);
}
