"""Writes the files of a trend."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ...report.render.files import write_file
from ..model import Trend
from .data_files import json_text, points_csv
from .page import page_text

# The numbers come first, so that they are on disk before anything is drawn.
OUTPUTS: dict[str, Callable[[Trend], str]] = {"trend.json": json_text, "trend.csv": points_csv, "trend.html": page_text}


def write_outputs(trend: Trend, directory: Path, check_mode: bool = False) -> bool:
    """Write the files, unless in check mode. Returns whether one changed, or in check mode whether one would."""
    changes = [write_file(directory / name, render(trend), check_mode) for name, render in OUTPUTS.items()]
    return any(changes)
