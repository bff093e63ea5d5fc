/* SPDX-License-Identifier: MIT */

#include "record/recorder.h"

#include <string.h>
#include <zstd.h>

#include "record/packing.h"
#include "record/stored.h"

#define COMPRESSION_LEVEL 1

struct _HgmRecorder {
  ZSTD_CCtx *compressor;
  HgmWorkspace *workspace;
};

HgmRecorder *hgm_recorder_new(void) {
  HgmRecorder *recorder = g_new(HgmRecorder, 1);
  *recorder = (HgmRecorder){ZSTD_createCCtx(), hgm_workspace_new(1)};
  return recorder;
}

void hgm_recorder_free(HgmRecorder *recorder) {
  ZSTD_freeCCtx(recorder->compressor);
  hgm_workspace_free(recorder->workspace);
  g_free(recorder);
}

void hgm_recorder_append_header(GString *bytes) {
  HgmStoredHeader header = {.version = HGM_RECORDING_VERSION};
  memcpy(header.magic, HGM_RECORDING_MAGIC, sizeof header.magic);
  g_string_append_len(bytes, (const char *)&header, sizeof header);
}

void hgm_recorder_append(HgmRecorder *recorder, GString *bytes, const HgmRecordHead *head,
                         const HgmScene *scene, gboolean regions) {
  g_autoptr(GBytes) packed = hgm_scene_pack(scene, regions, recorder->workspace);
  const gsize start = bytes->len, room = ZSTD_compressBound(g_bytes_get_size(packed));
  char *body = g_string_set_size(bytes, start + sizeof(HgmStoredHead) + room)->str + start +
               sizeof(HgmStoredHead);
  const gsize size =
      ZSTD_compressCCtx(recorder->compressor, body, room, g_bytes_get_data(packed, NULL),
                        g_bytes_get_size(packed), COMPRESSION_LEVEL);
  g_assert(!ZSTD_isError(size)); /* it has all the room that it can need */

  HgmStoredHead stored = {.body_size = (guint32)size,
                          .flags = head->moment.reused ? HGM_RECORD_REUSED : 0,
                          .time = head->moment.time,
                          .utc = head->moment.utc,
                          .fingerprint = head->fingerprint,
                          .body_checksum = hgm_record_checksum(body, size)};
  stored.checksum = hgm_record_checksum(&stored, G_STRUCT_OFFSET(HgmStoredHead, checksum));
  memcpy(bytes->str + start, &stored, sizeof stored);
  g_string_truncate(bytes, start + sizeof stored + size);
}
