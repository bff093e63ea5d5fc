/* SPDX-License-Identifier: MIT */

/* For the targets that read labelled scenes. */

#pragma once

#include "base/scene.h"

/* The labels of small_frame(), on a few regions. */
HgmScene *seed_scene(void);

/* Does with @scene what may follow a replay: JSON, a mask and an overlay, at small_frame()'s size.
 * @choice picks their options. */
void use_scene(const HgmScene *scene, guint choice);
