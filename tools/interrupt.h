/* SPDX-License-Identifier: MIT */

/* Ctrl-C, SIGTERM and SIGHUP as a request to finish tidily. */

#pragma once

#include <glib.h>

/* Another such signal, a few seconds after the first, ends the process at once. */
void interrupt_catch(void);

gboolean interrupted(void);
