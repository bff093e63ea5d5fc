# SPDX-License-Identifier: MIT
"""`hgm train` and `hgm info`."""

import resource
import signal
from pathlib import Path

import pytest
from helpers import RECIPE, files_in, label_files, pixels
from PIL import Image


def test_the_seed_decides_the_file(hgm, drawn):
    models = []
    for options in [["--seed", 7, "-j", 1], ["--seed", 7, "-j", 3], ["--seed", 8]]:
        hgm.train(drawn, *options)
        models.append(Path("out.hgm").read_bytes())
    assert models[0] == models[1] != models[2]
    assert files_in(".") == ["out.hgm", "small.recipe"]
    assert hgm.scores(drawn, "--model", "out.hgm")["pixel_accuracy"] > 60


def test_size_and_validation(hgm, drawn, dataset):
    assert "set: 3 pictures" in hgm.train(drawn, "--validation", dataset, "--size", "80x60").stderr
    description = hgm("info", "out.hgm").stdout
    assert "analysis-size=4800" in description
    assert "building, window, door" in description


def test_background_is_a_class_unless_ignored(hgm, dataset):
    path = dataset / "labelmap.txt"
    path.write_text(path.read_text().replace("building", "background"))
    share = 100 * sum((pixels(label) == 0).mean() for label in label_files(dataset)) / 3
    assert f"{share:.1f}%  background" in hgm.train(dataset).stderr
    assert "background" in hgm("info", "out.hgm").stdout
    assert f"{share:.1f}%  not labelled" in hgm.train(dataset, "--ignore", "Background").stderr
    assert "background" not in hgm("info", "out.hgm").stdout
    assert (
        'no class called "backgruond"'
        in hgm.train(dataset, "--ignore", "backgruond", status=1).stderr
    )


def test_a_class_without_examples_is_named(hgm, dataset):
    with (dataset / "labelmap.txt").open("a") as file:
        file.write("tram:1,1,1::\n")
    assert '"tram" has no examples' in hgm.train(dataset).stderr
    assert "nan" not in hgm("info", "out.hgm").stdout.lower()
    scores = hgm.scores(dataset, "--model", "out.hgm")
    assert scores["pixel_accuracy"] > 60
    assert "tram" not in scores["iou"]


def test_parts_make_a_label_a_set(hgm, drawn, dataset):
    """The coarse copy calls windows `building`, twice as often as the other calls them windows."""
    for label in label_files(dataset):
        ids = pixels(label)
        Image.fromarray(ids * (ids != 1)).save(label)
    path = dataset / "labelmap.txt"
    coarse = path.read_text().replace("window:86,204,242", "void:0,0,0")
    accuracies = []
    for text in [coarse, coarse.replace("::", ":window:", 1)]:
        path.write_text(text)
        hgm.train(drawn, dataset, dataset, "--size", "160x120")
        accuracies.append(hgm.scores(drawn, "--model", "out.hgm")["iou"]["window"])
    assert accuracies[1] > accuracies[0] + 5


def test_a_failure_leaves_the_old_model(hgm, drawn):
    hgm.train(drawn)
    old = Path("out.hgm").read_bytes()
    result = hgm.train(drawn, "--seed", 2, status=1, limits=[(resource.RLIMIT_FSIZE, 1000)])
    assert "out.hgm" in result.stderr
    assert Path("out.hgm").read_bytes() == old
    assert files_in(".") == ["out.hgm", "small.recipe"]


def test_an_interruption_leaves_the_old_model(hgm, drawn):
    Path("out.hgm").write_text("old")
    Path("long.recipe").write_text(RECIPE.replace("trees = 3", "trees = 1000"))
    process = hgm.start(
        "train", drawn, "--recipe", "long.recipe", "--size", "960x720", "-o", "out.hgm"
    )
    assert any("left" in line and " of " in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert Path("out.hgm").read_text() == "old"
    assert files_in(".") == ["long.recipe", "out.hgm"]


def test_a_network_resumes_from_its_checkpoint(hgm, drawn):
    """A failed write of the model leaves the checkpoint of the last step."""
    network = (
        "[network]\nsteps = 3\ncrop-width = 32\ncrop-height = 32\n[layers]\none = input 3x3/2 16\n"
    )
    text = RECIPE.replace("summary", "network").replace("trees = 3", "trees = 60") + network
    Path("net.recipe").write_text(text)
    command = ["train", drawn, "--recipe", "net.recipe", "-o"]
    hgm(*command, "whole.hgm")
    model = Path("whole.hgm").read_bytes()
    hgm.fails(*command, "out.hgm", limits=[(resource.RLIMIT_FSIZE, len(model) - 1)])
    assert "out.hgm.checkpoint: " in hgm.fails(*command, "out.hgm", "--seed", 2)
    hgm(*command, "out.hgm")
    assert Path("out.hgm").read_bytes() == model
    assert files_in(".") == ["net.recipe", "out.hgm", "whole.hgm"]


@pytest.mark.parametrize("output", ["set/labelmap.txt", "set/images/900-000.jpg", "small.recipe"])
def test_inputs_are_not_overwritten(hgm, dataset, output):
    assert f"{output} is an input" in hgm.train(dataset, "-o", output, status=1).stderr


def test_a_bad_output_is_refused_before_the_work(hgm, dataset):
    assert hgm.train(dataset, "-o", ".", status=1).stderr == "hgm: .: Is a directory.\n"


def test_recipe_forms(hgm, drawn):
    hgm.train(drawn)
    untidy = "\ufeff# mine\r\n" + RECIPE.replace("\n", " \r\n\r\n  ").replace("summary", "Summary")
    Path("untidy.recipe").write_bytes(untidy.encode())
    hgm("train", drawn, "--recipe", "untidy.recipe", "-o", "untidy.hgm")
    assert hgm.scores(drawn, "--model", "untidy.hgm") == hgm.scores(drawn, "--model", "out.hgm")

    Path("typo.recipe").write_text(RECIPE.replace("trees", "tress"))
    message = hgm.fails("train", drawn, "--recipe", "typo.recipe", "-o", "typo.hgm")
    assert "typo.recipe" in message
    assert "tress" in message


def test_faulty_models(hgm, drawn):
    hgm.train(drawn)
    Path("cut.hgm").write_bytes(Path("out.hgm").read_bytes()[:-9])
    for name in ["cut.hgm", "missing.hgm", "small.recipe"]:
        assert hgm.fails("info", name).startswith(f"hgm: {name}: ")
