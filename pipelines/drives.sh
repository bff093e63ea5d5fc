#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# drives.sh OUT DRIVE... [-- OPTION...]: labels videos or folders of photos with GNU parallel, into
# OUT/DRIVE/masks and OUT/DRIVE/labels.jsonl. The options go to `hgm label`.
# $MACHINES lists SSH logins, such as `ann,ben,:`, where `:` is this machine. Each needs hgm and
# parallel, and must see this folder, the drives and OUT at the same paths.
# A second run does only the drives that have no OUT/DRIVE/done.

# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
(($# >= 2)) || usage
out=$(realpath -m -- "$1")
shift
drives=()
while (($# > 0)) && [[ $1 != -- ]]; do
  drives+=("$1")
  shift
done

# shellcheck disable=SC2016 # expanded where the job runs
job='out=$1/$2 drive=$2; shift 2
  test -e "$out/done" && exit
  hgm label --masks "$out/masks" --json "$out/labels.jsonl" "$@" -- "$drive" && touch "$out/done"'

# One drive keeps about four cores busy.
realpath -z --relative-base=. -- "${drives[@]}" | sort -zu |
  parallel --null --quote --tag --sshlogin "${MACHINES:-:}" --workdir "$PWD" --jobs 25% \
    sh -c "$job" sh "$out" {} "${@:2}"
