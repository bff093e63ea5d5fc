# SPDX-License-Identifier: MIT
"""The manual against the product. A page's `sh` blocks are run, in order. Its `shell` blocks need a
camera, a data set or hours, so only their names are checked."""

import re
import shutil
import sys

import gi
import pytest
from common import ROOT, STREET, launch, make_clip, run

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst

Gst.init(None)

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("models/*.md")]
SCREEN = "fakesink num-buffers=3"
NEWER = {"analytics-meta"} if Gst.version() < (1, 26) else set()
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The files that the manual's commands name."""
    folder = tmp_path_factory.mktemp("examples")
    for name in ("street.mp4", "drive.mp4"):
        make_clip(folder / name)
    for name, seed in (("dataset", "1"), ("other-dataset", "2")):
        run(ROOT / "models/drawn-dataset", folder / name, seed, seed, "5")
    shutil.copytree(folder / "dataset/images", folder / "photos")
    launch(f"hgmtestsrc num-buffers=1 ! {STREET} ! jpegenc ! filesink location={folder}/photo.jpg")
    shutil.copytree(ROOT / "pipelines", folder / "pipelines")
    return folder


@each_page
def test_its_commands_run(page, examples):
    shutil.copytree(examples, ".", dirs_exist_ok=True)
    script = "".join(blocks(page, "sh")).replace("autovideosink", SCREEN)
    run("bash", "-euo", "pipefail", "-c", script, SCREEN=SCREEN)
    run(sys.executable, "-c", "".join(blocks(page, "python")))


def commands(page):
    return "".join(blocks(page, "(?:sh|shell)")).replace("\\\n", " ")


@each_page
def test_it_names_only_what_exists(page):
    targets = run(ROOT / "run", "help")
    for target in re.findall(r"\./run ([\w-]+)", page.read_text()):
        assert target == "help" or f"\n  {target} " in targets
    for name, rest in re.findall(r"\bhgm (label|train|eval|info)\b([^|;&#\n]*)", commands(page)):
        usage = run("hgm", name, "--help")
        for option in re.findall(r"(?<= )--?[a-z][\w-]*", rest):
            assert re.search(rf" {option}\b", usage), f"hgm {name} {option}"
    for name, rest in re.findall(r"(?:! |-1\.0 )(hgm[a-z]+)([^!\n]*)", commands(page)):
        element = Gst.ElementFactory.make(name)
        for setting in re.findall(r" ([\w-]+)=", rest):
            assert setting in NEWER or element.find_property(setting), f"{name} {setting}"
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / link).exists(), link


def own_properties(name):
    """Each with its default, as the manual writes it."""
    element = Gst.ElementFactory.make(name)
    found = {}
    for spec in element.list_properties():
        if GObject.type_name(spec.owner_type).startswith("GstHgm"):
            value = element.get_property(spec.name)
            text = getattr(value, "value_nick", f"{value:g}" if type(value) is float else value)
            found[spec.name] = "unset" if value is None else f"`{str(text).lower()}`"
    return found


def test_the_element_reference_is_that_of_the_plugin():
    sections = re.split(r"^## (\S+).*", (ROOT / "docs/elements.md").read_text(), flags=re.MULTILINE)
    documented = {
        name: dict(re.findall(r"^\| `([\w-]+)` \| (\S+) \|", text, re.MULTILINE))
        for name, text in zip(sections[1::2], sections[2::2], strict=True)
        if name.startswith("hgm")
    }
    for stage in ("hgmsegment", "hgmfeatures", "hgmforest", "hgmtrack", "hgminfer"):
        documented["hgmlabel"] |= documented[stage]
    for setting in NEWER:
        del documented["hgminfer"][setting], documented["hgmlabel"][setting]
    names = [feature.get_name() for feature in Gst.Registry.get().get_feature_list_by_plugin("hgm")]
    assert documented == {name: own_properties(name) for name in names}
