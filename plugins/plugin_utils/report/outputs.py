"""The files that a report adds to its run directory."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..errors import LabError
from ..files import strict_json, write_atomically
from ..overhead import Row
from .imported import sample_records
from .model import Report
from .sample_files import FIELDS
from .spreadsheet import csv_text

FORMAT = 1


def _samples_csv(report: Report) -> str:
    return csv_text(FIELDS, sample_records(report.results))


def _report_csv(report: Report) -> str:
    return csv_text(list(Row.__annotations__), report.overheads)


def _report_json(report: Report) -> str:
    results = report.results
    return strict_json(
        {
            "format": FORMAT,
            "id": report.run_id,
            "indicative": report.indicative,
            "scale": results.scale,
            "margin_pct": results.margin_pct,
            "trials": results.trials,
            "overheads": report.overheads,
            "flags": report.flags,
            "failures": results.failures,
            "not_run": results.not_run,
        }
    )


OUTPUTS: dict[str, Callable[[Report], str]] = {
    "report.csv": _report_csv,
    "report.json": _report_json,
    "samples.csv": _samples_csv,
}


def write_outputs(report: Report, directory: Path, *, check_mode: bool = False) -> bool:
    """Returns whether a file changed, or would."""
    changed = False
    for name, render in OUTPUTS.items():
        path = directory / name
        # A failed benchmark's message may hold bytes that are no text.
        content = render(report).encode(errors="backslashreplace")
        try:
            if check_mode:
                changed |= not path.is_file() or path.read_bytes() != content
            else:
                changed |= write_atomically(path, content)
        except OSError as error:
            raise LabError(f"Cannot write {path}: {error.strerror}.") from error
    return changed
