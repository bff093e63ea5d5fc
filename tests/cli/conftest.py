# SPDX-License-Identifier: MIT
"""Fixtures for the tests of the `hgm` command. Every picture is drawn by hgmtestsrc."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, Hgm


def pytest_addoption(parser):
    parser.addoption("--hgm", default="hgm", help="the command to test")


@pytest.fixture(scope="session")
def hgm(request):
    return Hgm(Path(shutil.which(request.config.getoption("--hgm"))).resolve())


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch, hgm):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A dataset of three pictures of 480x360, not to be changed."""
    folder = tmp_path_factory.mktemp("drawn")
    subprocess.run([ROOT / "models/drawn-dataset", folder, "900", "900", "3"], check=True)
    return folder


@pytest.fixture
def dataset(drawn):
    """A copy of it, in the test's own folder."""
    return Path(shutil.copytree(drawn, "set"))
