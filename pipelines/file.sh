#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# file.sh VIDEO: plays a file upright, with its labels.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# == 1)) || usage
export GST_PLUGIN_FEATURE_RANK=jpegparse:max # it reads EXIF

exec gst-launch-1.0 filesrc "location=$(quoted "$1")" ! decodebin ! videoconvert ! \
  videoflip video-direction=auto ! hgmlabel ! hgmoverlay ! "${screen[@]}"
