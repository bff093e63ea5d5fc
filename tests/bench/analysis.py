# SPDX-License-Identifier: MIT
"""The analysis stages, through libhgm, on one core."""

import functools
import json

from measure import run
from report import comparisons, grid, number, ratio, speed_up

STAGES = ("segment", "features", "forest", "track", "infer")
SOLVERS = ("icm", "bp", "trws", "expansion", "swap", "gibbs")
THESIS_RECIPES = ("yang2011-watershed", "yang2011-meanshift")
LATTICE_RECIPES = ("logistic", "mrf", "drf", "mcrf")
WITHOUT_AVX512 = {"HGM_ISA": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}


def stage_times(model, frames, *options, env=None):
    """Median milliseconds by stage, with `total` and `copy`."""
    shape = [f"--width={frames.width}", f"--height={frames.height}"]
    shape += ["--rgb"] * (frames.format == "RGB")
    usage = run("stage-time", model, *frames.paths, *shape, *options, cores=1, env=env)
    return json.loads(usage.output)


def shares(runs):
    """@runs maps a heading to stage_times()."""

    def cell(times, stage):
        if stage not in times:
            return ""
        return f"{number(times[stage])} ({times[stage] / times['total']:.0%})"

    columns = {
        name: {
            stage: cell(times, stage) for stage in STAGES if any(stage in t for t in runs.values())
        }
        | {"pixels to labels": times["total"]}
        for name, times in runs.items()
    }
    grid("Milliseconds a frame, and each stage's share:", "Stage", columns)


def headline(inputs):
    """the street model at 480x360, beside ESPNet and CGNet"""
    frames, peers = inputs.standard_frames(), inputs.peers()
    rounds = [
        (
            stage_times("street", frames),
            stage_times("street", frames, "--track"),
            stage_times("street", frames, env=WITHOUT_AVX512),
        )
        for _ in range(inputs.count(3, 1))
    ]
    fastest = functools.partial(min, key=lambda times: times["total"])
    plain, tracked, masked = map(fastest, zip(*rounds, strict=True))
    rows = (
        speed_up("`street`", plain["total"], "CGNet", peers["cgnet"], "at least 8"),
        speed_up("`street`", plain["total"], "ESPNet", peers["espnet"]),
        speed_up("without AVX-512", masked["total"], "CGNet", peers["cgnet"], "at least 4"),
        ratio("with tracking", tracked["total"], "ms", "without", plain["total"], "at most 1.2"),
    )
    comparisons("From pixels to labels at 480x360, on one core:", rows)
    shares({"`street`": plain, "with tracking": tracked, "without AVX-512": masked})


def methods(inputs):
    """the other recipes' models at 480x360, and each solver"""
    frames, peers = inputs.frames(480, 360, "NV12", inputs.count(20, 3)), inputs.peers()
    baselines = {
        "yang2011-watershed": ("ESPNet", peers["espnet"], "at most 1"),
        "yang2011-meanshift": ("CGNet", peers["cgnet"], "at most 2"),
    } | dict.fromkeys(LATTICE_RECIPES, ("ESPNet", peers["espnet"]))
    runs = {name: stage_times(inputs.model(name).path, frames) for name in baselines}
    rows = (ratio(f"`{name}`", runs[name]["total"], "ms", *baselines[name]) for name in runs)
    comparisons("From pixels to labels at 480x360, on one core:", rows)
    shares({f"`{name}`": runs[name] for name in THESIS_RECIPES})

    def solving(recipe, solver):
        options = ("--structure=hcrf", f"--solver={solver}")
        milliseconds = stage_times(inputs.model(recipe).path, frames, *options)["infer"]
        target = "at most 0.1" if solver == "expansion" else None
        name = f"`{solver}`, {recipe.removeprefix('yang2011-')}"
        return ratio(name, milliseconds, "ms", "ESPNet", peers["espnet"], target)

    rows = (solving(recipe, solver) for solver in SOLVERS for recipe in THESIS_RECIPES)
    comparisons("The whole inference stage of `hcrf`, by solver:", rows)


def sizes(inputs):
    """each stage and segmenter at 320x240, 1080p and 4K, in NV12 and RGB"""
    columns = {}
    for title, frames in inputs.every_size().items():
        street = stage_times("street", frames, "--track")
        column = {f"`street`: {stage}": street[stage] for stage in STAGES}
        column["`street`: all five"] = street["total"]
        for recipe in (*THESIS_RECIPES, "logistic"):
            times = stage_times(inputs.model(recipe).path, frames)
            column[f"`{recipe}`: segment"] = times["segment"]
            column[f"`{recipe}`: all four"] = times["total"]
        column["*copying the frame*"] = street["copy"]
        column["*CGNet at 480x360*"] = inputs.peers()["cgnet"]
        columns[title] = column
    grid("Milliseconds a frame through libhgm, on one core:", "", columns)
