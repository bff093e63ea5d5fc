/* SPDX-License-Identifier: MIT */

/* Kingma and Ba, "Adam: A Method for Stochastic Optimization". */

#pragma once

#include <glib.h>

#define HGM_MOMENTUM 0.9F

/* Takes the @step th step, counted from 1, on @n @values. The moments start as zeros. */
void hgm_adam_step(guint step, float rate, gsize n, const float *gradient, float *first_moments,
                   float *second_moments, float *values);
