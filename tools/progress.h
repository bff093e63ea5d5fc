/* SPDX-License-Identifier: MIT */

/* Progress and time left, on standard error: one line that changes on a terminal, and a line now
 * and then in a log. */

#pragma once

#include <glib.h>

/* An HgmProgress. A @total of 0 is unknown. Any thread may call it. */
void progress_show(const char *task, guint done, guint total, gpointer unused);

/* Call it before printing anything else. */
void progress_erase(void);

/* As "4.2 s", "3 min 20 s" or "2 h 05 min". */
char *format_duration(double seconds);
