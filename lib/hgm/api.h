/* SPDX-License-Identifier: MIT */

/* libhgm is built with hidden visibility. HGM_API marks what the elements, the command and
 * applications may call. */

#pragma once

#define HGM_API __attribute__((visibility("default")))
