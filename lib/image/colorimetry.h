/* SPDX-License-Identifier: MIT */

/* The numbers of ITU-R BT.601, BT.709, BT.2020 and BT.2100. Signals and light run from 0 to 1. */

#pragma once

#include "hgm/frame.h"

/* The white that BT.2408 gives to graphics, and the light of a full PQ signal, in cd/m². */
#define HGM_HDR_WHITE 203.0
#define HGM_PQ_PEAK 10000.0

/* Each primary's share of luma. */
typedef struct {
  double red, green, blue;
} HgmLumaWeights;

HgmLumaWeights hgm_luma_weights(HgmColourMatrix matrix);

/* Between HLG and the light of the scene. */
double hgm_hlg_light(double signal);
double hgm_hlg_signal(double light);

/* Between PQ and the light of the display. */
double hgm_pq_light(double signal);
double hgm_pq_signal(double light);
