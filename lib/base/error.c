/* SPDX-License-Identifier: MIT */

#include "hgm/error.h"

GQuark hgm_error_quark(void) {
  return g_quark_from_static_string("hgm-error-quark");
}
