/* SPDX-License-Identifier: MIT */

/* Finding the record for each frame of a video.
 *
 * A frame's record is the one at its time plus an offset. That is 0 for the file that was labelled,
 * but a file saved from a live capture has its own start. So fingerprints settle the offset at the
 * first frame, correct it where a neighbouring record fits far better, and show up another video.
 */

#pragma once

#include "record/recording.h"

typedef struct _HgmPlayer HgmPlayer;

/* Without @verify, frames are matched by time alone. */
HGM_API HgmPlayer *hgm_player_open(const char *path, gboolean verify, GError **error);
HGM_API void hgm_player_free(HgmPlayer *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmPlayer, hgm_player_free)

typedef enum {
  HGM_PLAYER_FOUND,
  HGM_PLAYER_GAP, /* before the first record, or over a second after the nearest earlier one */
  HGM_PLAYER_END, /* after the last record */
  HGM_PLAYER_FAILED,
} HgmPlayerResult;

/* @duration is the frame's, or HGM_NO_TIME. @moment has its time; a frame that has none gets the
 * next record. If a record is found, this sets @scene, at the frame's size, and the rest of
 * @moment. A frame that was not recorded gets the labels before it, as reused. */
HGM_API HgmPlayerResult hgm_player_find(HgmPlayer *player, const HgmFrame *frame, gint64 duration,
                                        HgmMoment *moment, HgmScene **scene, GError **error);
