# SPDX-License-Identifier: MIT
"""Usage, the man page, the shell completion and the fleet example."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import AWKWARD, ROOT, files_in, json_lines

COMMANDS = ["label", "train", "eval", "info"]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "lable x",
        "label",
        "label a b",
        "label x --frobnicate",
        "label x --size 640",
        "label x --size 99999x99999",
        "label x --layout colmap",
        "label x --masks m --layout colmap",
        "label x --masks m --layout meshlab",
        "label x --masks m --grow 3",
        "label x --masks m --layout cvat --exclude sky",
        "label x -o v.mp4 --json ./v.mp4",
        "label x -o v.gif",
        "label x --structure ring",
        "eval x --solver guess",
        "train x",
        "train x -o m --seed -1",
        "info a b",
    ],
)
def test_wrong_usage(hgm, line):
    Path("x").touch()
    result = hgm(*line.split(), status=2)
    assert result.stdout == ""
    assert "--help" in result.stderr
    assert files_in(".") == ["x"]


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def test_the_man_page_and_the_manual_have_every_option(hgm):
    options = options_in("".join(hgm(name, "--help").stdout for name in COMMANDS)) | {"--version"}
    assert (
        options_in((ROOT / "tools/hgm.1").read_text().replace("\\-", "-").replace("\\fB", ""))
        == options
    )
    assert options_in((ROOT / "docs/command.md").read_text()) >= options


def complete(hgm, *words):
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hgm "$1"; echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, ROOT / "tools/hgm.bash", hgm.path, *words]
    return subprocess.check_output(command, text=True).split()


def test_completion(hgm):
    assert complete(hgm, "")[:4] == COMMANDS
    assert complete(hgm, "label", "--ma") == ["--masks"]
    assert complete(hgm, "label", "--layout", "=", "open") == ["opensfm", "openmvs"]
    assert complete(hgm, "label", "") == []
    usage = hgm("label", "--help").stdout
    for option in ["--layout", "--structure", "--solver"]:
        *others, last = complete(hgm, "label", option, "")
        assert f"  {', '.join(others)} or {last}\n" in usage
    recipes = sorted(path.stem for path in ROOT.glob("models/recipes/*.recipe"))
    assert complete(hgm, "train", "--recipe", "") == recipes


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
@pytest.mark.parametrize("machine", [":", "4/./fake-ssh elsewhere"])
def test_drives_are_spread(hgm, drawn, machine):
    Path("fake-ssh").write_text(
        '#!/bin/sh\nshift\n[ "$1" = -- ] && shift\ncd / && SHELL=/bin/sh exec sh -c "$*"\n'
    )
    Path("fake-ssh").chmod(0o755)
    drives = ["monday/drive", "tuesday/drive", AWKWARD]
    for drive in drives:
        shutil.copytree(drawn / "images", drive)
    Path(AWKWARD, "bad.jpg").touch()
    env = os.environ | {
        "PATH": f"{hgm.path.parent}:{os.environ['PATH']}",
        "HOME": str(Path.cwd()),
        "MACHINES": machine,
    }
    command = [ROOT / "pipelines/drives.sh", "my out", *drives, "--", "--model", "sky"]

    assert subprocess.run(command, env=env, check=False).returncode == 1
    assert [Path("my out", drive, "done").exists() for drive in drives] == [True, True, False]
    Path(AWKWARD, "bad.jpg").unlink()
    finished = Path("my out/monday/drive/labels.jsonl").stat().st_ino
    subprocess.run(command, env=env, check=True)
    assert Path("my out/monday/drive/labels.jsonl").stat().st_ino == finished
    for drive in drives:
        assert len(files_in(Path("my out", drive, "masks"))) == 4
        lines = json_lines(Path("my out", drive, "labels.jsonl").read_text())
        assert [sorted(line["shares"]) for line in lines] == [["ground", "sky"]] * 3
