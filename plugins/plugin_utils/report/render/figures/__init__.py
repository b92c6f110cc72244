"""Draws the report's figures as SVG. Only this package imports matplotlib, which is optional."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from ...build import Report
from ..page.document import Figure
from .canvas import IMPORT_ERROR, styled
from .heat_map import heat_maps
from .instances import instance_bars
from .intervals import interval_plots
from .layers import layer_plots
from .scaling import scaling_plots
from .sweeps import sweep_curves
from .traces import trace_plots

MAX_FIGURES_PER_KIND = 24
_KINDS: dict[str, Callable[[Report], Iterator[Figure]]] = {
    "heat-map": heat_maps,
    "layers": layer_plots,
    "intervals": interval_plots,
    "sweep": sweep_curves,
    "instances": instance_bars,
    "over-time": trace_plots,
    "scaling": scaling_plots,
}


def draw(report: Report) -> dict[str, list[Figure]]:
    """Draw all figures, and return them by kind. Raises ImportError if matplotlib is missing.

    Each figure gets a name such as layers-1, which is also the name of its file.
    """
    if IMPORT_ERROR:
        raise IMPORT_ERROR
    with styled():
        return {
            kind: [
                figure._replace(name=f"{kind}-{number}")
                for number, figure in enumerate(itertools.islice(make(report), MAX_FIGURES_PER_KIND), start=1)
            ]
            for kind, make in _KINDS.items()
        }
