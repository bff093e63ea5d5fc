# SPDX-License-Identifier: MIT
"""Includes point one way, and every header compiles alone."""

import json
import re
import shlex

import pytest
from common import BUILD, ROOT, run

SHARED = {"hgm", "base", "image"}
STAGES = {"segment", "features", "classify", "track", "infer"}

# The folders of lib that each may include, besides itself.
ALLOWED = {
    "hgm": set(),
    "base": {"hgm"},
    "image": SHARED,
    "network": SHARED,
    **dict.fromkeys(STAGES | {"render", "record"}, SHARED),
    "features": SHARED | {"network"},
    "model": SHARED | STAGES,
    "train": SHARED | STAGES | {"model", "render"},
    "api": SHARED | {"model", "render"},
}


def included_folders(path):
    return set(re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE))


def sources(folder):
    return sorted((ROOT / folder).rglob("*.[ch]"))


def test_each_folder_of_the_library_includes_only_those_below_it():
    for path in sources("lib"):
        own = path.parent.name
        assert included_folders(path) <= ALLOWED[own] | {own}, path


def test_the_library_knows_nothing_of_gstreamer():
    assert not [path for path in sources("lib") if "#include <gst/" in path.read_text()]


@pytest.mark.parametrize("folder", ["gst", "tools"])
def test_the_elements_and_the_command_hold_no_stage(folder):
    for path in sources(folder):
        assert included_folders(path) <= set(ALLOWED) - STAGES | {"gst", folder}, path


def test_public_headers_include_only_public_headers():
    for path in [*(ROOT / "gst/hgm").glob("*.h"), *(ROOT / "lib/hgm").glob("*.h")]:
        for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            assert re.fullmatch(r"(gst/)?hgm/[\w-]+\.h", name), path


def flags_for(source):
    """How the build finds headers for that file."""
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    words = next(shlex.split(entry["command"]) for entry in commands if source in entry["file"])
    return [
        f"-I{BUILD / word[2:]}" if word.startswith("-I") else word
        for word in words
        if word.startswith(("-I", "-D", "-std"))
    ]


@pytest.mark.parametrize(
    "folder, source", [("lib", "lib/api/"), ("gst", "gst/stage.c"), ("tools", "tools/hgm.c")]
)
def test_every_header_compiles_alone(folder, source):
    headers = [path for path in sources(folder) if path.suffix == ".h"]
    run("cc", "-fsyntax-only", "-Werror=implicit", *flags_for(source), "-xc", *headers)


def test_the_public_headers_are_valid_c_plus_plus():
    flags = [flag for flag in flags_for("gst/stage.c") if not flag.startswith("-std")]
    run("c++", "-fsyntax-only", *flags, "-xc++", ROOT / "gst/hgm/gsthgm.h")
