/* SPDX-License-Identifier: MIT */

#include "support/methods.h"

#include <check.h>

#include "model/params.h"

gpointer method_configure(const HgmMethod *method, const char *settings) {
  g_autofree char *text = g_strdup_printf("[%s]\n%s", method->name, settings);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) error = NULL;
  gpointer self = g_malloc0(method->size);
  if (!g_key_file_load_from_data(file, text, -1, G_KEY_FILE_NONE, &error) ||
      !hgm_params_read(method->params, file, method->name, self, &error))
    ck_abort_msg("%s", error->message);
  return self;
}
