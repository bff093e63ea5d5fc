# SPDX-License-Identifier: MIT
"""The hgm command, from start to exit, on two cores."""

import shutil
import time

from analysis import LATTICE_RECIPES, THESIS_RECIPES
from measure import run
from PIL import Image
from report import bounded, comparisons, ratio


def decoding_seconds(folder):
    """With libjpeg, on one core."""
    start = time.perf_counter()
    for path in folder.iterdir():
        with Image.open(path) as photo:
            photo.load()
    return time.perf_counter() - start


def label(source, option, output, *options):
    """Removes the output afterwards, or the next run on a folder would resume."""
    usage = run("hgm", "label", source, option, output, *options, cores=2)
    shutil.rmtree(output) if output.is_dir() else output.unlink()
    return usage


def mask(inputs, source, *options):
    return label(source, "--masks", inputs.folder / "masks", *options)


def photo_rows(inputs):
    def fastest(job):
        return min(job().seconds for _ in range(inputs.count(3, 1)))

    def start_up(*elements):
        pipeline = f"videotestsrc num-buffers=1 ! {' ! '.join(elements)}".split()
        return fastest(lambda: run("gst-launch-1.0", *pipeline, cores=2))

    first = start_up("hgmlabel", "fakesink")
    yield ratio("gst-launch, one frame", first, "s", "without `hgmlabel`", start_up("fakesink"))
    for width, height in ((1920, 1080), (4000, 3000)):
        folder = inputs.photos(width, height, 1)
        seconds = fastest(lambda folder=folder: mask(inputs, folder / "0.jpg"))
        name = f"one photo, {width}x{height}"
        yield bounded(name, seconds, "s", "decoding", decoding_seconds(folder), "under 0.3")

    folders = ((4000, 3000, 10, "at most 2"), (640, 480, 10, None), (640, 480, 1000, None))
    for width, height, count, target in folders:
        folder = inputs.photos(width, height, inputs.count(count, 2))
        name, seconds = f"{count:,} photos, {width}x{height}", mask(inputs, folder).seconds
        yield ratio(name, seconds, "s", "decoding", decoding_seconds(folder), target)


def photos(inputs):
    """start-up; one photo; folders of 10 and of 1,000"""
    title = "Start-up, and `hgm label --masks` on two cores beside libjpeg on one:"
    comparisons(title, photo_rows(inputs))


def training(inputs):
    """each recipe but street, on 40 pictures"""
    labelling = sum(mask(inputs, dataset / "images").seconds for dataset in inputs.training_set())
    targets = {"adapt": "under 15"} | dict.fromkeys(THESIS_RECIPES + LATTICE_RECIPES, "under 120")
    rows = (
        bounded(
            f"`{name}`", inputs.model(name).training_seconds, "s", "labelling", labelling, target
        )
        for name, target in targets.items()
    )
    comparisons("`hgm train` on 40 pictures, beside labelling them with `street`:", rows)


def scaling(inputs):
    """ten times the frames, photos, pixels and training pictures"""
    few, ten = inputs.count(30, 1), inputs.count(10, 1)

    def frames(factor):
        source = inputs.sized_frames("320x240", "NV12").source(few * factor)
        return mask(inputs, inputs.encode(source, "scaling.mp4"))

    def folder(factor):
        return mask(inputs, inputs.photos(640, 480, ten * factor))

    def pixels(factor):
        scale = factor**0.5
        return mask(inputs, inputs.photos(round(1280 * scale), round(960 * scale), ten))

    def analysis_pixels(factor):
        return mask(inputs, inputs.photos(1920, 1080, ten), "--size", 480 * 360 * factor)

    def pictures(factor):
        dataset = inputs.drawn_dataset(inputs.count(8, 1) * factor)
        return run("hgm", "train", dataset, "-o", inputs.folder / "scaling.hgm", cores=2)

    def rows():
        jobs = {
            "frames": frames,
            "photos": folder,
            "pixels of a photo": pixels,
            "pixels analysed": analysis_pixels,
            "training pictures": pictures,
        }
        for name, job in jobs.items():
            small, large = job(1), job(10)
            yield ratio(f"{name}: time", large.seconds, "s", "a tenth", small.seconds, "at most 11")
            memory = (large.megabytes, "MB", "a tenth", small.megabytes)
            yield ratio(f"{name}: memory", *memory, "at most 11")

    comparisons("Ten times the work, through `hgm` on two cores:", rows())
