#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# record-matroska.sh FILE.mkv [DEVICE]: saves a camera's video and a lossless track of class ids in
# one file. The track's comment tag names the classes. Ctrl-C ends it.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# >= 1)) || usage
use_camera "${2:-/dev/video0}"
if [[ -e $1 ]]; then
  echo "$1 exists. Choose another name." >&2
  exit 1
fi

exec gst-launch-1.0 -e matroskamux name=mux ! filesink "location=$(quoted "$1")" \
  "${camera[@]}" ! video/x-raw,format=I420 ! hgmlabel ! tee name=split \
  split. ! queue ! x264enc tune=zerolatency speed-preset=veryfast pass=qual ! mux.video_0 \
  split. ! queue ! hgmmask ! avenc_ffv1 ! mux.video_1
