#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# rtsp.sh rtsp://HOST/PATH: labels a network camera live, on the screen.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# == 1)) || usage

exec gst-launch-1.0 rtspsrc "location=$(quoted "$1")" latency=200 ! application/x-rtp,media=video ! \
  decodebin ! videoconvert ! hgmlabel ! hgmoverlay ! "${screen[@]}"
