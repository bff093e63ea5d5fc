# SPDX-License-Identifier: MIT
"""`hgm eval` against scores worked out from the masks of `hgm label`, and its report."""

import base64
import io
import os
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from helpers import label_files, pixels, read_labelmap
from PIL import Image


def confusion_of_masks(hgm, dataset, rows, columns, *options):
    """rows and columns map the ids in the label files and in the masks."""
    hgm("label", dataset / "images", "--masks", "masks", *options)
    confusion = np.zeros((max(rows) + 1, max(rows) + 2), int)
    for path in label_files(dataset):
        truth, mask = np.array(rows)[pixels(path)], np.array(columns)[pixels(f"masks/{path.name}")]
        np.add.at(confusion, (truth[truth >= 0], mask[truth >= 0]), 1)
    return confusion


@pytest.mark.parametrize("options", [[], ["--structure", "regions", "--size", "160x120"]])
def test_scores_are_those_of_the_masks(hgm, drawn, options):
    confusion = confusion_of_masks(hgm, drawn, range(13), range(13), *options)
    present = np.flatnonzero(confusion.sum(1))
    hits, actual = confusion[present, present], confusion.sum(1)[present]
    iou = 100 * hits / (actual + confusion.sum(0)[present] - hits)

    scores = hgm.scores(drawn, *options)
    assert scores["confusion"] == confusion.tolist()
    assert scores["pixel_accuracy"] == pytest.approx(100 * hits.sum() / actual.sum(), abs=0.005)
    assert scores["class_accuracy"] == pytest.approx(100 * (hits / actual).mean(), abs=0.005)
    assert scores["mean_iou"] == pytest.approx(iou.mean(), abs=0.005)
    names = np.array(read_labelmap(drawn)[0])[present]
    assert scores["iou"] == pytest.approx(dict(zip(names, iou, strict=True)), abs=0.05)
    assert f"Mean IoU          {scores['mean_iou']:6.2f}" in hgm("eval", drawn, *options).stdout


def test_parts_merged_lines_and_void(hgm, dataset):
    lines = [
        "building::window,sky",
        "building:",
        "void:",
        "ground::road,pavement",
        "ground:",
        "sky:",
    ]
    (dataset / "labelmap.txt").write_text("\n".join(lines + ["void:"] * 7))
    rows, columns = [0, 0, -1, 1, 1, 2] + [-1] * 7, [0, 0, 3, 1, 1, 2] + [3] * 7
    scores = hgm.scores(dataset)
    assert scores["classes"] == ["building", "ground", "sky"]
    assert scores["confusion"] == confusion_of_masks(hgm, dataset, rows, columns).tolist()


def test_datasets_are_summed_by_class_name(hgm, drawn, dataset):
    path = dataset / "labelmap.txt"
    path.write_text("\n".join(reversed(path.read_text().splitlines())))
    for label in label_files(dataset):
        Image.fromarray(12 - pixels(label)).save(label)
    once = np.array(hgm.scores(drawn)["confusion"])
    assert hgm.scores(drawn, dataset)["confusion"] == (2 * once).tolist()


def test_confidence_error_grows_when_the_truth_is_wrong(hgm, dataset):
    assert hgm.scores(dataset)["confidence_error"] < 15
    (dataset / "labelmap.txt").write_text("unknown:\n" * 13)
    scores = hgm.scores(dataset)
    assert scores["pixel_accuracy"] == 0
    assert 50 < scores["confidence_error"] <= 100


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_report(hgm, dataset):
    name = "<script>&\"'"
    path = dataset / "labelmap.txt"
    path.write_text(path.read_text().replace("road", name))
    worst = label_files(dataset)[1]
    Image.fromarray(pixels(worst)[::-1]).save(worst)
    shutil.move(dataset, "<u>")
    scores = hgm.scores("<u>", "--report", "report.html")

    page = Page(Path("report.html").read_text())
    assert not page.tags & {"script", "u"}
    assert name in page.texts
    assert f"{scores['mean_iou']:.2f}" in page.texts
    assert "svg" in page.tags
    assert all(link.startswith("data:") for link in page.links)
    assert next(text for text in page.texts if text.endswith(".jpg")) == "<u>/images/900-001.jpg"
    images = [
        Image.open(io.BytesIO(base64.b64decode(link.split(",")[1]))) for link in page.links[1:]
    ]
    assert len(images) == 9
    truth = Image.open("<u>/labels/900-001.png").resize(images[1].size, Image.NEAREST)
    assert (np.array(images[1]) == np.array(truth)).mean() > 0.97

    assert "is an input" in hgm.fails("eval", "<u>", "--report", "<u>/labelmap.txt")


def test_real_datasets_are_read(hgm):
    if "HGM_DATA" not in os.environ:
        pytest.skip("HGM_DATA is not set")
    folder = Path(os.environ["HGM_DATA"], "etrims/a")
    names, colours = read_labelmap(folder)
    truth = np.concatenate(
        [np.array(Image.open(path).convert("RGB")).reshape(-1, 3) for path in label_files(folder)]
    )
    counts = {
        name: (truth == colour).all(1).sum() for name, colour in zip(names, colours, strict=True)
    }
    scores = hgm.scores(folder)
    assert np.sum(scores["confusion"], 1).tolist() == [counts[name] for name in scores["classes"]]
