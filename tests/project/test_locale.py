# SPDX-License-Identifier: MIT
"""A host application's locale, with its decimal comma, changes no result."""

import sys
from pathlib import Path

from common import ROOT, STREET, run

HOST = f"""
import locale, sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
locale.setlocale(locale.LC_ALL, "")
print(locale.localeconv()["decimal_point"])
pipeline = Gst.parse_launch(
    "hgmtestsrc num-buffers=3 ! {STREET} ! hgmlabel model=own.hgm alpha=0.5 ! "
    "hgmexport location=out.jsonl ! hgmexport location=out.hgmrec regions=true ! fakesink"
)
pipeline.set_state(Gst.State.PLAYING)
end = pipeline.get_bus().timed_pop_filtered(2**64 - 1, Gst.MessageType.EOS | Gst.MessageType.ERROR)
pipeline.set_state(Gst.State.NULL)
sys.exit(end.type != Gst.MessageType.EOS)
"""


def results(locale, monkeypatch, home):
    (home / locale).mkdir()
    monkeypatch.chdir(home / locale)
    variables = {"LC_ALL": locale, "LOCPATH": str(home / "locales")}
    recipe = (ROOT / "tests/support/sky.recipe").read_text().split("[classes]")[0]
    Path("own.recipe").write_text(recipe.replace("[forest]", "[forest]\nbalance = 0.35"))
    run("hgm", "train", "../dataset", "--recipe", "own.recipe", "-o", "own.hgm", **variables)
    point = run(sys.executable, "-c", HOST, **variables).strip()
    scores = run("hgm", "eval", "../dataset", "--model", "own.hgm", "--json", **variables)
    return point, scores, *(Path(n).read_bytes() for n in ("own.hgm", "out.jsonl", "out.hgmrec"))


def test_german_gives_the_same_as_c(monkeypatch, tmp_path):
    Path("locales").mkdir()
    run("localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8")
    run(ROOT / "models/drawn-dataset", "dataset", "1", "1", "5")
    english, german = (results(name, monkeypatch, tmp_path) for name in ("C", "de_DE.UTF-8"))
    assert (english[0], german[0]) == (".", ",")
    assert english[1:] == german[1:]
