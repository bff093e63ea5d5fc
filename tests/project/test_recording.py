# SPDX-License-Identifier: MIT
"""Recordings beside real video files, and what is left of them after a crash or a full disk."""

import resource
import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import gi
import numpy as np
import pytest
from common import ROOT, STREET, json_lines, launch, make_clip, run

gi.require_version("Gst", "1.0")
from gi.repository import Gst

LABEL = "hgmlabel model=drawn"
FRAME = (180, 320)
AWKWARD_NAME = 'a "café" ! 100%'


def decode(name):
    return f"filesrc location={name} ! decodebin"


def masks(path):
    return np.fromfile(path, np.uint8).reshape(-1, *FRAME)


def failure(line, **options):
    command = ["gst-launch-1.0", "-q", *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode != 0
    return done.stderr


def test_replayed_masks_and_json_equal_the_live_ones():
    make_clip("clip.mp4", 12)
    for name, source in (
        ("live", f"{LABEL} interval=2 ! hgmexport location=clip.hgmrec"),
        ("replayed", "hgmreplay location=clip.hgmrec"),
    ):
        launch(
            f"{decode('clip.mp4')} ! {source} ! hgmexport location={name}.jsonl ! hgmmask ! "
            f"filesink location={name}.raw"
        )
    assert len(masks("live.raw")) == 12
    assert np.array_equal(masks("live.raw"), masks("replayed.raw"))
    assert Path("live.jsonl").read_text() == Path("replayed.jsonl").read_text()
    assert [frame["reused"] for frame in json_lines("live.jsonl")] == [False, True] * 6


def warm_up(_pad, info):
    """A camera's first frame comes some time after the pipeline starts."""
    return Gst.PadProbeReturn.DROP if info.get_buffer().offset < 9 else Gst.PadProbeReturn.OK


@pytest.mark.parametrize("muxer", ["mp4mux", "matroskamux", "h264parse ! mpegtsmux"])
def test_a_live_capture_replays_on_its_saved_video(muxer):
    Gst.init(None)
    before = time.time()
    camera = Gst.parse_launch(
        f"hgmtestsrc is-live=true num-buffers=25 ! {STREET} ! identity name=camera ! {LABEL} ! "
        "hgmexport location=drive.hgmrec ! hgmexport location=live.jsonl ! "
        f"x264enc bframes=2 speed-preset=veryfast ! {muxer} ! filesink location=drive.video"
    )
    camera.get_by_name("camera").get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, warm_up)
    camera.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    assert camera.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends).type == ends.EOS
    camera.set_state(Gst.State.NULL)
    after = time.time()
    launch(
        f"{decode('drive.video')} ! hgmreplay location=drive.hgmrec ! "
        "hgmexport location=replayed.jsonl ! fakesink"
    )
    live = json_lines("live.jsonl")
    assert len(live) == 16
    assert live[0]["time"] >= 0.3
    for taken, replayed in zip(live, json_lines("replayed.jsonl"), strict=True):
        assert replayed["objects"] == taken["objects"]
        assert before < datetime.fromisoformat(replayed["utc"]).timestamp() < after


def replay_count(recording):
    launch(
        f"hgmtestsrc ! {STREET} ! hgmreplay location={recording} ! "
        "hgmexport location=replayed.jsonl ! fakesink"
    )
    return len(json_lines("replayed.jsonl"))


def test_a_killed_run_keeps_every_frame_that_passed():
    line = (
        f"gst-launch-1.0 -q hgmtestsrc ! {STREET} ! {LABEL} ! hgmexport location=drive.hgmrec ! "
        "hgmmask ! fdsink"
    )
    with subprocess.Popen(line.split(), stdout=subprocess.PIPE) as process:
        process.stdout.read(20 * FRAME[0] * FRAME[1])
        process.kill()
    assert replay_count("drive.hgmrec") >= 20


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))


@pytest.mark.parametrize("name", ["drive.hgmrec", "drive.jsonl"])
def test_a_file_that_cannot_grow_is_an_error_and_keeps_whole_frames(name):
    launch("fakesrc num-buffers=1 ! fakesink")  # the registry is written while that can be done
    line = f"hgmtestsrc ! {STREET} ! {LABEL} ! hgmexport location={name} ! fakesink"
    assert f"{name}: File too large" in failure(line, preexec_fn=limit_file_size)
    assert 30_000 < Path(name).stat().st_size < 50_000
    assert (len(json_lines(name)) if name.endswith("jsonl") else replay_count(name)) >= 3


def test_one_matroska_file_holds_the_video_the_ids_and_their_names():
    camera = f"hgmtestsrc num-buffers=4 ! {STREET}"
    run(ROOT / "pipelines/record-matroska.sh", AWKWARD_NAME, CAMERA=camera)
    Path("drive.mkv").symlink_to(AWKWARD_NAME)
    launch(f"{camera} ! hgmlabel ! hgmmask ! filesink location=live.raw")
    launch(
        "filesrc location=drive.mkv ! matroskademux ! video/x-ffv ! avdec_ffv1 ! "
        "filesink location=stored.raw"
    )
    assert np.array_equal(masks("stored.raw"), masks("live.raw"))

    screen = "video/x-raw,format=RGB ! filesink location=screen.raw"
    names = run(sys.executable, ROOT / "pipelines/play-matroska.py", AWKWARD_NAME, SCREEN=screen)
    assert names.split()[:4] == ["building", "window", "door", "road"]
    launch(f"{camera} ! hgmlabel ! hgmoverlay legend=false ! videoconvert ! {screen}.expected")
    shown, expected = (
        np.fromfile(name, np.uint8).reshape(4, *FRAME, 3)[:, :120].astype(int)
        for name in ("screen.raw", "screen.raw.expected")
    )
    assert np.median(abs(shown - expected)) <= 3
