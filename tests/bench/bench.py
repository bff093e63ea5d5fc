#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Times hgm, each figure beside a baseline from the same run. Start it with ./run bench."""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True

import analysis
import command
import elements
import fields
import interfaces
import report
import tables
from inputs import DATA, ROOT, Inputs

TIMINGS = (
    analysis.headline,
    analysis.methods,
    analysis.sizes,
    elements.elements,
    elements.video,
    elements.cores,
    interfaces.interfaces,
    command.photos,
    command.training,
    command.scaling,
)
PARTS = {part.__name__: part for part in (*TIMINGS, tables.tables, fields.lattice, fields.solvers)}


def parse_arguments():
    listing = "".join(f"  {name:<12}{part.__doc__}\n" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        prog="./run bench",
        description="Prints Markdown. Uses the clips in $HGM_DATA, or else a drawn street.",
        epilog=f"parts:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all the timings")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="tiny counts, only to try the parts")
    mode.add_argument("--write", action="store_true", help="also replace the tables in docs/")
    arguments = parser.parse_args()
    for name in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'. Choose from {', '.join(PARTS)}.")
    return arguments


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":", 1)[1].strip() for line in lines if line.startswith("model name"))
    return next(names, os.uname().machine)


def write_into_docs(name):
    """Puts what was printed between a page's lines <!-- bench NAME --> and <!-- end -->."""
    place = re.compile(rf"(?s)(<!-- bench {name} -->).*?(<!-- end -->)")
    text = "\n".join(report.printed)
    for page in ROOT.glob("docs/*.md"):
        if found := place.search(old := page.read_text()):
            page.write_text(f"{old[: found.end(1)]}\n{text}\n\n{old[found.start(2) :]}")


def machine(inputs):
    source = "real" if DATA else "drawn"
    report.emit(f"\n{processor()}, {len(os.sched_getaffinity(0))} cores, {source} input.")


def run_part(part, inputs, write):
    """Returns whether it got to its end."""
    start = time.monotonic()
    print(f"\n## {part.__name__}", flush=True)
    report.printed.clear()
    try:
        part(inputs)
    except SystemExit as failure:
        print(failure, file=sys.stderr)
        return False
    if write:
        write_into_docs(part.__name__)
    print(f"\n({time.monotonic() - start:.0f} s)", file=sys.stderr)
    return True


def main():
    arguments = parse_arguments()
    parts = (machine, *([PARTS[name] for name in arguments.parts] or TIMINGS))
    with tempfile.TemporaryDirectory(prefix="hgm-bench-") as folder:
        inputs = Inputs(Path(folder), arguments.quick)
        failed = [part.__name__ for part in parts if not run_part(part, inputs, arguments.write)]
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
