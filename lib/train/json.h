/* SPDX-License-Identifier: MIT */

/* json-glib, guarded against what it mishandles in a file that anyone may have written. */

#pragma once

#include <json-glib/json-glib.h>

JsonNode *hgm_json_parse(GBytes *json, GError **error);
