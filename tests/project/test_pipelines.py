# SPDX-License-Identifier: MIT
"""The examples in pipelines/, with a drawn street for a camera and a file for a screen."""

import re
import struct
import subprocess
import sys
import threading
from pathlib import Path

import gi
import numpy as np
import pytest
from common import BUILD, ROOT, STREET, json_lines, launch, make_clip, run
from PIL import Image

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtsp, GstRtspServer

PIPELINES = ROOT / "pipelines"
CAMERA = f"hgmtestsrc is-live=true num-buffers=8 ! {STREET}"
SCREEN = "hgmexport location=screen.jsonl ! fakesink"
AWKWARD_NAME = 'it\'s a "café" ! 100% \\ done'


def assert_shows_a_street(n_frames):
    frames = json_lines("screen.jsonl")
    assert len(frames) >= n_frames
    for frame in frames:
        sky = max((o for o in frame["objects"] if o["class"] == "sky"), key=lambda o: o["box"][2])
        assert (frame["width"], frame["height"], sky["box"][1]) == (320, 180, 0)


def test_camera():
    run(PIPELINES / "camera.sh", CAMERA=CAMERA, SCREEN=SCREEN)
    assert_shows_a_street(8)


def make_sideways_clip(name):
    """As a phone saves it, with a quarter turn in the track header's matrix."""
    make_clip("clip.mp4", steps="videoflip video-direction=90l")
    clip = bytearray(Path("clip.mp4").read_bytes())
    struct.pack_into(">5i", clip, clip.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    Path(name).write_bytes(clip)


def test_a_file_is_played_upright():
    make_sideways_clip(AWKWARD_NAME)
    run(PIPELINES / "file.sh", AWKWARD_NAME, SCREEN=SCREEN)
    assert_shows_a_street(6)


@pytest.fixture
def rtsp_address():
    Gst.init(None)
    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(
        f"( hgmtestsrc is-live=true ! {STREET} ! x264enc tune=zerolatency speed-preset=ultrafast ! "
        "rtph264pay name=pay0 )"
    )
    factory.set_protocols(GstRtsp.RTSPLowerTrans.TCP)  # so nothing listens beyond loopback
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service="0")
    server.get_mount_points().add_factory("/street", factory)
    server.attach(None)
    loop = GLib.MainLoop()
    threading.Thread(target=loop.run, daemon=True).start()
    yield f"rtsp://127.0.0.1:{server.get_bound_port()}/street"
    loop.quit()


def test_rtsp(rtsp_address):
    run(PIPELINES / "rtsp.sh", rtsp_address, SCREEN=f"identity eos-after=11 ! {SCREEN}")
    assert_shows_a_street(10)


def test_four_cameras():
    last_frame = "video/x-raw,format=RGB ! pngenc ! multifilesink location=grid.png"
    camera = f"hgmtestsrc num-buffers=3 ! {STREET}"
    run(PIPELINES / "four-cameras.sh", *"abcd", CAMERA=camera, SCREEN=last_frame)
    launch(
        f"{camera} ! hgmlabel ! hgmoverlay ! videoscale ! video/x-raw,width=640,height=360 ! "
        f"videoconvert ! {last_frame.replace('grid', 'one')}"
    )
    grid, one = (np.asarray(Image.open(name), float) for name in ("grid.png", "one.png"))
    assert np.abs(grid - np.tile(one, (2, 2, 1))).mean() < 4


def test_what_is_recorded_replays_as_it_was_displayed():
    run(PIPELINES / "display-and-record.sh", AWKWARD_NAME, CAMERA=CAMERA, SCREEN=SCREEN)
    assert_shows_a_street(8)
    with pytest.raises(AssertionError, match="exists"):
        run(PIPELINES / "display-and-record.sh", AWKWARD_NAME, CAMERA=CAMERA, SCREEN=SCREEN)
    for suffix in (".mp4", ".hgmrec"):
        Path(AWKWARD_NAME + suffix).rename("drive" + suffix)
    launch(
        "filesrc location=drive.mp4 ! decodebin ! hgmreplay location=drive.hgmrec ! "
        "hgmexport location=replayed.jsonl ! fakesink"
    )
    shown, replayed = json_lines("screen.jsonl"), json_lines("replayed.jsonl")
    assert [frame["shares"] for frame in replayed] == [frame["shares"] for frame in shown]


def test_the_capture_application():
    lines = run(BUILD / "pipelines/capture", GST_PLUGIN_PATH_1_0="", GST_REGISTRY_1_0="registry")
    assert len(re.findall(r"^0:00:00\.\d+: road ahead", lines, re.MULTILINE)) == 30


def test_the_library_alone():
    launch(
        "hgmtestsrc num-buffers=1 ! video/x-raw,format=RGB,width=640,height=360 ! "
        "filesink location=street.rgb"
    )
    program = BUILD / "pipelines/picture"
    lines = subprocess.check_output([program, "640", "360"], input=Path("street.rgb").read_bytes())
    shares = {name: float(share) for name, share in map(str.split, lines.decode().splitlines())}
    assert sum(shares.values()) == pytest.approx(1, abs=0.01)
    assert shares["road"] > 0.1
    assert "libgst" not in run("ldd", program)


def make_sideways_photo(name):
    launch(f"hgmtestsrc num-buffers=1 ! {STREET} ! jpegenc ! filesink location=upright.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open("upright.jpg").rotate(90, expand=True).save(name, "JPEG", exif=exif, quality=95)


@pytest.mark.parametrize("make, n_frames", [(make_sideways_clip, 6), (make_sideways_photo, 1)])
def test_the_python_application_reads_files_upright(make, n_frames):
    make(AWKWARD_NAME)
    lines = run(sys.executable, PIPELINES / "labels.py", AWKWARD_NAME)
    assert len(re.findall("(sky|building) at the top, road at the bottom", lines)) == n_frames
