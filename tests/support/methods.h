/* SPDX-License-Identifier: MIT */

/* A method on its own, outside any model. */

#pragma once

#include "base/method.h"

/* The `self` of a method whose parameters are all numbers, for g_free(). @settings are lines of its
 * group in a recipe. */
gpointer method_configure(const HgmMethod *method, const char *settings);
