/* SPDX-License-Identifier: MIT */

/* Pictures with their labels drawn on: one as a picture, or any number as a video. */

#pragma once

#include "base/scene.h"
#include "image/picture.h"

typedef struct Slides Slides;

Slides *slides_new(const char *path, guint count, GError **error);
void slides_free(Slides *slides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slides, slides_free)

/* Upright, and in RGB. Threads may share @slides for this. */
HgmPicture *slides_draw(const Slides *slides, const HgmScene *scene, const HgmPicture *picture);

gboolean slides_add(Slides *slides, const HgmPicture *slide, GError **error);
gboolean slides_finish(Slides *slides, GError **error);
