/* SPDX-License-Identifier: MIT */

/* libFuzzer's entry points. With $HGM_FUZZ_SEEDS set, a target first writes its seeds there. */

#include "fuzz/target.h"

#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

void save_bytes(const char *path, GBytes *bytes) {
  g_autoptr(GError) error = NULL;
  g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                           G_FILE_SET_CONTENTS_NONE, 0666, &error);
  g_assert_no_error(error);
}

static void write_seed(GBytes *seed, gboolean valid) {
  g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, seed);
  g_autofree char *path = g_build_filename(g_getenv("HGM_FUZZ_SEEDS"), name, NULL);
  save_bytes(path, seed);
  g_autoptr(GError) error = NULL;
  if (fuzz(seed, &error) != valid)
    g_error("the seed %s: %s", path, error ? error->message : "it is accepted");
  g_bytes_unref(seed);
}

void add_seed(GBytes *seed) {
  write_seed(seed, TRUE);
}

void add_text_seed(const char *text) {
  write_seed(g_bytes_new(text, strlen(text)), TRUE);
}

void add_refused_seed(const char *text) {
  write_seed(g_bytes_new(text, strlen(text)), FALSE);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  if (g_getenv("HGM_FUZZ_SEEDS"))
    make_seeds();
  return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
  g_autoptr(GBytes) input = g_bytes_new_static(data, size);
  g_autoptr(GError) error = NULL;
  const gboolean accepted = fuzz(input, &error);
  g_assert_true(accepted == (error == NULL));
  if (error && !g_utf8_validate(error->message, -1, NULL))
    g_error("a message is not UTF-8: %s", error->message);
  return 0;
}
