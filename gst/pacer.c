/* SPDX-License-Identifier: MIT */

#include "gst/pacer.h"

/* How much of the stream is skipped before asking whether skipping helps. */
#define PATIENCE (250 * GST_MSECOND)
#define PATIENT_FRAMES 8

/* Lateness that skipping does not reduce is not of our making, and becomes the floor. */
static gboolean skipping_helps(GstHgmPacer *pacer, GstClockTimeDiff period) {
  if (pacer->captured - pacer->checked < MAX(PATIENCE, PATIENT_FRAMES * period))
    return TRUE;
  if (pacer->lateness > pacer->checked_lateness - period) {
    pacer->floor = pacer->lateness;
    return FALSE;
  }
  pacer->checked = pacer->captured;
  pacer->checked_lateness = pacer->lateness;
  return TRUE;
}

gboolean gst_hgm_pacer_is_behind(GstHgmPacer *pacer, GstClockTimeDiff captured,
                                 GstClockTimeDiff arrived) {
  const GstClockTimeDiff lateness = arrived - captured, period = captured - pacer->captured;
  if (!pacer->primed || period <= 0) {
    *pacer = (GstHgmPacer){TRUE, FALSE, captured, lateness, .floor = lateness};
    return FALSE;
  }
  const gboolean next_is_waiting = lateness > pacer->floor + period;
  const gboolean was_waiting = lateness < pacer->lateness - period / 2;
  pacer->captured = captured;
  pacer->lateness = lateness;
  pacer->floor = MIN(pacer->floor, lateness);

  if (pacer->behind) {
    /* Going on while frames were waiting also lowers a floor that a stall had raised. */
    pacer->behind = (next_is_waiting || was_waiting) && skipping_helps(pacer, period);
  } else if (next_is_waiting) {
    pacer->behind = TRUE;
    pacer->checked = captured;
    pacer->checked_lateness = lateness;
  }
  return pacer->behind;
}
