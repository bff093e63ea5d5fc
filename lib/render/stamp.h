/* SPDX-License-Identifier: MIT */

/* A small cairo drawing, made ready to be blended into many frames of one kind. */

#pragma once

#include <cairo.h>

#include "hgm/frame.h"

typedef struct _HgmStamp HgmStamp;

/* @drawing is an upright ARGB32 image with even sides. The stamp is turned to suit the orientation
 * of @frame. */
HgmStamp *hgm_stamp_new(cairo_surface_t *drawing, const HgmFrame *frame);
void hgm_stamp_free(HgmStamp *stamp);

/* Puts the stamp's bottom left corner at (@x, @y) of the upright picture, or as near as keeps it
 * inside. A stamp that is larger than @frame is left out. */
void hgm_stamp_press(const HgmStamp *stamp, const HgmFrame *frame, double x, double y);
