# SPDX-License-Identifier: MIT
"""The yang2011 recipes on eTRIMS, with one fold to train on and few trees.
`./run bench tables` runs them in full."""

import os
from pathlib import Path

import pytest
from helpers import ROOT


@pytest.mark.skipif("HGM_DATA" not in os.environ, reason="HGM_DATA is not set")
@pytest.mark.parametrize("segmenter", ["watershed", "meanshift"])
def test_context_improves_on_regions(hgm, segmenter):
    recipe = (ROOT / f"models/recipes/yang2011-{segmenter}.recipe").read_text()
    Path("small.recipe").write_text(recipe.replace("trees = 250", "trees = 12"))
    etrims = Path(os.environ["HGM_DATA"], "etrims")
    hgm("train", etrims / "a", "--recipe", "small.recipe", "-o", "small.hgm")

    def accuracy(structure):
        scores = hgm.scores(etrims / "c", "--model", "small.hgm", "--structure", structure)
        return scores["pixel_accuracy"]

    alone = accuracy("regions")
    assert alone > 74
    assert accuracy("hmgm") > alone + 0.5
