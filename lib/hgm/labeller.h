/* SPDX-License-Identifier: MIT */

/* Labels pictures in memory, without GStreamer. One thread uses a labeller at a time; labellers on
 * several threads may share a model. */

#pragma once

#include "hgm/frame.h"
#include "hgm/model.h"
#include "hgm/scene.h"

G_BEGIN_DECLS

#define HGM_TYPE_LABELLER (hgm_labeller_get_type())
HGM_API
G_DECLARE_FINAL_TYPE(HgmLabeller, hgm_labeller, HGM, LABELLER, GObject)

/**
 * hgm_labeller_new:
 * @model: a model
 *
 * Returns: (transfer full): a labeller that takes each picture on its own, on one thread, at the
 *   model's analysis size and with the model's inference
 */
HGM_API HgmLabeller *hgm_labeller_new(HgmModel *model);

/**
 * hgm_labeller_set_tracking:
 * @labeller: a labeller
 * @tracking: whether the pictures are the frames of a video, which gives steadier labels and
 *   lasting object ids
 *
 * Tracking starts afresh at each call, so call it again after a seek.
 */
HGM_API void hgm_labeller_set_tracking(HgmLabeller *labeller, gboolean tracking);

/**
 * hgm_labeller_set_analysis_size:
 * @labeller: a labeller
 * @size: the analysis image's width times its height; 0 is the model's own
 */
HGM_API void hgm_labeller_set_analysis_size(HgmLabeller *labeller, guint size);

/**
 * hgm_labeller_set_threads:
 * @labeller: a labeller
 * @n_threads: how many share the work on a picture; 0 is one for each core
 */
HGM_API void hgm_labeller_set_threads(HgmLabeller *labeller, guint n_threads);

/**
 * hgm_labeller_set_inference:
 * @labeller: a labeller
 * @structure: (nullable): a structure's name, or %NULL for the model's
 * @solver: (nullable): a solver's name, or %NULL for the model's
 * @alpha: the weight of the terms between neighbours, or -1 for the model's
 * @beta: the weight of the terms between levels, or -1 for the model's
 * @error: where to report an unknown name
 *
 * Returns: whether they were taken
 */
HGM_API gboolean hgm_labeller_set_inference(HgmLabeller *labeller, const char *structure,
                                            const char *solver, gfloat alpha, gfloat beta,
                                            GError **error);

/**
 * hgm_labeller_label: (skip)
 * @labeller: a labeller
 * @frame: a picture, which is only read
 * @error: where to report a frame that is malformed or past the limits
 *
 * Returns: (transfer full): its scene, or %NULL
 */
HGM_API HgmScene *hgm_labeller_label(HgmLabeller *labeller, const HgmFrame *frame, GError **error);

/**
 * hgm_labeller_label_pixels:
 * @labeller: a labeller
 * @format: one of the RGB formats, or grey
 * @width: in pixels
 * @height: in pixels
 * @pixels: (array length=size): upright rows, all of the same length
 * @size: of @pixels, in bytes
 * @error: where to report a size that does not fit
 *
 * hgm_labeller_label() for other languages.
 *
 * Returns: (transfer full): the picture's scene, or %NULL
 */
HGM_API HgmScene *hgm_labeller_label_pixels(HgmLabeller *labeller, HgmFormat format, guint width,
                                            guint height, const guint8 *pixels, gsize size,
                                            GError **error);

G_END_DECLS
