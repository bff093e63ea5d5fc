# SPDX-License-Identifier: MIT
"""What the benchmarks work on: from $HGM_DATA where it is set, and drawn otherwise."""

import functools
import json
import math
import os
import sys
from pathlib import Path
from typing import NamedTuple

from measure import launch, location, run
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ["HGM_DATA"]) if os.environ.get("HGM_DATA") else None
SIZES = {"320x240": (320, 240, 30), "1080p": (1920, 1080, 16), "4K": (3840, 2160, 8)}
ENCODER = "videoconvert ! video/x-raw,format=I420 ! x264enc speed-preset=veryfast ! mp4mux"


class Frames(NamedTuple):
    """A folder with a file for each raw frame."""

    folder: Path
    width: int
    height: int
    format: str  # NV12 or RGB
    count: int

    @property
    def paths(self):
        return [self.folder / str(number) for number in range(self.count)]

    def source(self, count=None):
        """It goes round again if @count is more than there are."""
        return (
            f"multifilesrc {location(self.folder / '%d')} loop=true "
            f"num-buffers={count or self.count} ! rawvideoparse width={self.width} "
            f"height={self.height} format={self.format.lower()} framerate=30/1"
        )


class Model(NamedTuple):
    path: Path
    training_seconds: float


def decoding(clip):
    return f"filesrc {location(clip)} ! decodebin ! video/x-raw"


def made_once(method):
    """Keeps a method's results in its object."""

    @functools.wraps(method)
    def remembering(self, *arguments):
        key = (method.__name__, *arguments)
        if key not in self.made:
            self.made[key] = method(self, *arguments)
        return self.made[key]

    return remembering


class Inputs:
    def __init__(self, folder, quick):
        self.folder = folder
        self.quick = quick
        self.made = {}

    def count(self, full, quick):
        return quick if self.quick else full

    @made_once
    def peers(self):
        """Milliseconds by name, from the fastest of three runs."""
        program = Path(__file__).with_name("peer-time")
        try:
            runs = [json.loads(run(program, cores=1).output) for _ in range(self.count(3, 1))]
        except SystemExit as failure:
            print(f"ESPNet and CGNet are left out, because {failure}", file=sys.stderr)
            return dict.fromkeys(("espnet", "cgnet"), math.nan)
        return {name: min(times[name] for times in runs) for name in runs[0]}

    def encode(self, source, name):
        launch(f"{source} ! {ENCODER} ! filesink {location(self.folder / name)}")
        return self.folder / name

    @made_once
    def clips(self):
        """The first is H.264 at 1920x1080."""
        if DATA and not self.quick:
            park = DATA / "video/park-1080p.mp4"
            return [park, *sorted(set(DATA.glob("video/*.mp4")) - {park})]
        source = f"hgmtestsrc num-buffers={self.count(150, 6)} ! video/x-raw,width=1920,height=1080"
        return [self.encode(source, "drawn-1080p.mp4")]

    @made_once
    def frames(self, width, height, pixel_format, count):
        folder = self.folder / f"{width}x{height}-{pixel_format}-{count}"
        folder.mkdir()
        launch(
            f"{decoding(self.clips()[0])} ! videoconvertscale add-borders=false n-threads=0 "
            f"! video/x-raw,format={pixel_format},width={width},height={height} "
            f"! identity eos-after={count + 1} ! multifilesink {location(folder / '%d')}"
        )
        return Frames(folder, width, height, pixel_format, min(count, len(os.listdir(folder))))

    def standard_frames(self):
        return self.frames(480, 360, "NV12", self.count(100, 3))

    def sized_frames(self, size, pixel_format):
        width, height, count = SIZES[size]
        return self.frames(width, height, pixel_format, self.count(count, 3))

    def every_size(self):
        """Frames by a heading for them."""
        formats = ("NV12", "RGB")
        return {
            f"{size} {name}": self.sized_frames(size, name) for size in SIZES for name in formats
        }

    @made_once
    def photos(self, width, height, count):
        """A folder of JPEGs. A large one is tiled with a frame, which keeps it detailed."""
        pixels = self.frames(1920, 1080, "RGB", 1).paths[0].read_bytes()
        tile = Image.frombytes("RGB", (1920, 1080), pixels)
        tile = tile.resize((min(width, 1920), min(height, 1080)))
        photo = Image.new("RGB", (width, height))
        for top in range(0, height, tile.height):
            for left in range(0, width, tile.width):
                photo.paste(tile, (left, top))
        folder = self.folder / f"photos-{width}x{height}-{count}"
        folder.mkdir()
        photo.save(folder / "0.jpg", quality=92)
        for number in range(1, count):
            (folder / f"{number}.jpg").write_bytes((folder / "0.jpg").read_bytes())
        return folder

    @made_once
    def drawn_dataset(self, count):
        folder = self.folder / f"drawn-{count}"
        run(ROOT / "models/drawn-dataset", folder, 1, 1, count)
        return folder

    def training_set(self):
        """Forty pictures."""
        if DATA and not self.quick:
            return [DATA / "etrims/a", DATA / "etrims/b"]
        return [self.drawn_dataset(self.count(40, 2))]

    @made_once
    def model(self, recipe):
        path = self.folder / f"{recipe}.hgm"
        usage = run("hgm", "train", *self.training_set(), "--recipe", recipe, "-o", path, cores=2)
        return Model(path, usage.seconds)
