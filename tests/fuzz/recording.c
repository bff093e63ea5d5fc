/* SPDX-License-Identifier: MIT */

/* A whole recording, replayed over a few frames. The linker wraps zlib's CRC so that it is always
 * 0, in the seeds too. The file is in the working folder. */

#include <zlib.h>

#include "fuzz/models.h"
#include "fuzz/scenes.h"
#include "fuzz/target.h"
#include "record/player.h"
#include "record/recorder.h"

#define PATH "input.hgmrec"
#define N_FRAMES 3
#define DURATION 40000000 /* nanoseconds */

uLong __wrap_crc32_z(uLong crc, const Bytef *bytes, z_size_t size);

uLong __wrap_crc32_z(uLong crc, const Bytef *bytes, z_size_t size) {
  return 0;
}

static gboolean replay(gboolean verify, GError **error) {
  g_autoptr(HgmPlayer) player = hgm_player_open(PATH, verify, error);
  static const gint64 times[] = {0, DURATION, 2 * DURATION, 0, HGM_NO_TIME, 100LL * DURATION};
  for (guint i = 0; player && i < G_N_ELEMENTS(times); i++) {
    g_autoptr(HgmScene) scene = NULL;
    if (hgm_player_find(player, small_frame(), DURATION, &(HgmMoment){times[i]}, &scene, error) ==
        HGM_PLAYER_FAILED)
      return FALSE;
    if (scene && i == 1 && !verify)
      use_scene(scene, 1);
  }
  return player != NULL;
}

gboolean fuzz(GBytes *input, GError **error) {
  save_bytes(PATH, input);
  return replay(FALSE, error) && replay(TRUE, error);
}

void make_seeds(void) {
  g_autoptr(HgmScene) scene = seed_scene();
  g_autoptr(HgmRecorder) recorder = hgm_recorder_new();
  GString *file = g_string_new(NULL);
  hgm_recorder_append_header(file);
  for (gint64 i = 0; i < N_FRAMES; i++) {
    const HgmRecordHead head = {{i * DURATION, i == 1 ? 1 : HGM_NO_TIME, i == 2},
                                hgm_fingerprint(small_frame())};
    hgm_recorder_append(recorder, file, &head, scene, i == 1);
  }
  add_seed(g_string_free_to_bytes(file));
}
