# SPDX-License-Identifier: MIT
"""Running `hgm`, and reading what it writes."""

import json
import os
import resource
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
AWKWARD = "a b!%d %41'\"$(x)&<i>é日本"
MIN_AGREEMENT = 0.92

RECIPE = """\
[recipe]
analysis-size = 6912
segmenter = superpixels
features = summary
classifier = forest
potentials = location

[forest]
trees = 3
depth = 8
"""


class Hgm:
    def __init__(self, path):
        self.path = path

    def command(self, *args):
        """`label` and `eval` get the small test model, unless they name another."""
        model = ["--model", "drawn"] if args[:1] in [("label",), ("eval",)] else []
        return [self.path, *args[:1], *model, *map(str, args[1:])]

    def __call__(self, *args, status=0, limits=(), **options):
        def limit():
            for kind, value in limits:
                resource.setrlimit(kind, (value, value))

        result = subprocess.run(
            self.command(*args),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"G_DEBUG": "fatal-warnings"} | options.pop("env", {}),
            preexec_fn=limit if limits else None,
            timeout=120,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def fails(self, *args, status=1, **options):
        """Returns the message."""
        return self(*args, status=status, **options).stderr

    def start(self, *args):
        return subprocess.Popen(self.command(*args), stderr=subprocess.PIPE, text=True)

    def scores(self, *args):
        result = json.loads(self("eval", "--json", *args).stdout)
        return {key: value for key, value in result.items() if key != "datasets"}

    def train(self, *args, **options):
        Path("small.recipe").write_text(RECIPE)
        return self("train", "--recipe", "small.recipe", "-o", "out.hgm", *args, **options)


def pixels(path):
    return np.array(Image.open(path))


def agreement(mask, reference):
    size = reference.shape[::-1]
    return (np.array(Image.fromarray(mask).resize(size, Image.NEAREST)) == reference).mean()


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def files_in(folder):
    paths = Path(folder).rglob("*")
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())


def read_labelmap(folder):
    """The names, and an array of their colours."""
    lines = (Path(folder) / "labelmap.txt").read_text().splitlines()
    fields = [line.split(":") for line in lines if not line.startswith("#")]
    return [f[0] for f in fields], np.array([f[1].split(",") for f in fields], np.uint8)


def label_files(dataset):
    return sorted((dataset / "labels").iterdir())


def png_chunk(body):
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def png_claiming(width, height):
    """The start of a grey PNG file."""
    header = png_chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT" + zlib.compress(bytes(100)))


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
