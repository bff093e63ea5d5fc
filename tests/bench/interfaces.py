# SPDX-License-Identifier: MIT
"""One job through each interface."""

import sys
from pathlib import Path

from analysis import stage_times
from command import label
from inputs import ENCODER, SIZES, decoding
from measure import launch, run
from report import comparisons, grid, ratio

READER = Path(__file__).with_name("read_labels.py")


def label_raw_frames(frames, count):
    """Milliseconds a frame. The first frame is part of the start-up."""
    source, each = frames.source(count + 1), 1000 / count
    labelled = f"{source} ! hgmlabel"
    python = float(run(sys.executable, READER, labelled, cores=1).output)
    return {
        "C, libhgm, from memory": stage_times("street", frames, "--track")["total"],
        "gst-launch, `hgmlabel`": each * launch(f"{labelled} ! fakesink", cores=1).seconds,
        "Python, with the map in NumPy": each * python,
        "*reading the frames*": each * launch(f"{source} ! fakesink", cores=1).seconds,
    }


def label_clip(inputs, size):
    clip = inputs.encode(inputs.sized_frames(size, "NV12").source(inputs.count(30, 3)), "sized.mp4")

    def whole(pipeline):
        return run("gst-launch-1.0", *f"{decoding(clip)} ! {pipeline}".split(), cores=2).seconds

    decoded = ("decoding", whole("fakesink"))
    jobs = {
        "--json": (inputs.folder / "out.jsonl", decoded),
        "--masks": (inputs.folder / "out", decoded),
        "-o": (inputs.folder / "out.mp4", ("decoding and x264", whole(f"{ENCODER} ! fakesink"))),
    }
    for option, (path, baseline) in jobs.items():
        yield ratio(f"`{option}`, {size}", label(clip, option, path).seconds, "s", *baseline)


def interfaces(inputs):
    """C, gst-launch, Python and hgm label, at each size"""
    count = inputs.count(60, 6)
    sizes = inputs.every_size()
    columns = {title: label_raw_frames(frames, count) for title, frames in sizes.items()}
    grid("Milliseconds a frame to label and track raw frames, on one core:", "Interface", columns)
    rows = (row for size in SIZES for row in label_clip(inputs, size))
    comparisons("`hgm label` on 30 frames of H.264, from start to exit, on two cores:", rows)
