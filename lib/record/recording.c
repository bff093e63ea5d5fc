/* SPDX-License-Identifier: MIT */

#include "record/recording.h"

#include <string.h>
#include <zstd.h>

#include "hgm/error.h"
#include "record/packing.h"
#include "record/stored.h"

#define MAX_BODY_SIZE ZSTD_COMPRESSBOUND(HGM_MAX_PACKED_SIZE)
#define MAX_TIME (G_MAXINT64 / 2) /* 146 years, so that sums and differences of times fit */

typedef struct {
  gint64 time;
  goffset offset;
} Entry;

struct _HgmRecording {
  GInputStream *stream;
  gboolean checksums, damaged;
  GArray *entries;
  ZSTD_DCtx *decompressor;
  HgmWorkspace *workspace;
  HgmClasses *classes; /* of the last scene read */
};

static gint64 known_time(gint64 time) {
  return time >= 0 && time <= MAX_TIME ? time : HGM_NO_TIME;
}

static gboolean read_at(HgmRecording *self, goffset offset, gpointer bytes, gsize size,
                        GError **error) {
  gsize n_read;
  if (!g_seekable_seek(G_SEEKABLE(self->stream), offset, G_SEEK_SET, NULL, error) ||
      !g_input_stream_read_all(self->stream, bytes, size, &n_read, NULL, error))
    return FALSE;
  return n_read == size || hgm_fail(error, HGM_ERROR_INVALID, "the file has become shorter.");
}

static gboolean is_sound(const HgmRecording *self, const HgmStoredHead *head) {
  return head->body_size <= MAX_BODY_SIZE &&
         (!self->checksums ||
          head->checksum == hgm_record_checksum(head, G_STRUCT_OFFSET(HgmStoredHead, checksum)));
}

static gboolean check_header(HgmRecording *self, goffset file_size, GError **error) {
  HgmStoredHeader header = {0};
  if (file_size >= (goffset)sizeof header && !read_at(self, 0, &header, sizeof header, error))
    return FALSE;
  if (file_size == 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "the file is empty.");
  if (memcmp(header.magic, HGM_RECORDING_MAGIC, sizeof header.magic) != 0)
    return hgm_fail(error, HGM_ERROR_INVALID, "this is not a recording%s.",
                    header.magic[0] == '{' ? ". JSON Lines cannot be replayed: export to a name "
                                             "that ends in .hgmrec"
                                           : " made by hgmexport");
  if (header.version != HGM_RECORDING_VERSION)
    return hgm_fail(error, HGM_ERROR_UNSUPPORTED,
                    "the recording has format version %u, and this hgm reads version %d.",
                    header.version, HGM_RECORDING_VERSION);
  return TRUE;
}

static gint earliest_first(gconstpointer a, gconstpointer b) {
  const gint64 first = ((const Entry *)a)->time, second = ((const Entry *)b)->time;
  return (first > second) - (first < second);
}

static gboolean list_records(HgmRecording *self, goffset file_size, GError **error) {
  Entry entry = {.offset = sizeof(HgmStoredHeader)};
  while (entry.offset + (goffset)sizeof(HgmStoredHead) <= file_size) {
    HgmStoredHead head;
    if (!read_at(self, entry.offset, &head, sizeof head, error))
      return FALSE;
    self->damaged = !is_sound(self, &head);
    const goffset end = entry.offset + (goffset)sizeof head + head.body_size;
    if (self->damaged || end > file_size)
      break;
    const gint64 time = known_time(head.time);
    entry.time = time == HGM_NO_TIME ? entry.time : time;
    g_array_append_val(self->entries, entry);
    entry.offset = end;
  }
  g_array_sort(self->entries, earliest_first); /* it is stable */
  return self->entries->len > 0 || hgm_fail(error, HGM_ERROR_INVALID, "the recording %s.",
                                            self->damaged ? "is damaged" : "holds no whole frame");
}

HgmRecording *hgm_recording_open(GInputStream *stream, gboolean checksums, GError **error) {
  g_autoptr(HgmRecording) self = g_new(HgmRecording, 1);
  *self = (HgmRecording){.stream = g_object_ref(stream),
                         .checksums = checksums,
                         .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                         .decompressor = ZSTD_createDCtx(),
                         .workspace = hgm_workspace_new(1)};
  if (!g_seekable_seek(G_SEEKABLE(stream), 0, G_SEEK_END, NULL, error))
    return NULL;
  const goffset file_size = g_seekable_tell(G_SEEKABLE(stream));
  return check_header(self, file_size, error) && list_records(self, file_size, error)
             ? g_steal_pointer(&self)
             : NULL;
}

void hgm_recording_free(HgmRecording *recording) {
  g_object_unref(recording->stream);
  g_array_unref(recording->entries);
  ZSTD_freeDCtx(recording->decompressor);
  hgm_workspace_free(recording->workspace);
  g_clear_pointer(&recording->classes, hgm_classes_unref);
  g_free(recording);
}

guint hgm_recording_length(const HgmRecording *recording) {
  return recording->entries->len;
}

gint64 hgm_recording_time(const HgmRecording *recording, guint index) {
  return g_array_index(recording->entries, Entry, index).time;
}

gboolean hgm_recording_is_damaged(const HgmRecording *recording) {
  return recording->damaged;
}

static gboolean read_head(HgmRecording *self, guint index, HgmStoredHead *head, GError **error) {
  return read_at(self, g_array_index(self->entries, Entry, index).offset, head, sizeof *head,
                 error) &&
         (is_sound(self, head) || hgm_fail(error, HGM_ERROR_INVALID, "the file has changed."));
}

gboolean hgm_recording_read_head(HgmRecording *recording, guint index, HgmRecordHead *head,
                                 GError **error) {
  HgmStoredHead stored;
  if (!read_head(recording, index, &stored, error))
    return FALSE;
  *head = (HgmRecordHead){
      {known_time(stored.time), known_time(stored.utc), (stored.flags & HGM_RECORD_REUSED) != 0},
      stored.fingerprint};
  return TRUE;
}

static GBytes *decompress(HgmRecording *self, const guint8 *body, gsize body_size, GError **error) {
  const guint64 size = ZSTD_getFrameContentSize(body, body_size); /* huge if it is not known */
  if (size > HGM_MAX_PACKED_SIZE) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_LIMIT, "it does not unpack to %d MiB or less.",
                HGM_MAX_PACKED_SIZE >> 20);
    return NULL;
  }
  g_autofree guint8 *packed = g_malloc(size);
  if (ZSTD_decompressDCtx(self->decompressor, packed, size, body, body_size) != size) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "it cannot be unpacked.");
    return NULL;
  }
  return g_bytes_new_take(g_steal_pointer(&packed), size);
}

static GBytes *read_packed(HgmRecording *self, guint index, GError **error) {
  HgmStoredHead head;
  if (!read_head(self, index, &head, error))
    return NULL;
  const gsize size = head.body_size;
  g_autofree guint8 *body = g_malloc(size + 1);
  const goffset offset = g_array_index(self->entries, Entry, index).offset + (goffset)sizeof head;
  if (!read_at(self, offset, body, size, error))
    return NULL;
  if (self->checksums && head.body_checksum != hgm_record_checksum(body, size)) {
    g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "its checksum is wrong.");
    return NULL;
  }
  return decompress(self, body, size, error);
}

HgmScene *hgm_recording_read_scene(HgmRecording *recording, guint index, GError **error) {
  g_autoptr(GBytes) packed = read_packed(recording, index, error);
  HgmScene *scene =
      packed ? hgm_scene_unpack(packed, recording->classes, recording->workspace, error) : NULL;
  if (!scene) {
    g_prefix_error(error, "frame %u of the recording is damaged: ", index);
    return NULL;
  }
  g_clear_pointer(&recording->classes, hgm_classes_unref);
  recording->classes = hgm_classes_ref(scene->classes);
  return scene;
}
