# SPDX-License-Identifier: MIT
"""Prints figures as Markdown tables. A baseline that could not be measured is NaN."""

import math
import operator

RELATIONS = {"under": operator.lt, "at most": operator.le, "at least": operator.ge}

printed = []  # since it was last cleared


def emit(text):
    printed.append(text)
    print(text, flush=True)


def number(value):
    """To three significant figures, or to the unit if it is larger."""
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return "n/a"
    places = 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
    return f"{value:.{3 if 0 < abs(value) < 0.1 else places}f}"


def table(title, header, rows, align="r"):
    """Each row is printed as it comes. The first column is text."""
    rule = "--:" if align == "r" else "---"
    emit(f"\n{title}\n\n| " + " | ".join(header) + " |")
    emit("|---|" + f"{rule}|" * (len(header) - 1))
    for row in rows:
        emit("| " + " | ".join(map(number, row)) + " |")


def grid(title, corner, columns):
    """@columns maps each heading to its figures by row name."""
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = ([name, *(column.get(name, "") for column in columns.values())] for name in names)
    table(title, [corner, *columns], rows)


def comparisons(title, rows):
    table(title, ["Measure", "hgm", "Baseline", "Ratio", "Target"], rows, align="l")


def verdict(value, target, unit=""):
    """A target reads like "at most 0.25"."""
    if target is None:
        return ""
    relation, bound = target.rsplit(maxsplit=1)
    met = RELATIONS[relation](value, float(bound))
    return f"{target}{unit}" + ("" if math.isnan(value) else ": met" if met else ": **missed**")


def ratio(name, value, unit, baseline_name, baseline, target=None):
    """A row of comparisons() whose target is for value / baseline."""
    return [
        name,
        f"{number(value)} {unit}",
        f"{baseline_name}, {number(baseline)} {unit}",
        value / baseline,
        verdict(value / baseline, target),
    ]


def speed_up(name, milliseconds, peer_name, peer, target=None):
    """One whose target is for how many times as fast as the peer hgm is."""
    row = ratio(name, milliseconds, "ms", peer_name, peer)
    times = peer / milliseconds
    return [*row[:3], f"{number(times)} times as fast", verdict(times, target)]


def bounded(name, value, unit, baseline_name, baseline, target):
    """One whose target is for the value itself."""
    row = ratio(name, value, unit, baseline_name, baseline)
    return [*row[:4], verdict(value, target, f" {unit}")]
