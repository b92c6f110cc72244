"""Writes the files that a report adds to its run directory."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ...common.errors import LabError
from ...common.files import write_atomically
from ..analysis.corrections import ReportRow
from ..build import Report
from ..read.imported import sample_fields, sample_records
from ..spreadsheet import csv_text
from .as_json import report_json
from .page.as_html import html_text
from .page.as_markdown import markdown_text
from .page.sections import Figures, document

PAGES = ("report.html", "report.md")
FIGURE_DIR = "figures"
# The names that we give to figures. A file with such a name may be left over from an earlier report of the run.
_FIGURE_NAME = re.compile(r"(heat-map|layers|intervals|sweep|instances|over-time)-[0-9]+")


def _samples_csv(report: Report) -> str:
    return csv_text(sample_fields(report.results), sample_records(report.results))


def _report_csv(report: Report) -> str:
    return csv_text(list(ReportRow.__annotations__), report.overheads)


OUTPUTS: dict[str, Callable[[Report], str]] = {
    "report.csv": _report_csv,
    "report.json": report_json,
    "samples.csv": _samples_csv,
}


def write_outputs(report: Report, directory: Path, *, check_mode: bool = False, has_pages: bool = False) -> bool:
    """Write the data files, and with `has_pages` also the pages and figures.

    Returns whether a file changed, or in check mode whether one would. The data files are written first, so that the
    numbers are on disk before anything is drawn.
    """
    changed = False
    for name, render in OUTPUTS.items():
        changed |= write_file(directory / name, render(report), check_mode)
    if has_pages:
        written = set()
        for name, text in _pages(report):
            written.add(name)
            changed |= write_file(directory / name, text, check_mode)
        changed |= _remove_stale_figures(directory, written, check_mode)
    return changed


def _remove_stale_figures(directory: Path, written: set[str], check_mode: bool) -> bool:
    """Remove the figures of an earlier report that are not among the `written` files. Returns whether there are any."""
    changed = False
    for path in (directory / FIGURE_DIR).glob("*.svg"):
        if _FIGURE_NAME.fullmatch(path.stem) and f"{FIGURE_DIR}/{path.name}" not in written:
            changed = True
            if not check_mode:
                path.unlink()
    return changed


def write_file(path: Path, text: str, check_mode: bool) -> bool:
    """Write the file unless in check mode, and return whether its content differed."""
    # A failed benchmark's message may hold bytes that are not valid UTF-8.
    content = text.encode(errors="backslashreplace")
    try:
        if check_mode:
            return not path.is_file() or path.read_bytes() != content
        path.parent.mkdir(parents=True, exist_ok=True)
        return write_atomically(path, content)
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from error


def _pages(report: Report) -> Iterator[tuple[str, str]]:
    """Yield the relative path and the text of each page and each figure."""
    figures: Figures = {}
    notice = ""
    try:
        # Imported only here, because matplotlib takes a second to load.
        from .figures import draw

        figures = draw(report)
    except ImportError as error:
        notice = f"The figures need matplotlib 3.7 or later ({error}). Install it, and run the playbook report."
    yield "report.md", markdown_text(document(report, {}))
    yield "report.html", html_text(document(report, figures, notice))
    yield from ((f"{FIGURE_DIR}/{figure.name}.svg", figure.svg) for kind in figures.values() for figure in kind)
