# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: MIT
# What the example scripts share. Try one without a camera or a screen like this:
#
#   CAMERA='hgmtestsrc is-live=true num-buffers=90' SCREEN=fakesink pipelines/camera.sh
set -euo pipefail

# A user's text as one gst-launch value, whatever characters it holds.
quoted() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

# Prints the script's opening comment, and exits.
usage() {
  sed -n '3,/^$/s/^# \?//p' "$0" >&2
  exit 2
}

# use_camera DEVICE: sets `camera` to elements that give its raw video.
use_camera() {
  camera=(v4l2src "device=$(quoted "$1")" ! decodebin)
  [[ -z ${CAMERA:-} ]] || read -ra camera <<<"$CAMERA"
  camera+=(! videoconvert)
}

# The queue holds the frames while the sink waits for their time to come.
read -ra screen <<<"queue ! videoconvert ! ${SCREEN:-autovideosink}"
