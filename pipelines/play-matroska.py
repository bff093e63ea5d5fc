#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""play-matroska.py FILE.mkv: plays a file from record-matroska.sh, with its labels in colour.

It needs no hgm element: class ids are given a palette, and GStreamer converts and blends them.
"""

import os
import struct
import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst

PIPELINE = """
filesrc name=file ! matroskademux name=tracks
compositor name=mix sink_1::alpha=0.5 ! video/x-raw,format=AYUV !
  textoverlay name=legend font-desc="Sans 9" shaded-background=true ypad=4 ! videoconvert ! {screen}
tracks. ! video/x-h264 ! queue ! avdec_h264 ! videoconvert ! mix.sink_0
tracks. ! video/x-ffv ! queue ! avdec_ffv1 ! fakesink name=ids async=false
appsrc name=colours format=time block=true ! videoconvert ! mix.sink_1
"""


class Player:
    def __init__(self, path: str) -> None:
        screen = os.environ.get("SCREEN", "autovideosink")
        self.pipeline = Gst.parse_launch(PIPELINE.format(screen=screen))
        self.pipeline.get_by_name("file").props.location = path
        self.pipeline.get_by_name("tracks").connect("no-more-pads", self.check_tracks)
        self.colours = self.pipeline.get_by_name("colours")
        # A file that was cut off has no tags, and gets these colours.
        self.palette = struct.pack("256I", *(0xFF000000 | 0x9E3779 * i for i in range(256)))
        ids = self.pipeline.get_by_name("ids").get_static_pad("sink")
        ids.add_probe(Gst.PadProbeType.EVENT_DOWNSTREAM, self.on_event)
        ids.add_probe(Gst.PadProbeType.BUFFER, self.on_ids)

    def check_tracks(self, tracks: Gst.Element) -> None:
        if sum(pad.is_linked() for pad in tracks.srcpads) < 2:
            error = GLib.Error("The file lacks an H.264 track, or an FFV1 track of labels.")
            tracks.post_message(Gst.Message.new_error(tracks, error, ""))

    def on_event(self, _pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        event = info.get_event()
        if event.type == Gst.EventType.EOS:
            self.colours.emit("end-of-stream")
        elif event.type == Gst.EventType.CAPS:
            caps = event.parse_caps().copy()
            caps.set_value("format", "RGB8P")
            caps.set_value("colorimetry", "sRGB")
            self.colours.props.caps = caps
        elif event.type == Gst.EventType.TAG:
            found, comment = event.parse_tag().get_string(Gst.TAG_COMMENT)
            if found and comment.startswith("hgm-classes:"):
                self.set_classes(comment.split(":")[1:])
        return Gst.PadProbeReturn.OK

    def set_classes(self, fields: list[str]) -> None:
        words, legend = [], []
        for name, rgb in zip(fields[::2], fields[1::2], strict=True):
            words.append(int(f"ff{rgb}", 16))
            text = GLib.markup_escape_text(name)
            legend.append(f'<span foreground="#{rgb}">■</span>&#160;{text}')
            print(name)
        self.palette = struct.pack("256I", *words, *[0] * (256 - len(words)))
        self.pipeline.get_by_name("legend").props.text = "  ".join(legend)

    def on_ids(self, _pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        ids = info.get_buffer()
        frame = Gst.Buffer.new_wrapped(ids.extract_dup(0, ids.get_size()) + self.palette)
        frame.pts, frame.duration = ids.pts, ids.duration
        self.colours.emit("push-buffer", frame)
        return Gst.PadProbeReturn.DROP

    def play(self) -> str | None:
        """The error that ended it, if any."""
        self.pipeline.set_state(Gst.State.PLAYING)
        ends, end = Gst.MessageType.EOS | Gst.MessageType.ERROR, None
        while end is None:  # wakes up for Ctrl-C
            end = self.pipeline.get_bus().timed_pop_filtered(Gst.SECOND // 5, ends)
        self.pipeline.set_state(Gst.State.NULL)
        return end.parse_error()[0].message if end.type == Gst.MessageType.ERROR else None


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Gst.init(None)
    sys.exit(Player(sys.argv[1]).play())
