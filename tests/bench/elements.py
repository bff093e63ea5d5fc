# SPDX-License-Identifier: MIT
"""The elements, through gst-launch."""

import statistics
from collections import defaultdict

from analysis import stage_times
from inputs import decoding
from measure import element_times, launch, location
from report import bounded, comparisons, grid, ratio

FOUR_STAGES = ("hgmsegment", "hgmfeatures", "hgmforest", "hgminfer")
ANALYSIS = ("hgmsegment", "hgmfeatures", "hgmforest", "hgmtrack", "hgminfer")
OVERLAYS = [f"hgmoverlay mode={mode}" for mode in ("labels", "regions", "confidence", "tracks")]
MASKS = ("hgmmask", "hgmmask classes=sky,car grow=8")


def time_each_element(frames):
    """Milliseconds by the element's description, and the kilobytes of a frame's record."""
    recording, lines = frames.folder.with_suffix(".hgmrec"), frames.folder.with_suffix(".jsonl")
    exports = [f"hgmexport {location(recording)}", f"hgmexport {location(lines)}"]
    replay = f"hgmreplay {location(recording)}"
    times = element_times(frames.source(), *ANALYSIS, *exports, *OVERLAYS)
    times[replay] = element_times(frames.source(), replay)[replay]
    for mask in MASKS:
        times[mask] = element_times(frames.source(), *ANALYSIS, mask)[mask]
    names = {exports[0]: "`hgmexport`, .hgmrec", exports[1]: "`hgmexport`, .jsonl"}
    names[replay] = "`hgmreplay`"
    named = {names.get(element, f"`{element}`"): time for element, time in times.items()}
    return named, recording.stat().st_size / frames.count / 1000


def elements(inputs):
    """each element and overlay mode at 320x240, 1080p and 4K, in NV12 and RGB"""
    columns, kilobytes = {}, {}
    for title, frames in inputs.every_size().items():
        columns[title], kilobytes[title] = time_each_element(frames)
        columns[title]["*copying the frame*"] = stage_times("street", frames)["copy"]
    grid("Milliseconds a frame in each element, on one core:", "Element", columns)

    def rows():
        targets = {OVERLAYS[0]: "under 1", MASKS[0]: "under 1", "hgmreplay": "under 0.25"}
        for title in ("1080p NV12", "1080p RGB"):
            times = columns[title]
            analysis = sum(times[f"`{stage}`"] for stage in FOUR_STAGES)
            for name, target in targets.items():
                time = times[f"`{name}`"]
                yield ratio(f"`{name}`, {title}", time, "ms", "the four stages", analysis, target)
        size = kilobytes["1080p NV12"]
        yield bounded("a frame's record", size, "kB", "its label map", 172.8, "under 10")

    comparisons("After the analysis:", rows())


def video(inputs):
    """whole clips, decoded, labelled and drawn on, beside decoding alone"""

    def rows(clip, is_judged):
        alone = launch(f"{decoding(clip)} ! fakesink", cores=2)
        counted = launch(f"{decoding(clip)} ! fakesink silent=false", "-v").output.count("chain")
        for track in ("true", "false")[: 1 + is_judged]:
            pipeline = f"{decoding(clip)} ! hgmlabel track={track} ! hgmoverlay ! fakesink"
            usage = launch(pipeline, cores=2)
            name = clip.stem + ", without tracking" * (track == "false")
            rates = (counted / usage.seconds, "fps", "decoding", counted / alone.seconds)
            yield ratio(name, *rates, "at least 0.4" if is_judged else None)
            if is_judged:
                more = (usage.megabytes - alone.megabytes, "MB", "decoding", alone.megabytes)
                yield bounded(f"{name}: memory added", *more, "at most 100")

    clips = inputs.clips()
    every_row = (row for clip in clips for row in rows(clip, clip == clips[0]))
    comparisons("Decoding, `hgmlabel` and `hgmoverlay`, on two cores:", every_row)


def cores(inputs):
    """hgmlabel on one core and on two; four cameras in one process"""
    count = inputs.count(150, 12)
    camera = f"{inputs.standard_frames().source(count)} ! hgmlabel ! fakesink "
    # Each kind of run gets the same work, and they take turns, so that all meet the same machine.
    turn = [(1, 1), (1, 2)] * 2 + [(4, 1), (4, 2)] + [(1, 1), (1, 2)] * 2
    seconds = defaultdict(list)
    for n_cameras, n_cores in turn * inputs.count(4, 1):
        seconds[n_cameras, n_cores].append(launch(n_cameras * camera, cores=n_cores).seconds)

    def milliseconds(n_cameras, n_cores):
        return 1000 * statistics.mean(seconds[n_cameras, n_cores]) / count

    def rows():
        one, two = milliseconds(1, 1), milliseconds(1, 2)
        yield ratio("two cores", 1000 / two, "fps", "one core", 1000 / one, "at least 1.7")
        for name, n_cores, single in (("one core", 1, one), ("two cores", 2, two)):
            four = milliseconds(4, n_cores)
            yield ratio(f"four cameras, {name}", four, "ms", "one camera", single, "at most 4")

    comparisons("`hgmlabel` at 480x360:", rows())
