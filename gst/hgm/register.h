/* SPDX-License-Identifier: MIT */

/* For applications that link the elements and do not load them as a plugin. */

#pragma once

#include <gst/gst.h>

#include "hgm/api.h"

G_BEGIN_DECLS

/**
 * gst_hgm_register:
 *
 * Makes the hgm elements known to this process, in place of any that a plugin file offers. Call it
 * after gst_init().
 *
 * Returns: whether that worked
 */
HGM_API gboolean gst_hgm_register(void);

G_END_DECLS
