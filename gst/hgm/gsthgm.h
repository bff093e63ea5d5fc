/* SPDX-License-Identifier: MIT */

/* All of the public API of libgsthgm and libhgm. */

#pragma once

#include "gst/hgm/meta.h"
#include "gst/hgm/register.h"
#include "hgm/hgm.h"
