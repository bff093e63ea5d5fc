# SPDX-License-Identifier: MIT
"""Runs a command on so many cores, and measures it."""

import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the most that was resident
    output: str
    log: str


def run(*command, cores=None, env=None):
    """Raises SystemExit, with what the command said, if it fails."""
    words = [str(word) for word in command]
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    # A child of this process would start with its peak memory, so GNU time stands in between.
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        wrapper = [
            "taskset",
            "-c",
            ",".join(map(str, chosen)),
            "time",
            "-f%M",
            "-o",
            kilobytes.name,
        ]
        start = time.perf_counter()
        done = subprocess.run(
            wrapper + words, capture_output=True, text=True, env=os.environ | (env or {})
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise SystemExit(f"{shlex.join(words)} failed:\n{done.stderr[-2000:]}")
        return Usage(seconds, int(kilobytes.read()) / 1024, done.stdout, done.stderr)


def location(path):
    return f"location={shlex.quote(str(path))}"


def launch(pipeline, *flags, **options):
    """Its seconds are those of playing, without the start-up."""
    environment = {"LC_ALL": "C"} | options.pop("env", {})
    usage = run("gst-launch-1.0", *flags, *shlex.split(pipeline), env=environment, **options)
    hours, minutes, seconds = re.search(r"ended after (\d+):(\d+):([\d.]+)", usage.output).groups()
    return usage._replace(seconds=3600 * int(hours) + 60 * int(minutes) + float(seconds))


def element_times(source, *elements):
    """Links @elements after @source, on one core. Gives the median milliseconds that a buffer
    spends in each."""
    tracing = {
        "GST_TRACERS": "latency(flags=element)",
        "GST_DEBUG": "GST_TRACER:7",
        "GST_DEBUG_NO_COLOR": "1",
    }
    named = (f"{element} name=timed{index}" for index, element in enumerate(elements))
    log = launch(" ! ".join([source, *named, "fakesink"]), cores=1, env=tracing).log
    times = defaultdict(list)
    for index, nanoseconds in re.findall(r"\(string\)timed(\d+),.* time=\(guint64\)(\d+)", log):
        times[elements[int(index)]].append(int(nanoseconds) / 1e6)
    return {element: statistics.median(times[element]) for element in elements}
