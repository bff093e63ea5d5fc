/* SPDX-License-Identifier: MIT */

#include "record/player.h"

#include <math.h>

#include "base/files.h"
#include "hgm/error.h"

#define MILLISECOND G_GINT64_CONSTANT(1000000)
#define LEAST_TOLERANCE (2 * MILLISECOND) /* Matroska rounds times to 1 ms */
#define LONGEST_REUSE (1000 * MILLISECOND)

#define FIRST_REACH 150   /* records that are searched for the first frame */
#define REACH 2           /* and on each side for later ones */
#define MOST_STRANGERS 12 /* in a row; fewer may be a fault in the video */

/* Distances of fingerprints. Hard coding and scaling give up to 0.025, the next frame of a drive
 * about 0.06, and the same motorway a few seconds on 0.15 or more. */
#define SAME 0.04F
#define STRANGE 0.1F
#define STRANGE_TO_NEIGHBOUR 0.3F /* for a frame that was not itself recorded */

struct _HgmPlayer {
  HgmRecording *recording;
  gboolean verify;
  gboolean aligned, recognised;
  gint64 offset; /* from the video's time to the recording's */
  guint next;    /* the record after the last one found */
  guint n_strangers;
};

/* One frame's search. */
typedef struct {
  HgmPlayer *player;
  HgmFingerprint fingerprint;
  gint64 time, tolerance;
} Search;

static HgmRecording *open_recording(const char *path, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    const gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_set_error(error, HGM_ERROR, exists ? HGM_ERROR_INVALID : HGM_ERROR_NOT_FOUND,
                exists ? "not a regular file." : "there is no such file.");
    return NULL;
  }
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
  return stream ? hgm_recording_open(G_INPUT_STREAM(stream), TRUE, error) : NULL;
}

HgmPlayer *hgm_player_open(const char *path, gboolean verify, GError **error) {
  HgmRecording *recording = open_recording(path, error);
  if (!recording) {
    hgm_blame_file(error, path);
    return NULL;
  }
  return g_memdup2(&(HgmPlayer){recording, verify}, sizeof(HgmPlayer));
}

void hgm_player_free(HgmPlayer *player) {
  hgm_recording_free(player->recording);
  g_free(player);
}

static gint64 time_of(const HgmPlayer *self, gint64 index) {
  return hgm_recording_time(self->recording, (guint)index);
}

/* The last record at or before the frame's time plus @offset, or -1. Of several at one time it
 * takes the next in turn. */
static gint64 record_at(const Search *search, gint64 offset) {
  const HgmPlayer *self = search->player;
  const gint64 time = search->time + offset;
  guint low = 0, high = hgm_recording_length(self->recording);
  if (self->next < high && ABS(time_of(self, self->next) - time) <= search->tolerance)
    return self->next;
  while (low < high) {
    const guint middle = low + (high - low) / 2;
    if (time_of(self, middle) - search->tolerance <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return (gint64)low - 1;
}

/* Infinite where there is no record, or none that can be read. */
static float distance_to(const Search *search, gint64 index) {
  HgmRecording *recording = search->player->recording;
  HgmRecordHead head;
  if (index < 0 || index >= hgm_recording_length(recording) ||
      !hgm_recording_read_head(recording, (guint)index, &head, NULL))
    return INFINITY;
  return hgm_fingerprint_distance(&search->fingerprint, &head.fingerprint);
}

/* Moves the offset to the nearest of the records @first to @last, if that is the frame's picture
 * and far nearer than the one at the present offset. */
static void realign(const Search *search, gint64 first, gint64 last) {
  HgmPlayer *self = search->player;
  const float present = distance_to(search, record_at(search, self->offset));
  float least = MIN(present / 2 - 0.001F, SAME);
  for (gint64 index = first; index <= last && least > 0; index++) {
    const float distance = distance_to(search, index);
    if (distance < least) {
      least = distance;
      self->offset = time_of(self, index) - search->time;
    }
  }
}

/* Either the video keeps the recording's times, or its own count from the first record. */
static void align(const Search *search) {
  HgmPlayer *self = search->player;
  const gint64 start = time_of(self, 0), kept = record_at(search, 0);
  if (!self->verify) {
    self->offset = kept < 0 ? start - search->time : 0;
    return;
  }
  const float counted = distance_to(search, record_at(search, start));
  if (counted < MIN(distance_to(search, kept) / 2, SAME))
    self->offset = start;
  realign(search, 0, FIRST_REACH);
}

static gboolean check_picture(const Search *search, gint64 index, gboolean recorded,
                              GError **error) {
  HgmPlayer *self = search->player;
  if (distance_to(search, index) <= (recorded ? STRANGE : STRANGE_TO_NEIGHBOUR)) {
    self->recognised |= hgm_fingerprint_is_telling(&search->fingerprint);
    self->n_strangers = 0;
    return TRUE;
  }
  if (self->recognised && ++self->n_strangers <= MOST_STRANGERS)
    return TRUE;
  return hgm_fail(error, HGM_ERROR_INVALID,
                  "it was made for another video: the picture of its frame %u differs. If the "
                  "video was only drawn on or graded, set verify=false.",
                  (guint)index);
}

static HgmScene *fit(const HgmScene *scene, const HgmFrame *frame, GError **error) {
  const guint width = scene->geometry.frame_width, height = scene->geometry.frame_height;
  if (fabs((double)frame->width * height / ((double)frame->height * width) - 1) <= 0.02)
    return hgm_scene_scale(scene, frame->width, frame->height);
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
              "it was made for another video: its frames are %ux%u, and these are %ux%u.", width,
              height, frame->width, frame->height);
  return NULL;
}

static HgmPlayerResult play(const Search *search, gint64 index, gint64 lag, const HgmFrame *frame,
                            HgmMoment *moment, HgmScene **scene, GError **error) {
  HgmPlayer *self = search->player;
  const gboolean recorded = lag == 0;
  HgmRecordHead head;
  if (!hgm_recording_read_head(self->recording, (guint)index, &head, error))
    return HGM_PLAYER_FAILED;
  g_autoptr(HgmScene) stored = hgm_recording_read_scene(self->recording, (guint)index, error);
  g_autoptr(HgmScene) fitted = stored ? fit(stored, frame, error) : NULL;
  if (!fitted || (self->verify && (recorded || !self->recognised) &&
                  !check_picture(search, index, recorded, error)))
    return HGM_PLAYER_FAILED;
  self->next = (guint)index + 1;
  moment->reused = head.moment.reused || !recorded;
  moment->utc =
      head.moment.utc == HGM_NO_TIME ? HGM_NO_TIME : head.moment.utc + (recorded ? 0 : lag);
  *scene = g_steal_pointer(&fitted);
  return HGM_PLAYER_FOUND;
}

static HgmPlayerResult end(const HgmPlayer *self, GError **error) {
  if (!hgm_recording_is_damaged(self->recording))
    return HGM_PLAYER_END;
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID, "the recording is damaged after %u frames.",
              hgm_recording_length(self->recording));
  return HGM_PLAYER_FAILED;
}

/* How much older than the frame record @index is; 0 if it is the frame's own. */
static gint64 lag_of(const Search *search, gint64 index) {
  const HgmPlayer *self = search->player;
  const gint64 lag = index < 0 ? G_MAXINT64 : search->time + self->offset - time_of(self, index);
  return lag > search->tolerance ? lag : 0;
}

static gint64 locate(const Search *search) {
  HgmPlayer *self = search->player;
  if (!self->aligned)
    align(search);
  self->aligned = TRUE;
  const gint64 index = record_at(search, self->offset);
  if (self->verify && lag_of(search, index) == 0)
    realign(search, index - REACH, index + REACH);
  return record_at(search, self->offset);
}

HgmPlayerResult hgm_player_find(HgmPlayer *player, const HgmFrame *frame, gint64 duration,
                                HgmMoment *moment, HgmScene **scene, GError **error) {
  Search search = {player, hgm_fingerprint(frame), MIN(moment->time, G_MAXINT64 / 4),
                   CLAMP(duration / 5 * 2, LEAST_TOLERANCE, LONGEST_REUSE)};
  const gboolean timed = moment->time != HGM_NO_TIME;
  const gint64 index = timed ? locate(&search) : player->next;
  const gint64 lag = timed ? lag_of(&search, index) : 0;
  if (index >= 0 && index + (lag > 0) >= hgm_recording_length(player->recording))
    return end(player, error);
  return lag > LONGEST_REUSE ? HGM_PLAYER_GAP
                             : play(&search, index, lag, frame, moment, scene, error);
}
