# SPDX-License-Identifier: MIT
"""Tables 5.6 and 5.18 of Yang's thesis on eTRIMS, in Markdown, beside the published figures."""

import json
import re
import statistics

from inputs import DATA, ROOT
from measure import run
from report import table

STRUCTURES = ("regions", "flat", "tree", "bayes", "hcrf", "hmgm")
THESIS_5_18 = {
    "watershed": {"regions": 55.4, "flat": 61.8, "hcrf": 65.3, "hmgm": 68.0},
    "meanshift": {"regions": 58.8, "flat": 65.8, "hcrf": 69.0, "hmgm": 68.9},
}
THESIS_5_6 = {"basic": 43.8, "colour": 49.6, "peucker": 40.9, "walsh": 27.9, "sift": 54.1}


def accuracies(inputs, recipe, structures):
    """Mean pixel accuracy by structure. Each fold is tested on a model of the other two."""
    folds = [DATA / "etrims" / name for name in "abc"]
    model = inputs.folder / "fold.hgm"
    scores = {structure: [] for structure in structures}
    for fold in folds[: inputs.count(3, 1)]:
        others = (other for other in folds if other != fold)
        run("hgm", "train", *others, "--recipe", recipe, "-o", model)
        for structure in structures:
            result = run("hgm", "eval", fold, "--model", model, "--structure", structure, "--json")
            scores[structure].append(json.loads(result.output)["pixel_accuracy"])
    return {structure: statistics.mean(values) for structure, values in scores.items()}


def recipe_with_only(inputs, feature_set):
    """For `regions`, which has no use for potentials."""
    text = (ROOT / "models/recipes/yang2011-meanshift.recipe").read_text()
    text = re.sub(r"(?m)^features *=.*$", f"features = {feature_set}", text)
    path = inputs.folder / f"{feature_set}.recipe"
    path.write_text(re.sub(r"(?m)^potentials *=.*$", "", text))
    return path


def row(name, columns, figures):
    return [name, *(f"{figures[column]:.1f}" if column in figures else "" for column in columns)]


def header(corner, columns):
    return [corner, *(f"`{name}`" for name in columns)]


def structure_rows(inputs):
    for segmenter, published in THESIS_5_18.items():
        ours = accuracies(inputs, f"yang2011-{segmenter}", STRUCTURES)
        yield row(f"`{segmenter}`, hgm", STRUCTURES, ours)
        yield row(f"`{segmenter}`, thesis", STRUCTURES, published)


def feature_rows(inputs):
    ours = {
        name: accuracies(inputs, recipe_with_only(inputs, name), ["regions"])["regions"]
        for name in THESIS_5_6
    }
    yield row("hgm", THESIS_5_6, ours)
    yield row("thesis", THESIS_5_6, THESIS_5_6)


def tables(inputs):
    """the thesis's Tables 5.6 and 5.18 on eTRIMS; needs $HGM_DATA, and trains 21 models"""
    if not DATA:
        raise SystemExit("The tables need eTRIMS. Set HGM_DATA to a folder with etrims/a, b and c.")
    title = "Table 5.18, pixel accuracy of each structure:"
    table(title, header("Regions", STRUCTURES), structure_rows(inputs))
    title = "Table 5.6, pixel accuracy of each feature set alone, on mean shift regions:"
    table(title, header("", THESIS_5_6), feature_rows(inputs))
