#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# display-and-record.sh NAME [DEVICE]: shows a camera with its labels, and saves the clean video as
# NAME.mp4 and the labels as NAME.hgmrec. Ctrl-C ends it.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# >= 1)) || usage
use_camera "${2:-/dev/video0}"
if [[ -e $1.mp4 ]]; then
  echo "$1.mp4 exists. Choose another name." >&2
  exit 1
fi

exec gst-launch-1.0 -e "${camera[@]}" ! video/x-raw,format=I420 ! hgmlabel ! \
  hgmexport "location=$(quoted "$1.hgmrec")" ! tee name=split \
  split. ! queue ! x264enc tune=zerolatency speed-preset=veryfast pass=qual ! mp4mux ! \
  filesink "location=$(quoted "$1.mp4")" \
  split. ! queue ! hgmoverlay ! "${screen[@]}"
