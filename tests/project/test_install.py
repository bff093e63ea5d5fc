# SPDX-License-Identifier: MIT
"""`meson install` gives a whole product. `./run package` tries the slower ways to install."""

from common import BUILD, ROOT, run


def test_what_is_installed_works_without_the_build(tmp_path):
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "staged")
    run(ROOT / "tests/installed/check", tmp_path / "staged")
