/* SPDX-License-Identifier: MIT */

/* The plugin file. The elements themselves are in libgsthgm, so that a process has one copy of them
 * whether it links them, loads them or does both. */

#include "gst/elements.h"

#define PACKAGE "hgm"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, hgm, GST_HGM_DESCRIPTION,
                  gst_hgm_plugin_init, HGM_VERSION, "MIT/X11", PACKAGE, PACKAGE)
