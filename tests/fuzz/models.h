/* SPDX-License-Identifier: MIT */

/* The smallest models there can be, and a frame for them to label. */

#pragma once

#include "base/scene.h"

#define FRAME_WIDTH 64
#define FRAME_HEIGHT 48

/* The recipe's lines for a network of two layers that trains for two steps. */
#define SMALL_NETWORK                                                                              \
  "[network]\npooled=a\nsteps=2\ngroups=1\ncrop-width=16\ncrop-height=16\n"                        \
  "[layers]\na=input 3x3/2 16\nb=a 1x1 16 + a\n"

const HgmFrame *small_frame(void);

/* Learns from one drawn street. @text is a recipe, and @checkpoint may be NULL. */
HgmModel *train_small_model(const char *text, const char *checkpoint, GError **error);
