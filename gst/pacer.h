/* SPDX-License-Identifier: MIT */

/* Tells when live frames are piling up, from how late each one comes: the running time of its
 * arrival less that of its capture. What a source and its decoder add to every frame is not known
 * beforehand, and is no backlog, so lateness is measured from a floor that the pacer finds. */

#pragma once

#include <gst/gst.h>

/* All zero is a fresh pacer. */
typedef struct {
  gboolean primed, behind;
  GstClockTimeDiff captured, lateness; /* of the last frame */
  GstClockTimeDiff floor;
  GstClockTimeDiff checked, checked_lateness; /* the frame at which catching up was last judged */
} GstHgmPacer;

/* Takes note of a frame, and says whether to pass it on unanalysed so as to catch up. */
gboolean gst_hgm_pacer_is_behind(GstHgmPacer *pacer, GstClockTimeDiff captured,
                                 GstClockTimeDiff arrived);
