"""Draws Ferry's speed beside the fastest library's, from the CSVs of `make compare`.

usage: chart.py OUT.svg FILE.csv...
"""

from __future__ import annotations

import csv
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass

import matplotlib
from compare import YARDSTICKS
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

AHEAD, BEHIND, INK, RULE = "#6fa8d6", "#e8963e", "#1f2328", "#8c959f"
ROW_INCHES, PANEL_INCHES, NAMES_INCHES, MARGIN_INCHES = 0.17, 3.9, 3.2, 1.3
# Smaller cases fit in a cache, or time little but the call, so a plain copy is no ceiling for them.
FEWEST_BYTES_FOR_CEILING = 16 << 20


@dataclass(frozen=True)
class Bar:
    case: str
    peer: str
    speed: float  # as a multiple of the peer's, like the ceiling
    ceiling: float | None


def place_of(row: dict[str, str]) -> str:
    if row["device"] != "-1":
        return "Device"
    return f"Host, {row['threads']} thread{'' if row['threads'] == '1' else 's'}"


def read_panels(paths: list[str]) -> dict[str, list[Bar]]:
    """The bars of each place, in the files' order. A case that no library has timed gets none."""
    samples: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    sizes: dict[tuple[str, str], int] = {}
    for path in paths:
        with open(path, newline="") as file:
            for row in csv.DictReader(file):
                key = place_of(row), row["case"]
                if sizes.setdefault(key, int(row["size"])) != int(row["size"]):
                    sys.exit(f"{path}: {row['case']} has {row['size']} elements here, but {sizes[key]} earlier")
                if row["who"] != "ceiling" or int(row["bytes"]) >= FEWEST_BYTES_FOR_CEILING:
                    samples[key][row["who"]].append(float(row["us"]))

    panels: dict[str, list[Bar]] = defaultdict(list)
    for (place, case), times in samples.items():
        us = {who: statistics.median(taken) for who, taken in times.items()}
        peer = min((who for who in us if who not in YARDSTICKS), key=us.__getitem__, default=None)
        if peer and "ferry" in us:
            ceiling = us[peer] / us["ceiling"] if "ceiling" in us else None
            panels[place].append(Bar(case, peer, us[peer] / us["ferry"], ceiling))
    return dict(sorted(panels.items(), key=lambda panel: (len(panel[0]), panel[0])))


def family_of(case: str) -> str:
    return case.partition(" ")[0]


def order_cases(panels: dict[str, list[Bar]]) -> list[str]:
    """The rows that all panels share, with each family together."""
    cases = list(dict.fromkeys(bar.case for bars in panels.values() for bar in bars))
    families = [family_of(case) for case in cases]
    return sorted(cases, key=lambda case: families.index(family_of(case)))


def draw_panel(axes: Axes, place: str, bars: list[Bar], cases: list[str]) -> None:
    speeds, rows = [bar.speed for bar in bars], [cases.index(bar.case) for bar in bars]
    low, high = min(*speeds, 1) / 1.3, max(*speeds, 2) * 1.5
    axes.set_xscale("log")
    axes.barh(rows, [speed - 1 for speed in speeds], 0.7, left=1, color=[AHEAD if s >= 1 else BEHIND for s in speeds])
    axes.axvline(1, color=INK, linewidth=1)
    axes.axvline(2, color=INK, linewidth=0.7, linestyle="--")
    marks = {cases.index(bar.case): bar.ceiling for bar in bars if bar.ceiling and low < bar.ceiling < high}
    axes.plot(list(marks.values()), list(marks), "D", color=INK, markersize=3)
    for row, bar in zip(rows, bars, strict=True):
        label = f"{bar.speed:.{2 if bar.speed < 10 else 0}f}x {bar.peer}"
        axes.text(1.02, row, label, transform=axes.get_yaxis_transform(), va="center", color=INK)
    for row in range(1, len(cases)):
        if family_of(cases[row]) != family_of(cases[row - 1]):
            axes.axhline(row - 0.5, color=RULE, linewidth=0.4)

    steps = (1, 2, 5) if high / low < 500 else (1,)
    ticks = [tick for power in range(-4, 6) for step in steps if low <= (tick := step * 10.0**power) <= high]
    ticks = sorted({*ticks, 2.0})
    axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.set(xlim=(low, high), ylim=(len(cases) - 0.4, -0.6), yticks=[])
    axes.minorticks_off()
    axes.tick_params(top=True, labeltop=True, color=RULE, labelcolor=INK)
    axes.spines[:].set_color(RULE)
    axes.set_title(place, color=INK, fontweight="bold")


def draw(panels: dict[str, list[Bar]]) -> Figure:
    cases = order_cases(panels)
    size = NAMES_INCHES + PANEL_INCHES * len(panels), MARGIN_INCHES + ROW_INCHES * len(cases)
    # A background of its own keeps the text legible on a dark page.
    figure = Figure(size, facecolor="white", layout="constrained")
    grid = figure.add_gridspec(1, len(panels))
    for column, (place, bars) in enumerate(panels.items()):
        draw_panel(figure.add_subplot(grid[column]), place, bars, cases)
    first = figure.axes[0]
    for row, case in enumerate(cases):
        first.text(-0.02, row, case, transform=first.get_yaxis_transform(), ha="right", va="center", color=INK)
    figure.suptitle("Ferry's speed, as a multiple of the fastest library's", color=INK, fontsize=12)
    key = [
        Patch(color=AHEAD, label="faster"),
        Patch(color=BEHIND, label="slower"),
        Line2D([], [], color=INK, marker="D", markersize=3, linestyle="", label="a plain copy of as many bytes"),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=len(key), frameon=False, labelcolor=INK)
    return figure


def main(out: str, paths: list[str]) -> None:
    try:
        panels = read_panels(paths)
    except OSError as error:
        sys.exit(str(error))
    except (KeyError, TypeError, ValueError) as error:
        sys.exit(f"These are not the CSVs of `make compare`: {error!r}")
    if not panels:
        sys.exit("No case has a library's time beside Ferry's: run `make compare`")
    matplotlib.rc("font", size=9, family="sans-serif", **{"sans-serif": ["DejaVu Sans"]})
    matplotlib.rc("svg", fonttype="none", hashsalt="ferry")  # text stays text, and ids repeat from run to run
    draw(panels).savefig(out, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
