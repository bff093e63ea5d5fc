# SPDX-License-Identifier: MIT
"""read_labels.py PIPELINE: takes each frame's label map into NumPy, and prints the seconds from
the first frame to the last."""

import sys
import time

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstHgm", "1.0")
from gi.repository import Gst, GstHgm

Gst.init(None)
pipeline = Gst.parse_launch(f"{sys.argv[1]} ! appsink name=sink sync=false max-buffers=4")
pipeline.set_state(Gst.State.PLAYING)
times = []
while sample := pipeline.get_by_name("sink").emit("try-pull-sample", 60 * Gst.SECOND):
    scene = GstHgm.buffer_get_hgm_scene(sample.get_buffer())
    labels = np.frombuffer(scene.get_map().get_data(), np.uint8)
    labels.reshape(scene.get_height(), scene.get_width())
    times.append(time.perf_counter())
pipeline.set_state(Gst.State.NULL)
print(times[-1] - times[0])
