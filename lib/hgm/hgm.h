/* SPDX-License-Identifier: MIT */

/* All of libhgm's public API. */

#pragma once

#include "hgm/classes.h"
#include "hgm/error.h"
#include "hgm/frame.h"
#include "hgm/labeller.h"
#include "hgm/model.h"
#include "hgm/objects.h"
#include "hgm/regions.h"
#include "hgm/scene.h"
