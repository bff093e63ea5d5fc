# SPDX-License-Identifier: MIT
"""Running the product as its users do."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["HGM_BUILD"])
STREET = "video/x-raw,format=I420,width=320,height=180,framerate=30/1"


def run(*command, **variables):
    """Its standard output, once it has succeeded."""
    done = subprocess.run(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def launch(line):
    return run("gst-launch-1.0", "-q", *line.split())


def make_clip(name, n_frames=6, steps="identity"):
    launch(
        f"hgmtestsrc num-buffers={n_frames} ! {STREET} ! {steps} ! "
        "x264enc speed-preset=ultrafast pass=quant quantizer=12 ! mp4mux ! "
        f"filesink location={name}"
    )


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]
