/* SPDX-License-Identifier: MIT */

/* The stages from a frame to its labels. Each takes its methods from the scene's model, and returns
 * a new scene, or NULL. The elements, training and evaluation all run these. */

#pragma once

#include "base/scene.h"

/* @size is the analysis size in pixels; 0 is the model's own. */
HGM_API HgmScene *hgm_stage_segment(HgmModel *model, const HgmFrame *frame, guint size,
                                    HgmWorkspace *workspace, GError **error);

/* The rest fail with HGM_ERROR_ORDER if @scene lacks the part that they read. */
HGM_API HgmScene *hgm_stage_describe(const HgmScene *scene, HgmWorkspace *workspace,
                                     GError **error);
HGM_API HgmScene *hgm_stage_classify(const HgmScene *scene, HgmWorkspace *workspace,
                                     GError **error);

/* Remembers the last scene's regions. It starts afresh by itself at a cut, and when the model or
 * the geometry changes. After a seek or a flush, free it and make another. */
typedef struct _HgmTracker HgmTracker;

HGM_API HgmTracker *hgm_tracker_new(void);
HGM_API void hgm_tracker_free(HgmTracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmTracker, hgm_tracker_free)

HGM_API HgmScene *hgm_stage_track(const HgmScene *scene, HgmTracker *tracker,
                                  HgmWorkspace *workspace, GError **error);

/* Remembers the last scene's beliefs and objects, and uses them only for a scene that is linked to
 * that one. It never needs a reset. */
typedef struct _HgmInferrer HgmInferrer;

HGM_API HgmInferrer *hgm_inferrer_new(void);
HGM_API void hgm_inferrer_free(HgmInferrer *inferrer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmInferrer, hgm_inferrer_free)

typedef struct {
  const char *structure, *solver; /* by name; NULL is the model's */
  float alpha, beta;              /* negative is the model's */
} HgmInferOptions;

#define HGM_INFER_DEFAULTS ((HgmInferOptions){.alpha = -1, .beta = -1})

/* Checks the names, so that a wrong one can be refused before there is a frame. */
HGM_API gboolean hgm_infer_options_check(const HgmInferOptions *options, GError **error);

HGM_API HgmScene *hgm_stage_infer(const HgmScene *scene, const HgmInferOptions *options,
                                  HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error);

/* All the stages in turn, for one picture on its own. */
HGM_API HgmScene *hgm_label_picture(HgmModel *model, const HgmFrame *frame, guint size,
                                    const HgmInferOptions *options, HgmWorkspace *workspace,
                                    GError **error);
