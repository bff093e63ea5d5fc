/* SPDX-License-Identifier: MIT */

/* The stages from a frame to its labels. Each takes its methods from the scene's model, and returns
 * a new scene, or NULL. The elements, training and evaluation all run these. */

#pragma once

#include "base/scene.h"
#include "infer/inferrer.h"
#include "track/tracker.h"

/* @size is the analysis size in pixels; 0 is the model's own. */
HGM_API HgmScene *hgm_stage_segment(HgmModel *model, const HgmFrame *frame, guint size,
                                    HgmWorkspace *workspace, GError **error);

/* The rest fail with HGM_ERROR_ORDER if @scene lacks the part that they read. */
HGM_API HgmScene *hgm_stage_describe(const HgmScene *scene, HgmWorkspace *workspace,
                                     GError **error);
HGM_API HgmScene *hgm_stage_classify(const HgmScene *scene, HgmWorkspace *workspace,
                                     GError **error);

HGM_API HgmScene *hgm_stage_track(const HgmScene *scene, HgmTracker *tracker,
                                  HgmWorkspace *workspace, GError **error);

typedef struct {
  const char *structure, *solver; /* by name; NULL is the model's */
  float alpha, beta;              /* negative is the model's */
} HgmInferOptions;

#define HGM_INFER_DEFAULTS ((HgmInferOptions){.alpha = -1, .beta = -1})

/* Checks the names, so that a wrong one can be refused before there is a frame. */
HGM_API gboolean hgm_infer_options_check(const HgmInferOptions *options, GError **error);

HGM_API HgmScene *hgm_stage_infer(const HgmScene *scene, const HgmInferOptions *options,
                                  HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error);

/* All the stages in turn. @tracker may be NULL. */
HgmScene *hgm_label_frame(HgmModel *model, const HgmFrame *frame, guint size,
                          const HgmInferOptions *options, HgmTracker *tracker,
                          HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error);

/* The same for one picture on its own. */
HGM_API HgmScene *hgm_label_picture(HgmModel *model, const HgmFrame *frame, guint size,
                                    const HgmInferOptions *options, HgmWorkspace *workspace,
                                    GError **error);
