"""Bar charts of each instance's headline, for the stacks that ran several instances at once."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....stats.overhead import Row
from ....stats.totals import FAIRNESS
from ...build import Report
from ..page.colours import SERIES
from ..page.document import Figure
from .canvas import MARKERS, canvas, readable_scale, to_svg_figure, wrapped

STACKS_PER_FIGURE = len(MARKERS) - 2


def instance_bars(report: Report) -> Iterator[Figure]:
    """Yield charts with a bar for each instance, grouped by stack, and with each stack's fairness below its group."""
    workloads: dict[str, dict[str, list[Row]]] = {}
    for row in report.overheads:
        headline = report.results.headlines.get(row["workload"])
        if headline and re.fullmatch(rf"instance_[0-9]+_{re.escape(headline)}", row["metric"]):
            workloads.setdefault(row["workload"], {}).setdefault(row["stack"], []).append(row)
    fairness = {(row["workload"], row["stack"]): row["mean"] for row in report.overheads if row["metric"] == FAIRNESS}
    for workload, stacks in workloads.items():
        rows = [row for instances in stacks.values() for row in instances]
        divisor, unit = readable_scale([row["mean"] for row in rows], rows[0]["unit"])
        names = list(stacks)
        for first in range(0, len(names), STACKS_PER_FIGURE):
            figure = canvas(2.9)
            shown = names[first : first + STACKS_PER_FIGURE]
            axes = figure.add_subplot()
            for x, name in enumerate(shown):
                width = 0.8 / len(stacks[name])
                positions = [x - 0.4 + width * (index + 0.5) for index in range(len(stacks[name]))]
                axes.bar(positions, [row["mean"] / divisor for row in stacks[name]], 0.88 * width, color=SERIES[0])
            titles = (wrapped(report.names.stack(workload, name), 19, 4) for name in shown)
            notes = (f"fairness {fairness.get((workload, name), 0):.3f}" for name in shown)
            axes.set_xticks(range(len(shown)), [f"{a}\n{b}" for a, b in zip(titles, notes, strict=True)], fontsize=8)
            axes.set_xlim(-0.5, max(len(shown), 3) - 0.5)
            axes.set_ylim(0, 1.05 * max(row["mean"] for row in rows) / divisor or 1)
            axes.set_ylabel(wrapped(f"{report.results.headlines[workload]}, {unit}", 30, 2))
            axes.grid(axis="y", linewidth=0.5)
            axes.set_axisbelow(True)
            yield to_svg_figure(figure, workload, f"{report.names.workload(workload)}: the mean of each instance.")
