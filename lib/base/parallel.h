/* SPDX-License-Identifier: MIT */

/* A parallel loop on GLib's shared threads. */

#pragma once

#include <glib.h>

#include "hgm/api.h"

/* @worker is below the loop's thread count and no two jobs run under it at once: use it to pick
 * scratch memory, never to decide a result. */
typedef void (*HgmJob)(guint job, guint worker, gpointer data);

/* Runs jobs 0 to @n_jobs - 1 on at most @n_threads threads, the caller's among them, and returns
 * when all are done. Loops may nest. */
HGM_API void hgm_parallel_for(guint n_threads, guint n_jobs, HgmJob job, gpointer data);
