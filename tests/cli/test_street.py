# SPDX-License-Identifier: MIT
"""The shipped model on real pictures. Its card has the full figures."""

import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif("HGM_DATA" not in os.environ, reason="HGM_DATA is not set")


@pytest.mark.parametrize(("name", "least"), [("camvid", 72), ("labelmefacade", 58)])
def test_the_network_labels_val_and_knows_how_well(hgm, name, least):
    scores = hgm.scores(Path(os.environ["HGM_DATA"], name, "val"), "--model", "street")
    assert scores["mean_iou"] >= least
    assert scores["confidence_error"] < 5


def test_adapting_keeps_the_network_and_learns_other_classes(hgm):
    etrims = Path(os.environ["HGM_DATA"], "etrims")
    hgm("train", etrims / "a", "-o", "adapted.hgm")
    adapted = hgm.scores(etrims / "c", "--model", "adapted.hgm")
    shipped = hgm.scores(etrims / "c", "--model", "street")
    assert adapted["pixel_accuracy"] > shipped["pixel_accuracy"]
