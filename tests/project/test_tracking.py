# SPDX-License-Identifier: MIT
"""Tracking on real video, with the street model."""

import os
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from common import json_lines, launch
from PIL import Image

pytestmark = pytest.mark.skipif("HGM_DATA" not in os.environ, reason="HGM_DATA is not set")
DATA = Path(os.environ.get("HGM_DATA", "")).resolve()


def label(source, track, shape):
    launch(
        f"{source} ! hgmlabel track={track} ! hgmexport location={track}.jsonl ! hgmmask ! "
        f"filesink location={track}.raw"
    )
    return np.fromfile(f"{track}.raw", np.uint8).reshape(-1, *shape)


def test_nothing_carries_over_a_cut_and_ids_last_between_cuts():
    Path("bikes.mp4").symlink_to(DATA / "video/bikes-cuts.mp4")
    source = "filesrc location=bikes.mp4 ! decodebin"
    tracked, single = (label(source, track, (272, 640)) for track in ("true", "false"))
    ids = [{o["id"] for o in frame["objects"]} for frame in json_lines("true.jsonl")]
    cuts = [i for i in range(1, len(ids)) if not ids[i] & set().union(*ids[:i])]
    assert cuts == [30, 76, 137, 187, 242]
    assert np.array_equal(tracked[cuts], single[cuts])


def flicker_and_iou(masks, truth, n_classes):
    """Flicker is how often a pixel's label changes while its true class does not."""
    changed = steady = 0
    for (before, was), (now, true) in pairwise(zip(masks, truth, strict=True)):
        same = (true == was) & (true < n_classes)
        steady += same.sum()
        changed += (now != before)[same].sum()
    known = truth < n_classes
    cells = truth[known].astype(np.uint16) * n_classes + masks[known]
    confusion = np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)
    hits = confusion.diagonal()
    return 100 * changed / steady, 100 * (
        hits / (confusion.sum(0) + confusion.sum(1) - hits)
    ).mean()


def test_half_the_flicker_at_no_lower_iou():
    folder = DATA / "camvid/val"
    for i, image in enumerate(sorted(folder.glob("images/*.jpg"))):
        Path(f"{i}.jpg").symlink_to(image)
    truth = np.stack([Image.open(path) for path in sorted(folder.glob("labels/*.png"))])
    source = "multifilesrc location=%d.jpg caps=image/jpeg,framerate=15/1 ! jpegdec"
    masks = [label(source, track, truth.shape[1:]) for track in ("false", "true")]

    lines = (folder / "labelmap.txt").read_text().splitlines()
    names = [line.split(":")[0] for line in lines if not line.startswith(("#", "void"))]
    ours = json_lines("true.jsonl")[0]["shares"]
    ids = np.uint8([names.index(name if name in names else "building") for name in ours])
    single, tracked = (flicker_and_iou(ids[each], truth, len(names)) for each in masks)
    print(f"flicker {single[0]:.2f} to {tracked[0]:.2f}, IoU {single[1]:.2f} to {tracked[1]:.2f}")
    assert tracked[0] <= single[0] / 2
    assert tracked[1] >= single[1]
