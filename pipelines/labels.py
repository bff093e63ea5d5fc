#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""labels.py FILE: prints what each frame of a video or a photo shows, read through NumPy."""

import sys

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstHgm", "1.0")
from gi.repository import Gst, GstHgm


def report(frame: Gst.Buffer) -> None:
    scene = GstHgm.buffer_get_hgm_scene(frame)
    classes = scene.get_classes()
    labels = np.frombuffer(scene.get_map().get_data(), np.uint8)
    labels = labels.reshape(scene.get_height(), scene.get_width())

    sky = np.mean(labels == classes.find("sky"))
    top = classes.get_name(np.bincount(labels[0]).argmax())
    bottom = classes.get_name(np.bincount(labels[-1]).argmax())
    cars = [thing.id for thing in scene.get_objects() if thing.label == classes.find("car")]
    print(f"{sky:.0%} sky, {top} at the top, {bottom} at the bottom, cars {cars}")


def main(path: str) -> None:
    Gst.init(None)
    Gst.ElementFactory.find("jpegparse").set_rank(Gst.Rank.PRIMARY + 1)  # it reads EXIF
    pipeline = Gst.parse_launch(
        "filesrc name=file ! decodebin ! videoconvert ! videoflip video-direction=auto ! "
        "hgmlabel ! appsink name=frames sync=false max-buffers=4"
    )
    pipeline.get_by_name("file").set_property("location", path)
    frames, bus = pipeline.get_by_name("frames"), pipeline.get_bus()
    pipeline.set_state(Gst.State.PLAYING)
    while not (end := bus.pop_filtered(Gst.MessageType.ERROR | Gst.MessageType.EOS)):
        if sample := frames.emit("try-pull-sample", Gst.SECOND // 10):
            report(sample.get_buffer())
    pipeline.set_state(Gst.State.NULL)
    if end.type == Gst.MessageType.ERROR:
        sys.exit(end.parse_error()[0].message)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
