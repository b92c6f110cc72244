"""Writes the files that a report adds to its run directory."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...common.errors import LabError
from ...common.files import write_atomically
from ...model.run_directory import RunDirectory
from ...model.samples import RUN_FIELDS
from ..analysis.corrections import ReportRow
from ..build import Report
from ..read.imported import sample_fields, sample_records
from ..read.origin import Origin, read_origin
from ..spreadsheet import csv_text
from .as_json import report_json
from .latex import latex_text
from .openmetrics import openmetrics_text
from .page.as_html import html_text
from .page.as_markdown import markdown_text
from .page.sections import Figures, document

PAGES = ("report.html", "report.md")
FIGURE_DIR = "figures"
# The names that we give to figures. A file with such a name may be left over from an earlier report of the run.
_FIGURE_NAME = re.compile(r"(heat-map|layers|intervals|sweep|instances|over-time|scaling)-[0-9]+")


def _samples_csv(report: Report, origin: Origin) -> str:
    fields = [field for field in sample_fields(report.results) if field not in RUN_FIELDS]
    return csv_text([*fields, *RUN_FIELDS], _with_runs(sample_records(report.results), origin))


def _report_csv(report: Report, origin: Origin) -> str:
    return csv_text([*ReportRow.__annotations__, *RUN_FIELDS], _with_runs(report.overheads, origin))


def _with_runs(rows: Iterable[Mapping[str, Any]], origin: Origin) -> Iterator[dict[str, Any]]:
    """Yield each row with the id and the time of the run that measured it."""
    for row in rows:
        run = origin.run_of(row["workload"], row["stack"])
        yield {**row, "run_id": run.id, "run_created": run.created}


def _report_json(report: Report, _origin: Origin) -> str:
    return report_json(report)


OUTPUTS: dict[str, Callable[[Report, Origin], str]] = {
    "report.csv": _report_csv,
    "report.json": _report_json,
    "samples.csv": _samples_csv,
    "report.prom": openmetrics_text,
    "report.tex": latex_text,
}


def write_outputs(report: Report, directory: Path, *, check_mode: bool = False, has_pages: bool = False) -> bool:
    """Write the data files into the run's directory, and with `has_pages` also the pages and figures.

    Returns whether a file changed, or in check mode whether one would. The data files are written first, so that the
    numbers are on disk before anything is drawn.
    """
    changed = False
    origin = read_origin(RunDirectory(directory), report.results)
    for name, render in OUTPUTS.items():
        changed |= write_file(directory / name, render(report, origin), check_mode)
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
