# SPDX-License-Identifier: MIT
"""A dataset scores the same however it is saved, and a faulty one gets a message."""

import base64
import json
import resource
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from helpers import AWKWARD, label_files, pixels, png_claiming, read_labelmap
from PIL import Image


@pytest.fixture(scope="module")
def reference(hgm, drawn):
    return hgm.scores(drawn)


def as_palette(ids, colours):
    order = np.random.default_rng(1).permutation(len(colours))
    image = Image.fromarray(np.argsort(order).astype(np.uint8)[ids], "P")
    image.putpalette(colours[order].tobytes())
    return image


ENCODINGS = {
    "grey16": lambda ids, colours: Image.fromarray(ids.astype(np.uint16)),
    "grey-alpha": lambda ids, colours: Image.fromarray(ids).convert("LA"),
    "ids-in-rgb": lambda ids, colours: Image.fromarray(ids).convert("RGB"),
    "ids-in-palette": lambda ids, colours: Image.fromarray(ids).convert("P"),
    "rgb": lambda ids, colours: Image.fromarray(colours[ids]),
    "rgba": lambda ids, colours: Image.fromarray(colours[ids]).convert("RGBA"),
    "palette": as_palette,
}


def rewrite_labels(dataset, encode, **options):
    colours = read_labelmap(dataset)[1]
    for path in label_files(dataset):
        encode(pixels(path), colours).save(path, **options)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_label_encodings(hgm, dataset, reference, encoding):
    rewrite_labels(dataset, ENCODINGS[encoding])
    assert hgm.scores(dataset) == reference


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_palette_depths(hgm, dataset, bits):
    (dataset / "labelmap.txt").write_text("road:1,2,3::\nsky:200,0,9::\n")
    rewrite_labels(dataset, lambda ids, _: Image.fromarray((ids == 5).astype(np.uint8)))
    expected = hgm.scores(dataset)
    rewrite_labels(dataset, as_palette, bits=bits)
    assert label_files(dataset)[0].read_bytes()[24] == bits
    assert hgm.scores(dataset) == expected


def with_hole(image, value):
    image.paste(value, (0, 0, 100, 50))
    return image


@pytest.mark.parametrize(
    ("encoding", "value", "options"),
    [
        ("grey16", 255, {}),
        ("grey16", 65535, {}),
        ("grey-alpha", (3, 0), {}),
        ("rgb", (255, 255, 255), {}),
        ("rgb", (9, 9, 9), {"transparency": (9, 9, 9)}),
        ("rgba", (214, 140, 92, 0), {}),
        ("ids-in-palette", 255, {}),
        ("ids-in-palette", 77, {"transparency": 77}),
    ],
)
def test_unlabelled_pixels(hgm, dataset, encoding, value, options):
    if encoding == "grey16":
        paint = np.zeros((360, 480), bool)
        paint[:50, :100] = True
        rewrite_labels(
            dataset, lambda ids, _: Image.fromarray(np.where(paint, value, ids).astype(np.uint16))
        )
    else:
        rewrite_labels(
            dataset, lambda *both: with_hole(ENCODINGS[encoding](*both), value), **options
        )
    assert np.sum(hgm.scores(dataset)["confusion"]) == 3 * (480 * 360 - 100 * 50)


def test_training_counts_what_it_leaves_out(hgm, dataset):
    def blend(ids, colours):
        rgb = colours[ids]
        rgb[200, :] = (1, 2, 3)
        rgb[:10] = 255
        return Image.fromarray(rgb)

    rewrite_labels(dataset, blend)
    assert f"{3 * 11 * 480} pixels left out, {3 * 480} of them stray" in hgm.train(dataset).stderr


def test_smoothed_borders_are_left_out(hgm, dataset):
    def smooth(ids, colours):
        return Image.fromarray(colours[np.roll(ids.repeat(2, 1), 1, 1)]).reduce((2, 1))

    blended = sum((ids != np.roll(ids, 1, 1)).sum() for ids in map(pixels, label_files(dataset)))
    rewrite_labels(dataset, smooth)
    assert np.sum(hgm.scores(dataset)["confusion"]) == 3 * 480 * 360 - blended


LABELMAPS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n \t\n")).encode(),
    "comments": lambda text: ("# a: b\n" + text.replace("\n", " # c\n  # d\n")).encode(),
    "spaces": lambda text: text.replace(":", " : ").replace(",", " ,\t").encode(),
    "no-parts": lambda text: text.replace("::", "").rstrip().encode(),
}


@pytest.mark.parametrize("form", LABELMAPS)
def test_labelmap_forms(hgm, dataset, reference, form):
    path = dataset / "labelmap.txt"
    path.write_bytes(LABELMAPS[form](path.read_text()))
    assert hgm.scores(dataset) == reference


def test_class_names_match_in_any_case(hgm, dataset):
    path = dataset / "labelmap.txt"
    text = path.read_text().replace("road", "Große Straße").replace("car", "Car + Van")
    path.write_text(text)
    hgm.train(dataset)
    expected = hgm.scores(dataset, "--model", "out.hgm")
    assert expected["iou"]["Große Straße"] > 30
    path.write_text(text.upper())
    assert hgm.scores(dataset, "--model", "out.hgm")["confusion"] == expected["confusion"]


def test_file_names(hgm, dataset, reference):
    for i, (label, ending) in enumerate(
        zip(label_files(dataset), [".JPG", ".jpeg", ".jpg"], strict=True)
    ):
        for kind in ["images", "labels"]:
            (dataset / kind / str(i)).mkdir()
        picture = dataset / "images" / f"{label.stem}.jpg"
        picture.rename(
            dataset / "images" / str(i) / (unicodedata.normalize("NFD", AWKWARD) + ending)
        )
        label.rename(dataset / "labels" / str(i) / f"{AWKWARD}.PNG")
    for litter in [".DS_Store", "._a.jpg", "._a.png", "Thumbs.db"]:
        for kind in ["images", "labels"]:
            (dataset / kind / litter).write_text("litter")
    assert hgm.scores(dataset.rename(AWKWARD)) == reference


def test_labels_follow_exif_orientation(hgm, dataset, reference):
    exif = Image.Exif()
    exif[0x112] = 6
    for path in list((dataset / "images").iterdir()):
        Image.open(path).transpose(Image.ROTATE_90).save(path.with_suffix(".png"), exif=exif)
        path.unlink()
    upright = hgm.scores(dataset)
    assert upright["pixel_accuracy"] == pytest.approx(reference["pixel_accuracy"], abs=2)
    rewrite_labels(dataset, lambda ids, _: Image.fromarray(np.rot90(ids)))
    assert hgm.scores(dataset) == upright


def test_cityscapes(hgm, dataset):
    city_ids = np.array([11, 11, 11, 7, 8, 23, 21, 26, 24, 25, 17, 20, 13], np.uint8)
    for label in label_files(dataset):
        for split in ["val", "test"]:
            pictures, labels = (
                Path("city", tree, split, "ulm") for tree in ["leftImg8bit", "gtFine"]
            )
            pictures.mkdir(parents=True, exist_ok=True)
            labels.mkdir(parents=True, exist_ok=True)
            picture = Image.open(dataset / "images" / f"{label.stem}.jpg")
            picture.save(pictures / f"{label.stem}_leftImg8bit.png", compress_level=0)
            Image.fromarray(city_ids[pixels(label)]).save(
                labels / f"{label.stem}_gtFine_labelIds.png"
            )
            Image.new("RGB", (4, 4)).save(labels / f"{label.stem}_gtFine_color.png")
    path = dataset / "labelmap.txt"
    text = path.read_text().replace("window:", "building:").replace("door:", "building:")
    path.write_text(text.replace("::", ":window,door:", 1))

    expected = hgm.scores(dataset)
    for folder in ["city", "city/leftImg8bit/val", "city/gtFine/val/ulm"]:
        scores = hgm.scores(folder)
        assert (scores["images"], scores["mean_iou"]) == (3, expected["mean_iou"])
        assert scores["iou"]["sidewalk"] == expected["iou"]["pavement"]


def test_labelme(hgm, dataset):
    shapes = [
        {"label": "Sky", "shape_type": "rectangle", "points": [[480, 100], [0, 0]]},
        {
            "label": "road",
            "points": [[0, 360], [0, 260], [200, 260], [200, 300.2], [480, 300], [480, 360]],
        },
        {"label": "__ignore__", "shape_type": "rectangle", "points": [[0, 0], [10, 10]]},
        {"label": "pole", "shape_type": "line", "points": [[5, 5], [5, 200]]},
    ]
    ids = np.full((360, 480), 255, np.uint8)
    ids[:100], ids[300:], ids[260:, :200], ids[:10, :10] = 1, 0, 0, 255
    rewrite_labels(dataset, lambda *_: Image.fromarray(ids))
    (dataset / "labelmap.txt").write_text("road:\nSky:\n")

    Path("me").mkdir()
    Path("me/settings.json").write_text("{}")
    inside, elsewhere, beside = sorted((dataset / "images").iterdir())
    shutil.copy(beside, "me/2.jpg")
    for i, source in enumerate(
        [
            {"imageData": base64.b64encode(inside.read_bytes()).decode()},
            {"imagePath": f"..\\set\\images\\{elsewhere.name}", "imageData": None},
            {"imagePath": "C:\\gone\\old.jpg", "imageWidth": 480, "imageHeight": 360},
        ]
    ):
        Path(f"me/{i}.json").write_text(json.dumps({"shapes": shapes} | source))
    assert hgm.scores("me") == hgm.scores(dataset)

    Path("me/2.jpg").unlink()
    Path("me/3.json").write_text('{"shapes": [')
    message = hgm.fails("eval", "me")
    assert "me/2.json: its picture" in message
    assert "me/3.json: not valid JSON" in message


def test_cvat_export_as_it_comes(hgm, dataset, reference):
    rewrite_labels(dataset, ENCODINGS["rgb"])
    path = dataset / "labelmap.txt"
    path.write_text("# label:color_rgb:parts:actions\nbackground:0,0,0::\n" + path.read_text())
    (dataset / "labels").rename(dataset / "SegmentationClass")
    (dataset / "images").rename("photos")
    shutil.make_archive("bare", "zip", dataset)
    shutil.copytree("photos", dataset / "JPEGImages")
    shutil.make_archive("whole", "zip", dataset)
    shutil.make_archive("nested", "zip", ".", dataset)

    assert "--images" in hgm.fails("eval", "bare.zip")
    for args in [[dataset], ["whole.zip"], ["nested.zip"], ["bare.zip", "--images", "photos"]]:
        assert hgm.scores(*args)["iou"] == reference["iou"]

    archive = bytearray(Path("whole.zip").read_bytes())
    Path("cut.zip").write_bytes(archive[:5000])
    assert "cut.zip: Not a zip" in hgm.fails("eval", "cut.zip")
    archive[archive.index(b"JPEGImages/900-000.jpg") + 500] ^= 1
    Path("whole.zip").write_bytes(archive)
    assert "900-000.jpg: the archive is damaged" in hgm.fails("eval", "whole.zip")


def test_all_problems_are_listed_before_training(hgm, dataset, drawn):
    other = Path(shutil.copytree(drawn, "other"))
    first, second, third = label_files(dataset)
    Image.open(first).resize((240, 180), Image.NEAREST).save(first)
    with_hole(Image.open(second), 40).save(second)
    colours = Image.fromarray(read_labelmap(dataset)[1][pixels(third)])
    colours.paste((12, 200, 7), (310, 88, 330, 99))
    colours.save(third)
    shutil.copy(third, dataset / "labels/orphan.png")
    (other / "images/900-000.jpg").write_bytes((drawn / "images/900-000.jpg").read_bytes()[:3000])
    (other / "labels/900-001.png").write_text("text")

    for result in [
        hgm.train(dataset, "nowhere", "--validation", other, status=1),
        hgm("eval", dataset, "nowhere", other, status=1),
    ]:
        for problem in [
            "nowhere: No such file",
            "set/labels/900-000.png: the labels are 240x180, but their picture is 480x360",
            "set/labels/900-001.png: id 40 (first at 0,0) is not in labelmap.txt",
            "set/labels/900-002.png: colour 12,200,7 (first at 310,88) is not in labelmap.txt",
            "set/labels/orphan.png: no picture",
            "other/images/900-000.jpg: the JPEG file is cut short",
            "other/labels/900-001.png: the PNG file cannot be decoded",
        ]:
            assert problem in result.stderr
    assert not list(Path().glob("out.hgm*"))


def test_0_255_mask(hgm, dataset):
    (dataset / "labelmap.txt").write_text("ground:0,0,0::\nsky:255,255,255::\n")
    rewrite_labels(dataset, lambda ids, _: Image.fromarray(np.uint8(255) * (ids == 5)))
    assert 'set: the labels are 0/255 masks, which leaves "sky"' in hgm.fails("eval", dataset)


def test_black_and_white_as_colours(hgm, dataset):
    (dataset / "labelmap.txt").write_text("ground:0,0,0::\nsky:255,255,255::\n")
    rewrite_labels(dataset, lambda ids, colours: Image.fromarray(colours[np.uint8(ids == 5)]))
    assert hgm.scores(dataset, "--model", "sky")["iou"]["sky"] > 80


def test_no_pairs(hgm, dataset):
    for path in label_files(dataset):
        path.rename(path.with_stem(path.stem + "_L"))
    assert "set: no pairs found" in hgm.fails("eval", dataset)
    assert "set/images: no pairs found" in hgm.fails("eval", dataset / "images")
    (dataset / "labelmap.txt").unlink()
    assert "set has no labelmap.txt" in hgm.fails("eval", dataset)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"sky:1,2,3::\nroad 1,2,3\n", "line 2: it has no colon"),
        (b"sky:1,2,300::\n", 'line 1: "1,2,300" is not a colour'),
        (b"stra\xdfe:1,2,3::\n", "not UTF-8"),
        (b"", "it lists no class"),
        (b"".join(b"c%d:\n" % i for i in range(129)), "line 129: the limits are 128 classes"),
    ],
    ids=["colon", "colour", "latin-1", "empty", "too-many"],
)
def test_faulty_labelmap(hgm, dataset, text, cause):
    (dataset / "labelmap.txt").write_bytes(text)
    message = hgm.fails("eval", dataset)
    assert "set/labelmap.txt: " in message
    assert cause in message


def test_oversized_label_is_refused_at_once(hgm, dataset):
    label_files(dataset)[0].write_bytes(png_claiming(30000, 30000))
    limits = [(resource.RLIMIT_DATA, 300 << 20), (resource.RLIMIT_CPU, 5)]
    assert "30000x30000, and the limits" in hgm.fails("eval", dataset, "-j", 1, limits=limits)
