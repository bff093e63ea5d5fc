# SPDX-License-Identifier: MIT
"""`hgm label` on pictures and folders."""

import os
import resource
import shutil
import signal
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    AWKWARD,
    MIN_AGREEMENT,
    agreement,
    files_in,
    json_lines,
    pixels,
    png_chunk,
    png_claiming,
    read_labelmap,
    wait_for,
)
from PIL import Image, ImageOps

SKY, CAR = 5, 7
PNG_HEADER_SIZE = 33


@pytest.fixture
def photo(drawn):
    Path("in").mkdir()
    return Image.open(drawn / "images/900-000.jpg")


@pytest.fixture
def photos(drawn):
    return Path(shutil.copytree(drawn / "images", "photos"))


def save_turned(photo, path, orientation):
    """Stores it so that EXIF's orientation puts it right."""
    exif = Image.Exif()
    exif[0x112] = {6: 8, 8: 6}.get(orientation, orientation)
    tagged = photo.copy()
    tagged.info["exif"] = exif.tobytes()
    stored = ImageOps.exif_transpose(tagged)
    exif[0x112] = orientation
    stored.save(path, exif=exif, quality=98, subsampling=0)


def test_encodings_that_keep_the_picture(hgm, photo):
    photo.save("in/plain.png")
    photo.save("in/progressive.jpg", progressive=True, quality=98, subsampling=0)
    photo.convert("CMYK").save("in/cmyk.jpg", quality=98)
    photo.convert("RGBA").save("in/alpha.png")
    photo.save("in/png-inside.jpg", "PNG")
    photo.resize((481, 361), Image.BICUBIC).save("in/odd.png")
    for orientation in range(1, 9):
        save_turned(photo, f"in/exif{orientation}.jpg", orientation)
    save_turned(photo, "in/exif-png.png", 6)

    hgm("label", "in", "--masks", "out")
    plain = pixels("out/plain.png")
    for path in Path("in").iterdir():
        mask = Image.open(f"out/{path.stem}.png")
        assert (mask.mode, mask.size) == ("L", (481, 361) if path.stem == "odd" else (480, 360))
        assert agreement(np.array(mask), plain) >= MIN_AGREEMENT, path


def test_other_pictures_get_valid_labels(hgm, photo):
    noise = np.random.default_rng(1).integers(0, 256, (360, 640, 3), np.uint8)
    pictures = {
        "grey.jpg": photo.convert("L"),
        "grey16.png": Image.fromarray(np.array(photo.convert("L")).astype(np.uint16) * 257),
        "palette.png": photo.quantize(),
        "portrait.jpg": photo.crop((100, 0, 300, 360)),
        "tiny.png": photo.resize((16, 16)),
        "pixel.png": photo.resize((1, 1)),
        "strip.png": photo.resize((9000, 2)),
        "8k.jpg": photo.resize((7680, 4320), Image.NEAREST),
        "black.png": Image.new("RGB", (641, 361)),
        "white.png": Image.new("RGB", (641, 361), "white"),
        "noise.png": Image.fromarray(noise),
    }
    for name, picture in pictures.items():
        picture.save(f"in/{name}")
    lines = json_lines(hgm("label", "in", "--masks", "out", "--json", "-").stdout)
    assert [line["file"] for line in lines] == sorted(pictures)
    for line in lines:
        mask = Image.open(Path("out", line["file"]).with_suffix(".png"))
        assert mask.size == pictures[line["file"]].size == (line["width"], line["height"])
        assert mask.getextrema()[1] < 13
        assert sum(line["shares"].values()) == pytest.approx(1, abs=1e-3)


def test_names(hgm, photo):
    Path("in", AWKWARD).mkdir()
    latin = os.fsdecode(b"caf\xe9")
    for name in [f"{AWKWARD}/{AWKWARD}.JPG", "a.b.jpeg", f"{latin}.jpg"]:
        photo.save(f"in/{name}")
    for litter in [".DS_Store", "._a.b.jpeg", "Thumbs.db"]:
        Path("in", litter).write_text("litter")
    Path("in/loop").symlink_to(".")
    result = hgm("label", "in/", "--masks", AWKWARD, "--json", "-", env={"LC_ALL": "C"})
    assert files_in(AWKWARD) == [
        f"{AWKWARD}/{AWKWARD}.png",
        "a.b.png",
        f"{latin}.png",
        "labelmap.txt",
    ]
    assert json_lines(result.stdout)[0]["file"] == f"{AWKWARD}/{AWKWARD}.JPG"


def test_pictures_are_independent(hgm, photos):
    hgm("label", photos, "--masks", "all", "-j", 3)
    hgm("label", photos / "900-001.jpg", "--masks", "one")
    assert files_in("one") == ["900-001.png", "labelmap.txt"]
    assert Path("one/900-001.png").read_bytes() == Path("all/900-001.png").read_bytes()


@pytest.mark.parametrize(
    ("layout", "name", "upright"),
    [
        ("plain", "012.png", True),
        ("colmap", "012.jpg.png", False),
        ("opensfm", "012.jpg.png", False),
        ("odm", "012_mask.png", False),
        ("openmvs", "012.mask.png", False),
    ],
)
def test_layouts(hgm, photo, layout, name, upright):
    Path("in/left").mkdir()
    save_turned(photo, "in/left/012.jpg", 6)
    hgm("label", "in", "--masks", "ids")
    hgm("label", "in", "--masks", "out", "--layout", layout, "--exclude", "Sky", "--exclude", "car")
    assert files_in("out") == [f"left/{name}"]
    expected = np.where(np.isin(pixels("ids/left/012.png"), [SKY, CAR]), 0, 255)
    mask = pixels(f"out/left/{name}")
    assert (mask == (expected if upright else np.rot90(expected))).mean() > 0.999


def test_grow_widens_what_is_excluded(hgm, photos):
    masks = []
    for grow in [0, 1]:
        hgm("label", photos, "--masks", "out", "--exclude", "sky", "--grow", grow)
        masks.append(np.pad(pixels("out/900-000.png") == 0, 1))
    shifted = [np.roll(masks[0], step, axis) for step in [-1, 0, 1] for axis in [0, 1]]
    assert np.array_equal(masks[1][1:-1, 1:-1], np.any(shifted, 0)[1:-1, 1:-1])


def test_masks_beside_their_pictures_are_not_labelled(hgm, photos):
    for _ in range(2):
        hgm("label", photos, "--masks", photos, "--layout", "odm", "--exclude", "sky")
        assert len(files_in(photos)) == 6


def test_cvat_both_ways(hgm, photos):
    hgm("label", photos, "--masks", "ids")
    for _ in range(2):
        hgm("label", photos, "--masks", "cvat", "--layout", "cvat")
        with zipfile.ZipFile("cvat/cvat.zip") as archive:
            archive.extractall("unpacked")
    stems = Path("unpacked/ImageSets/Segmentation/default.txt").read_text().splitlines()
    assert stems == ["900-000", "900-001", "900-002"]
    names, colours = read_labelmap("unpacked")
    assert (names[0], colours[0].tolist()) == ("background", [0, 0, 0])
    assert names[1:] == read_labelmap("ids")[0]
    mask = Image.open("unpacked/SegmentationClass/900-001.png")
    assert np.array_equal(mask, pixels("ids/900-001.png") + 1)
    assert np.array_equal(mask.convert("RGB"), colours[np.array(mask)])
    assert hgm.scores("cvat/cvat.zip", "--images", photos)["mean_iou"] == 100


def test_bad_pictures_are_reported_and_the_rest_go_on(hgm, photos):
    whole = (photos / "900-000.jpg").read_bytes()
    bad = {
        "0-cut.jpg": (whole[: len(whole) // 2], "cut short"),
        "1-empty.jpg": (b"", "empty"),
        "2-phone.heic": (b"\0\0\0\x18ftypheic", "not a JPEG or PNG"),
        "3-huge.png": (png_claiming(32000, 32000), "the limits are"),
        "4-wide.png": (png_claiming(40000, 1), "the limits are"),
        "5-cut.png": (png_claiming(100, 100), "cannot be decoded"),
    }
    for name, (contents, _) in bad.items():
        (photos / name).write_bytes(contents)
    limits = [(resource.RLIMIT_DATA, 300 << 20), (resource.RLIMIT_CPU, 5)]
    lines = hgm.fails(
        "label", photos, "--masks", "out", "--json", "j", "-j", 2, limits=limits
    ).splitlines()
    for name, (_, cause) in bad.items():
        assert any(f"photos/{name}: " in line and cause in line for line in lines), name
    assert lines[-1] == "hgm: 6 of 9 pictures failed."
    assert len(files_in("out")) == 4
    assert len(json_lines(Path("j").read_text())) == 3


def with_chunks(photo, chunks):
    photo.save("in/plain.png")
    plain = Path("in/plain.png").read_bytes()
    Path("in/odd.png").write_bytes(plain[:PNG_HEADER_SIZE] + chunks + plain[PNG_HEADER_SIZE:])


@pytest.mark.parametrize("name", ["eXIf", "tEXt", "zTXt", "iTXt", "sPLT", "pCAL", "sCAL", "miNe"])
def test_a_chunk_longer_than_its_file_is_refused(hgm, photo, name):
    with_chunks(photo, b"\x7f\xff\xff\x00" + name.encode())
    assert "odd.png: the PNG file cannot be decoded (it is cut short)" in hgm.fails("label", "in")


def test_compressed_text_is_not_unpacked(hgm, photo):
    with_chunks(photo, 900 * png_chunk(b"zTXtnote\0\0" + zlib.compress(b"a" * 7_000_000)))
    hgm("label", "in", "--masks", "out", limits=[(resource.RLIMIT_CPU, 3)])
    assert np.array_equal(pixels("out/odd.png"), pixels("out/plain.png"))


def test_two_inputs_never_share_a_mask(hgm, photo):
    for name in ["a.jpg", "a.png", "b.jpg"]:
        photo.save(f"in/{name}")
    message = hgm.fails("label", "in", "--masks", "out")
    assert "in/a.jpg: its mask, out/a.png, would also be" in message
    assert "in/a.png: its mask" in message
    assert files_in("out") == ["b.png", "labelmap.txt"]


@pytest.mark.parametrize(
    "options",
    [
        ["--masks", "in", "--overwrite"],
        ["--masks", "link", "--overwrite"],
        ["--json", "in/a.png"],
        ["-o", "link/a.png"],
    ],
)
@pytest.mark.parametrize("source", ["in", "in/a.png"])
def test_no_input_is_overwritten(hgm, photo, source, options):
    photo.save("in/a.png", compress_level=0)
    Path("link").symlink_to("in")
    before = Path("in/a.png").read_bytes()
    assert "an input" in hgm.fails("label", source, *options)
    assert files_in("in") == ["a.png"]
    assert Path("in/a.png").read_bytes() == before


def test_peoples_own_labels_are_not_overwritten(hgm, dataset):
    before = {name: (dataset / name).read_bytes() for name in files_in(dataset)}
    for folder in [dataset, dataset / "labels"]:
        assert "hgm did not write" in hgm.fails("label", dataset / "images", "--masks", folder)
    assert before == {name: (dataset / name).read_bytes() for name in files_in(dataset)}
    hgm("label", dataset / "images", "--masks", dataset / "labels", "--overwrite")
    assert hgm.scores(dataset)["mean_iou"] == 100


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_resumes(hgm, photo, how):
    photo.save("one.jpg")
    for i in range(60):
        os.link("one.jpg", f"in/{i:02}.jpg")
    command = ["label", "in", "--masks", "out", "-j", 1]
    process = hgm.start(*command)
    wait_for(Path("out/01.png").exists, process)
    process.send_signal(how)
    process.communicate()
    done = {path: path.stat().st_ino for path in Path("out").glob("*.png")}
    assert process.returncode != 0 or len(done) == 60

    assert f"kept {len(done)} masks" in hgm(*command).stderr
    assert done == {path: path.stat().st_ino for path in done}
    masks = [path.read_bytes() for path in Path("out").glob("*.png")]
    assert masks == [masks[0]] * 60


def test_stale_masks_are_redone(hgm, photos):
    hgm("label", photos, "--masks", "out")
    first, second = (Path(f"out/900-00{i}.png").read_bytes() for i in range(2))
    Path("out/900-000.png").write_bytes(first[:-100])
    shutil.copy(photos / "900-001.jpg", photos / "900-002.jpg")
    result = hgm("label", photos, "--masks", "out", "--json", "-")
    assert "kept 1 mask " in result.stderr
    assert len(json_lines(result.stdout)) == 3
    assert [Path(f"out/900-00{i}.png").read_bytes() for i in range(3)] == [first, second, second]
    for change in [["--size", "160x120"], ["--structure", "regions"], ["--model", "sky"]]:
        assert "kept" not in hgm("label", photos, "--masks", "out", *change).stderr


def test_one_picture_is_drawn_upright(hgm, photo):
    photo.save("in/plain.png")
    save_turned(photo, "in/turned.png", 8)
    hgm("label", "in/plain.png", "-o", "plain.png")
    hgm("label", "in/turned.png", "-o", "turned.jpg")
    plain = pixels("plain.png").astype(int)
    assert abs(plain - np.array(photo)).mean() > 15
    assert abs(plain - pixels("turned.jpg")).mean() < 6


def test_outputs_that_are_not_plain_files(hgm, photos):
    Path("link").symlink_to("target")
    Path("target").touch(0o600)
    hgm("label", photos, "--json", "link")
    assert Path("target").stat().st_mode & 0o777 == 0o600
    assert Path("target").read_text() == hgm("label", photos).stdout

    os.mkfifo("pipe")
    process = hgm.start("label", photos, "--json", "pipe")
    assert Path("pipe").read_text() == Path("target").read_text()
    process.communicate()


def test_mistakes(hgm, photos):
    assert 'no class called "cars"' in hgm.fails(
        "label", photos, "--masks", "m", "--exclude", "cars"
    )
    assert "gone.jpg: No such file" in hgm.fails("label", "gone.jpg")
    Path("empty").mkdir()
    assert "empty: the folder has no JPEG" in hgm.fails("label", "empty")
    assert sorted(os.listdir()) == ["empty", "photos"]
    Path("file").touch()
    assert (
        hgm.fails("label", photos, "--masks", "file")
        == "hgm: file/labelmap.txt: Not a directory.\n"
    )
