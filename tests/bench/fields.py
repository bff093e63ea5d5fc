# SPDX-License-Identifier: MIT
"""How well the lattice models label, and how low each solver gets the energy."""

import json
import re

from analysis import SOLVERS
from inputs import DATA
from measure import run
from report import table
from tables import accuracies

MAN_MADE = ("building", "window", "door")
MOST_BIAS = 16


def need_data():
    if not DATA:
        raise SystemExit("Set HGM_DATA to a folder that holds etrims and labelmefacade.")


def evaluate(dataset, model, *options):
    return json.loads(run("hgm", "eval", dataset, "--model", model, "--json", *options).output)


def two_classes(inputs, split):
    """A split of LabelMeFacade whose labelmap has only `man-made`, first, and `other`."""
    source, folder = DATA.resolve() / "labelmefacade" / split, inputs.folder / f"man-made-{split}"
    folder.mkdir()
    for name in ("images", "labels"):
        (folder / name).symlink_to(source / name)
    labelmap = re.sub(
        r"(?m)^(?!void:)\w+(?=:)",
        lambda name: "man-made" if name[0] in MAN_MADE else "other",
        (source / "labelmap.txt").read_text(),
    )
    (folder / "labelmap.txt").write_text(labelmap)
    return folder


def rates(scores):
    """Per cent of all pixels that are right, of man-made ones found, and of others taken for it."""
    found, false = (100 * row[0] / sum(row) for row in scores["confusion"])
    return scores["pixel_accuracy"], found, false


def at_detection_rate(inputs, dataset, model, wanted):
    """The rates under the least bias that detects as much, found by bisection."""
    shifted = inputs.folder / "shifted.hgm"

    def rates_under(bias):
        run("shift-bias", model, bias, shifted)
        return rates(evaluate(dataset, shifted))

    low, high = -MOST_BIAS, MOST_BIAS
    for _ in range(inputs.count(11, 1)):
        middle = (low + high) / 2
        low, high = (low, middle) if rates_under(middle)[1] >= wanted else (middle, high)
    return rates_under(high)


def man_made_rows(inputs):
    test = two_classes(inputs, "val")
    train = test if inputs.quick else two_classes(inputs, "train")
    models = {name: inputs.folder / f"man-made-{name}.hgm" for name in ("logistic", "mrf", "drf")}
    measured = {}
    for name, model in models.items():
        run("hgm", "train", train, "--recipe", name, "-o", model)
        measured[name] = rates(evaluate(test, model))
        yield [f"`{name}`", *measured[name], ""]
    _, wanted, baseline = measured["mrf"]
    for name in ("logistic", "drf"):
        matched = at_detection_rate(inputs, test, models[name], wanted)
        yield [f"`{name}`, at `mrf`'s detection rate", *matched, 100 - 100 * matched[2] / baseline]
    yield ["DRF, as published", "", "", "", "over 48"]


def etrims_rows(inputs):
    for name in ("logistic", "mrf", "drf", "mcrf"):
        scores = accuracies(inputs, name, ("regions", "flat"))
        yield [f"`{name}`", scores["regions"], "" if name == "logistic" else scores["flat"]]


def lattice(inputs):
    """the lattice models' accuracy; needs $HGM_DATA"""
    need_data()
    header = ["Model", "Pixel accuracy", "Detection rate", "False positives", "Fewer than `mrf`"]
    table("Man-made or not, in per cent:", header, man_made_rows(inputs))
    header = ["Model", "Its classifier alone", "The whole field"]
    table("Pixel accuracy on eTRIMS:", header, etrims_rows(inputs))


def solvers(inputs):
    """the energy and accuracy that each solver reaches; needs $HGM_DATA"""
    need_data()
    model = inputs.model("yang2011-watershed").path

    def row(solver):
        scores = evaluate(DATA / "etrims/c", model, "--structure=hcrf", f"--solver={solver}")
        return [f"`{solver}`", f"{scores['mean_energy']:.1f}", scores["pixel_accuracy"]]

    title = "`hcrf` on watershed regions, trained on eTRIMS folds a and b and tested on c:"
    table(title, ["Solver", "Mean energy", "Pixel accuracy"], map(row, SOLVERS))
