/* SPDX-License-Identifier: MIT */

/* A folder of masks, laid out for the tool that will read it.
 *
 * Each mask carries a stamp, a PNG comment that sums up its picture, the model and the options. By
 * the stamp a second run knows which masks are done, and which files are not its own to replace. */

#pragma once

#include "base/scene.h"

extern const GOptionEntry mask_options[];

typedef struct Masks Masks;

/* Refuses options that do not go together. */
gboolean masks_check_options(GError **error);

/* Leaves @result NULL if none were asked for. Writes nothing yet. */
gboolean masks_open(const HgmModel *model, Masks **result, GError **error);
void masks_free(Masks *masks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Masks, masks_free)

/* The name that stands for a video's frame, as if it were a picture. */
char *masks_frame_name(const Masks *masks, guint index);

/* Where the mask of the picture @name goes. */
char *masks_path(const Masks *masks, const char *name);

/* For the picture whose file holds @contents. */
char *masks_stamp(const Masks *masks, GBytes *contents);

/* Whether the mask of @name is whole and has @stamp. */
gboolean masks_are_done(Masks *masks, const char *name, const char *stamp);

/* Whether @path is a mask that hgm wrote. */
gboolean is_own_mask(const char *path);

/* Threads may share @masks. @stamp is NULL for a frame of video. */
gboolean masks_write(Masks *masks, const char *name, const char *stamp, const HgmScene *scene,
                     const HgmFrame *frame, HgmWorkspace *workspace, GError **error);

/* Deletes the masks that an earlier, longer video left from frame @index on. */
void masks_drop_frames(const Masks *masks, guint index);

/* Writes what lists the masks, if the layout has that. */
gboolean masks_finish(Masks *masks, GError **error);
