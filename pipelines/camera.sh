#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# camera.sh [DEVICE]: labels a camera live, on the screen.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
use_camera "${1:-/dev/video0}"

exec gst-launch-1.0 "${camera[@]}" ! hgmlabel ! hgmoverlay ! "${screen[@]}"
