#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# file.sh VIDEO: plays a file upright, with its labels.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# == 1)) || usage

exec gst-launch-1.0 filesrc "location=$(quoted "$1")" ! decodebin ! videoconvert ! \
  videoflip video-direction=auto ! hgmlabel ! hgmoverlay legend=true ! "${screen[@]}"
