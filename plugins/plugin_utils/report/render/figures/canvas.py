"""The style, the axes and the helpers that all figures share."""

from __future__ import annotations

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ....common.number_format import readable_quantities
from ....common.printable import printable
from ..page.colours import FAINT, GRID, INK, SERIES
from ..page.document import Figure

try:
    from matplotlib import style
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas
    from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator
except ImportError as error:
    IMPORT_ERROR: ImportError | None = error
else:
    IMPORT_ERROR = None

# Sizes are in inches.
WIDTH = 8.6
ROW_HEIGHT = 0.24
MAX_ROWS = 60
MARKERS = "osD^vP<X"
LINE_STYLES = ("-", "--", "-.", ":")
_LONGEST_LABEL = 60
_STYLE: dict[Any, Any] = {
    # Text is written as text and not as outlines, which keeps the files small, searchable and easy to edit. A dollar
    # sign in a name does not start a formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "layercost",
    "font.size": 9,
    "axes.unicode_minus": False,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "grid.color": GRID,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), FAINT),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply our style, whatever the user's matplotlibrc says, and silence matplotlib's warnings.

    It warns about characters that its font lacks, but the viewer draws the text with fonts of its own.
    """
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def canvas(height: float) -> Canvas:
    """An empty matplotlib figure of the report's width."""
    return Canvas(figsize=(WIDTH, height), layout="constrained")


def row_axes(names: Sequence[str], extra: float = 0.7, row_height: float = ROW_HEIGHT) -> tuple[Canvas, Axes]:
    """A figure and its axes, with a labelled row for each name, from the top.

    `extra` is the height that is added for the axis labels and the legend.
    """
    figure = canvas(extra + row_height * len(names))
    axes = figure.add_subplot()
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure, axes


def to_svg_figure(figure: Canvas, workload: str, caption: str) -> Figure:
    """Convert a matplotlib figure into the document's `Figure`, whose SVG is the same on every run."""
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Figure("", workload, caption, text.getvalue())


def label(name: str, longest: int = _LONGEST_LABEL) -> str:
    """The name made printable, and shortened in the middle if it is too long. Both of its ends tell stacks apart."""
    text = printable(name)
    return text if len(text) <= longest else f"{text[: longest // 2 - 1]}…{text[-longest // 2 :]}"


def wrapped(name: str, width: int, max_lines: int) -> str:
    """Wrap a name into at most `max_lines` lines. A parameter that is too long breaks before its value."""
    words = (word.replace("=", "= ", 1) if len(word) > width else word for word in printable(name).split())
    return "\n".join(textwrap.wrap(" ".join(words), width, max_lines=max_lines, placeholder="…"))


def line_style(index: int) -> dict[str, Any]:
    """The colour and the dashes of the line with this index. The dashes tell lines apart where colour cannot."""
    return {"color": SERIES[index % len(SERIES)], "linestyle": LINE_STYLES[index % len(LINE_STYLES)], "linewidth": 1.4}


def legend_below(figure: Canvas, handles: Sequence[Any], names: Sequence[str]) -> None:
    """Add a legend below the figure, in as many columns as the longest name leaves room for."""
    columns = max(1, min(5, 110 // (max(len(label(name)) for name in names) + 10)))
    figure.legend(handles, [label(name) for name in names], loc="outside lower center", ncols=columns)


def slowdown_axis(axes: Axes, slowdowns: Sequence[float]) -> None:
    """Set up the x axis to show these slowdowns, with labels that are overheads in percent.

    The scale is logarithmic, so that a factor has the same length wherever it starts.
    """
    least, most = min(*slowdowns, 1), max(*slowdowns, 1)
    padding = max((most / least) ** 0.04, 1.002)
    axes.set_xscale("log")
    axes.set_xlim(least / padding, most * padding)
    if most / least < 4:
        ticks = [1 + pct / 100 for pct in MaxNLocator(6).tick_values(100 * (least - 1), 100 * (most - 1))]
    else:
        decades = math.log10(most / least)
        powers = range(0, math.ceil(math.log10(most)) + 1, math.ceil(decades / 6))
        steps = (1, 3) if decades < 3 else (1,)
        ticks = [1, *(1 + step * 10.0**power for power in powers for step in steps)]
        if decades < 3:
            ticks.append(0.5)
        if decades < 8:
            ticks += [10.0**-power for power in range(1, 4)]
    axes.xaxis.set_major_locator(FixedLocator([tick for tick in ticks if tick > 0]))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, __: f"{round(100 * (x - 1), 6):+g}%" if x != 1 else "0"))
    axes.grid(axis="x", linewidth=0.5)
    axes.set_axisbelow(True)
    axes.axvline(1, color=FAINT, linewidth=0.8)


def readable_scale(values: Sequence[float], unit: str) -> tuple[float, str]:
    """The divisor that makes the values readable, and the unit that they then have."""
    largest = max(map(abs, values)) or 1
    number, __, scaled = readable_quantities([largest], unit)[0].partition(" ")
    return 10 ** round(math.log10(largest / float(number))), label(scaled)


def is_drawable(value: float | None) -> bool:
    """Whether the value fits on a logarithmic axis."""
    return value is not None and 1e-12 < value < 1e12
