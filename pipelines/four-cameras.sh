#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# four-cameras.sh DEVICE DEVICE DEVICE DEVICE: labels four cameras in one process, and shows them in
# a grid. They share one copy of the model.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# == 4)) || usage

places=() branches=()
for i in 0 1 2 3; do
  use_camera "${*:i+1:1}"
  places+=("sink_$i::xpos=$((i % 2 * 640))" "sink_$i::ypos=$((i < 2 ? 0 : 360))")
  branches+=("${camera[@]}" ! hgmlabel ! hgmoverlay ! videoscale !
    "video/x-raw,width=640,height=360,pixel-aspect-ratio=1/1" ! queue ! "grid.sink_$i")
done

exec gst-launch-1.0 compositor name=grid "${places[@]}" ! "${screen[@]}" "${branches[@]}"
